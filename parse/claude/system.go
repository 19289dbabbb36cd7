package claude

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"turnlog/parse"
)

// system reads the client's own part in the conversation.
func (r *reader) system(rec *record) {
	text := strings.TrimSpace(rec.Text("content"))
	switch subtype := rec.Text("subtype"); subtype {
	case "local_command":
		if !r.command(rec, text, nil) {
			r.commandOutput(rec, parse.StripEscapes(text), "")
		}
	case "compact_boundary":
		r.compaction(rec)
		r.compacted = true
	case "api_error":
		// One notice tells of the trouble; up to ten retries follow it.
		item := r.b.AddMeta(rec, "API error", cmp.Or(text, retryText(rec))).Item()
		item.Failed, item.Notice = true, rec.Get("retryAttempt").Int() <= 1
	case "scheduled_task_fire":
		r.b.AddMeta(rec, parse.Label(subtype), parse.JoinPresent(" ", text, rec.Text("cron")))
		r.scheduled = true
	case "turn_duration":
		took := time.Duration(rec.Get("durationMs").Int()) * time.Millisecond
		r.b.AddMeta(rec, parse.Label(subtype), took.Round(100*time.Millisecond).String())
		r.stop(rec)
	case "", "informational", "stop_hook_summary", "away_summary", "microcompact_boundary":
		level := rec.Text("level")
		item := r.b.AddMeta(rec, cmp.Or(parse.Label(subtype), "system"), parse.StripEscapes(text)).Item()
		item.Notice = text != "" && (level == "warning" || level == "error")
	default:
		r.unknown(rec, "system/"+subtype)
	}
}

func (r *reader) compaction(rec *record) {
	details := rec.Get("compactMetadata").Object()
	text := "Conversation compacted"
	if details.Text("trigger") == "auto" {
		text += " automatically"
	}
	if tokens := details.Get("preTokens").Int(); tokens > 0 {
		text += fmt.Sprintf(" at %d tokens", tokens)
	}
	r.b.AddNotice(rec, "compaction", text)
	request := rec.Item(parse.TokenCount, "")
	request.ResponseID = rec.Text("uuid")
	r.b.AddUncounted(request, "the compaction")
	if before := rec.Text("logicalParentUuid"); r.tree.places.Has(before) {
		rec.place.turn = r.tree.places.Get(before).turn
	}
	r.tree.continueChain(rec)
	r.calls.supersede(rec.place.thread)
}

func (r *reader) compactionSummary(rec *record, text string) {
	if !r.compacted { // old clients write no boundary
		r.compaction(rec)
	}
	r.compacted = false
	r.b.AddMeta(rec, "compaction summary", text)
	r.tree.continueChain(rec)
}

// retryText describes a failed request. The API's message is in the innermost of
// several "error" objects.
func retryText(rec *record) string {
	failure := rec.Get("error")
	status, message := failure.Get("status").Display(), ""
	for range 4 {
		fields := failure.Object()
		message = cmp.Or(fields.Text("message"), failure.Text(), message)
		failure = fields.Get("error")
	}
	text := cmp.Or(parse.JoinPresent(" ", status, message), "The request failed")
	if attempt := rec.Get("retryAttempt").Int(); attempt > 0 {
		text += fmt.Sprintf(" (retry %d)", attempt)
	}
	return text
}
