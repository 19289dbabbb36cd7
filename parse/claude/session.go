package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// origins is what the records say about the session that they belong to.
type origins struct {
	namedByID bool      // the file has the name that the client gave it
	sessionID string    // of the latest record
	spoken    bool      // there is a conversation, and not only bookkeeping
	ownStart  time.Time // of the first prompt after the history that a fork copied
}

func (r *reader) noteOrigins(rec *record) {
	r.origins.spoken = true
	if r.b.Cwd == "" {
		r.b.Cwd = strings.Clone(rec.Text("cwd"))
	}
	// Outside a repository, and on no branch, the client writes "HEAD".
	if branch := rec.Text("gitBranch"); branch != "HEAD" {
		keep(&r.b.Branch, branch)
	}
	keep(&r.origins.sessionID, rec.Text("sessionId"))
	if r.subagents.ownFile {
		return
	}
	// In a fork of a fork, the last copied record names the nearest ancestor.
	if original := r.copiedFrom(rec); original != "" {
		keep(&r.b.ForkedFrom, original)
		r.origins.ownStart, rec.Copied = time.Time{}, true
	}
}

// copiedFrom returns the other session that a record was first written for, if any.
func (r *reader) copiedFrom(rec *record) string {
	own := r.origins.sessionID
	if r.origins.namedByID {
		own = r.b.ID
	}
	for _, id := range []lazyjson.Value{rec.Get("forkedFrom").Get("sessionId"), rec.Get("requestSessionId"), rec.Get("sessionId")} {
		if id := id.Text(); id != "" && id != own {
			return id
		}
	}
	return ""
}

// noteOwnStart takes a prompt for the start of a fork, until a copied record follows it.
func (r *reader) noteOwnStart(rec *record) {
	if r.origins.ownStart.IsZero() && r.copiedFrom(rec) == "" {
		r.origins.ownStart = rec.Time
	}
}

// keep stores the latest non-empty text, apart from the line that it came in.
func keep(field *string, text string) {
	if text != "" && text != *field {
		*field = strings.Clone(text)
	}
}

type titles struct {
	custom, generated string
	summaries         []summary
}

// summary is the title of whichever conversation holds the record leaf.
type summary struct{ leaf, text string }

func (r *reader) title(rec *record) {
	switch rec.kind {
	case "custom-title":
		r.titles.custom = strings.Clone(strings.TrimSpace(rec.Text("customTitle")))
	case "ai-title":
		keep(&r.titles.generated, strings.TrimSpace(rec.Text("aiTitle")))
	case "summary":
		text := r.b.AddMeta(rec, "summary", rec.Text("summary")).Item().Content
		if !isFailedSummary(text) {
			r.titles.summaries = append(r.titles.summaries, summary{strings.Clone(rec.Text("leafUuid")), text})
		}
	}
}

// isFailedSummary spots the errors that old clients saved in place of a title.
func isFailedSummary(text string) bool {
	return parse.HasAnyPrefix(text, "API Error:", "API Error (", "Invalid API key", "Credit balance is too low",
		"Prompt is too long", "Claude AI usage limit reached", "OAuth token revoked", "(no content)")
}

func (r *reader) ownSummary() string {
	for _, s := range slices.Backward(r.titles.summaries) {
		if r.tree.places.Has(s.leaf) {
			return s.text
		}
	}
	return ""
}

func (r *reader) describeSession() {
	b := r.b
	b.Title = cmp.Or(r.titles.custom, r.titles.generated, r.ownSummary())
	onlyBookkeeping := !r.origins.spoken && b.OnlyMetadata()
	onlyWarmUp := r.subagents.warmUp && (r.subagents.ownFile || !r.prompt.Exists())
	b.Unlisted = onlyBookkeeping || onlyWarmUp
	if r.subagents.ownFile {
		r.describeSubagent()
		return
	}
	if b.ForkedFrom != "" {
		b.StartedAt = r.origins.ownStart
	}
	id := r.origins.sessionID
	if r.origins.namedByID {
		id = b.ID
	}
	if r.origins.spoken && parse.IsUUID(id) {
		b.AddResume("claude --resume %s", id)
	}
}
