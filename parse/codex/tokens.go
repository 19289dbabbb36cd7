package codex

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// tokenState keeps a response from being counted twice.
type tokenState struct {
	total       tokenTotals        // as of the latest token_count event
	requests    int                // how often that total has moved
	responses   *parse.Table[bool] // the ids of usage records
	tier        string             // of the thread's requests, until its settings change
	awaitsCount bool               // the model has said or done something since the last count

	// Usage objects do not count web searches, so each is put on the next count.
	searches  []parse.Ref // since the last count
	uncounted int64       // searches whose count was dropped
	last      parse.Ref   // count
}

// applyTier reads the service tier from settings that have one. Fast mode is "priority".
func (t *tokenState) applyTier(settings lazyjson.Object) {
	if settings.Has("service_tier") {
		if t.tier = parse.Excerpt(settings.Text("service_tier"), 20); t.tier == "default" || t.tier == "auto" {
			t.tier = ""
		}
	}
}

// tokenTotals is the part of a usage object that moves with every real request.
type tokenTotals struct{ input, cached, output int64 }

func totalsOf(usage lazyjson.Object) tokenTotals {
	return tokenTotals{
		input:  usage.Get("input_tokens").Int(),
		cached: usage.Get("cached_input_tokens").Int(),
		output: usage.Get("output_tokens").Int(),
	}
}

func (t tokenTotals) String() string { return fmt.Sprintf("%d-%d-%d", t.input, t.cached, t.output) }

// advance returns the usage in a token_count event, or nil if the event is a
// repeat or an estimate. The running total only tells which: it restarts on
// some resumes, and in a fork it starts from the parent's.
func (t *tokenState) advance(rec *record) lazyjson.Object {
	info := rec.body.Object("info")
	last := info.Object("last_token_usage")
	total := cmp.Or(totalsOf(info.Object("total_token_usage")), totalsOf(last))
	if total == t.total || total == (tokenTotals{}) {
		return nil
	}
	t.total = total
	if totalsOf(last) == (tokenTotals{}) {
		return nil
	}
	t.requests++
	return last
}

func (r *reader) addTokenEvent(rec *record) {
	usage := r.tokens.advance(rec)
	if usage == nil {
		return
	}
	if r.tokens.awaitsCount = false; r.task.hasUsageRecords {
		return
	}
	r.task.counted = append(r.task.counted, r.addUsage(rec, usage, r.model, r.derivedResponseID()))
}

// derivedResponseID names the response of a token_count event by what is the
// same in every copy of it, and different in unrelated sessions.
func (r *reader) derivedResponseID() string {
	if parse.IsUUID(r.task.id) {
		return r.task.id + "/" + r.tokens.total.String()
	}
	if origin := cmp.Or(r.header.origin, r.header.thread); origin != "" {
		return origin + "/" + strconv.Itoa(r.tokens.requests) + "/" + r.tokens.total.String()
	}
	return ""
}

func (r *reader) addUsageRecord(rec *record) {
	usage, id := rec.body.Object("usage"), rec.body.Text("response_id")
	if len(usage) == 0 || r.tokens.responses.Has(id) {
		return
	}
	r.tokens.responses.Put(id, true)
	if rec.turnID != "" && r.taskOf(rec.turnID) == nil { // its first lines are lost
		r.enterTask(rec.turnID)
	}
	task := cmp.Or(r.taskOf(rec.turnID), r.task)
	for _, repeat := range task.counted {
		r.tokens.uncounted += repeat.Item().Usage.WebSearches
		repeat.Drop()
	}
	task.hasUsageRecords, task.counted, r.tokens.awaitsCount = true, nil, false
	r.addUsage(rec, usage, cmp.Or(rec.body.Text("model"), r.model), id)
}

func (r *reader) addUsage(rec *record, counts lazyjson.Object, model, responseID string) parse.Ref {
	count := func(key string) *int64 { return counts.Get(key).Count() }
	usage := parse.Usage{
		Input:      count("input_tokens"),
		Cached:     count("cached_input_tokens"),
		CacheWrite: count("cache_write_input_tokens"),
		Output:     count("output_tokens"),
	}
	item := rec.Item(parse.TokenCount, "")
	item.Usage, item.Model, item.ResponseID, item.Tier = usage.WithoutCache(), model, responseID, r.tokens.tier
	return r.withSearches(r.b.Add(item))
}

// markCutResponse notes that the task stops in a response, whose count would have come at its end.
func (r *reader) markCutResponse() {
	if r.inTask && r.tokens.awaitsCount && r.b.Len() > 0 {
		r.withSearches(r.b.AddUncounted(*r.b.Last().Item(), "an unfinished response"))
	}
	r.tokens.awaitsCount = false
}

// withSearches adds the web searches since the last count to this one.
func (r *reader) withSearches(count parse.Ref) parse.Ref {
	t, usage := &r.tokens, count.Item().Usage
	for _, search := range t.searches {
		if isWebSearch(search.Item()) {
			usage.WebSearches++
		}
	}
	usage.WebSearches += t.uncounted
	t.searches, t.uncounted, t.last = nil, 0, count
	return count
}

func (r *reader) finishTokens() {
	if r.markCutResponse(); len(r.tokens.searches) > 0 && r.tokens.last.Exists() {
		r.withSearches(r.tokens.last)
	}
}

// isWebSearch leaves out opening a page and finding in it, which are free, and
// a reviewer's search, which counts in the reviewer's session.
func isWebSearch(call *parse.Item) bool {
	if call.Type != parse.ToolCall || call.Failed || call.Origin == parse.FromAgent {
		return false
	}
	args := lazyjson.Parse(call.Content)
	action := cmp.Or(args.Get("action", "type"), args.Get("type")).Text()
	return !strings.HasPrefix(action, "open") && !strings.HasPrefix(action, "find")
}
