package goose

import (
	"cmp"
	"fmt"
	"regexp"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// reader turns a transcript into items.
type reader struct {
	transcript
	b *parse.Builder

	subagent bool
	model    string          // the last that the session was set to
	models   map[string]bool // those that replies name
	prompts  int
	latest   parse.Item // where and when the latest message was

	// The rest is about the current turn.
	replied  bool
	command  bool                 // it is one of the client's own commands
	calls    map[string]parse.Ref // the latest with each of the client's ids
	early    map[string]result    // results that stand before their calls
	order    []string             // the ids of both, as they came
	approval string               // the call for which the person was last asked
	question parse.Ref            // an extension's, if nothing has followed it
}

func newReader(t transcript, b *parse.Builder) *reader {
	return &reader{
		transcript: t, b: b, subagent: t.session.Text("session_type") == "sub_agent", model: t.session.Text("model_name"),
		models: map[string]bool{}, calls: map[string]parse.Ref{}, early: map[string]result{},
	}
}

func (r *reader) read() {
	r.describeSession()
	markSummaries(r.messages)
	hasRequests := len(r.requests) > 0
	for i, m := range r.messages {
		var next message
		if i+1 < len(r.messages) {
			next = r.messages[i+1]
		}
		r.message(m, next)
	}
	r.addWaits()
	r.endTurn(time.Time{})
	if !hasRequests {
		r.addTotal()
	}
	r.b.Unlisted = r.b.OnlyMetadata()
}

var isDefaultName = regexp.MustCompile(`(?i)^(Delegated task|Subagent task|CLI Session|ACP Session|New Chat|New session( \d+)?)$`).MatchString

func (r *reader) describeSession() {
	b, s := r.b, r.session
	b.Cwd, b.ForkedFrom = s.Clone("working_dir"), s.Clone("forked_from")
	if title := cmp.Or(s.Clone("name"), s.Clone("description")); !isDefaultName(title) {
		b.Title = title
	}
	b.Scripted = s.Text("session_type") == "scheduled" || s.Text("schedule_id") != ""
	b.AutoApproves = s.Text("goose_mode") == "auto"
	if r.subagent {
		b.Parent = s.Clone("parent_session_id")
	} else {
		b.AddResume("goose session --resume --session-id %s", b.ID)
	}
	if len(r.messages) == 0 { // otherwise they tell better, since an import has the times of its file
		b.StartedAt = cmp.Or(s.Get("created_at").Time(), lazyjson.Value(lazyjson.Quote(s.Text("created_at")+"Z")).Time())
		return
	}
	// The database takes over each file and leaves it in place. Ids are a date and a counter, so the start tells machines apart.
	b.Copy = parse.Copy{Of: fmt.Sprint("goose:", b.ID, "@", r.messages[0].Time.Unix()), Rank: max(0, r.messages[len(r.messages)-1].Time.Unix())}
	if !r.inFile {
		b.Copy.Rank += 1 << 40
	}
}

// endTurn adds what is left of a turn. The next starts at the given time, which is zero at the end of the session.
func (r *reader) endTurn(next time.Time) {
	for _, id := range r.order {
		if unmatched, found := r.early[id]; found {
			delete(r.early, id)
			r.addResult(parse.Ref{}, unmatched)
		}
	}
	// Times are in seconds, so a request in the second of a prompt goes to the turn before only if that lacks one.
	for lacksCount := r.replied; len(r.requests) > 0; r.requests, lacksCount = r.requests[1:], false {
		request := r.requests[0]
		if !next.IsZero() && (request.Time.After(next) || request.Time.Equal(next) && !lacksCount) {
			break
		}
		count := request.Item(parse.TokenCount, "")
		count.Model, count.Summed = request.Text("model"), request.Text("cost_source") == "carried_forward"
		r.addCount(count, request.Fields, "", request.Get("id").Display())
	}
	r.calls, r.order, r.replied, r.command, r.approval = map[string]parse.Ref{}, nil, false, false, ""
}

// addTotal adds one count for the whole session, at its latest message.
func (r *reader) addTotal() {
	if r.latest.Type == "" || r.session.Get("accumulated_input_tokens").Int()+r.session.Get("accumulated_output_tokens").Int() <= 0 {
		return
	}
	count := r.session.Item(parse.TokenCount, "")
	count.Timestamp, count.Summed = r.latest.Timestamp, true
	r.addCount(count, r.session.Fields, "accumulated_", "total")
}

func (r *reader) addCount(count parse.Item, row lazyjson.Object, prefix, name string) {
	get := func(kind string) *int64 { return row.Get(prefix + kind + "_tokens").Count() }
	count.Usage = parse.Usage{Input: get("input"), Output: get("output"), Cached: get("cache_read"), CacheWrite: get("cache_write")}.WithoutCache()
	if count.Model == "" && len(r.models) < 2 { // a sum for several models has no one price
		count.Model = r.model
	}
	count.ResponseID = fmt.Sprint(r.b.ID, "@", cmp.Or(r.session.Text("created_at"), r.b.Copy.Of), "/", name)
	r.b.AddTrailingCount(count)
}

// addWaits finds few, since most clients save a call only together with its result.
func (r *reader) addWaits() {
	if r.question.Exists() {
		r.question.Wait(parse.Pending{Certain: true, Question: true, Reason: r.question.Item().Content})
	}
	for _, id := range r.order {
		if call := r.calls[id]; r.b.Working && call.Exists() && !call.Answered() {
			call.Wait(parse.Pending{Certain: id == r.approval})
			delete(r.calls, id)
		}
	}
}
