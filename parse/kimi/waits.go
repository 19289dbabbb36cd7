package kimi

import (
	"cmp"
	"slices"

	"turnlog/parse"
)

// request is an approval or an answer that the client has asked the person for.
type request struct {
	parse.Pending
	id   string
	plan string     // that is to be approved
	from parse.Item // where the request was recorded
}

// Item makes a request a parse.ItemSource.
func (q request) Item(kind parse.Type, content string) parse.Item {
	q.from.Type, q.from.Content = kind, content
	return q.from
}

func (r *reader) ask(line *parse.Record) {
	asked := line.Object("request")
	display := asked.Object("display")
	q := request{id: line.Clone("id"), plan: display.Clone("plan"), Pending: parse.Pending{
		CallID: line.Clone("toolCallId"), Tool: asked.Clone("toolName"), Cwd: display.Clone("cwd"), Reason: asked.Clone("action"),
		Command: cmp.Or(display.Clone("command"), display.Clone("path"), display.Clone("url")),
	}}
	switch line.Text("kind") {
	case "question":
		q.Question, q.Reason = true, parse.QuestionText(asked)
	case "approval":
	default: // a tool that another program runs
		return
	}
	r.await(line, q)
}

func (r *reader) await(line *parse.Record, q request) {
	q.Certain, q.Since, q.from = true, line.Time, line.Item(parse.Meta, "")
	r.requests = append(r.requests, q)
}

// settle reads the answer to a request. What was said of a plan is in the result of its call too.
func (r *reader) settle(line *parse.Record, id, decision, feedback string) {
	if i := slices.IndexFunc(r.requests, func(q request) bool { return q.id == id }); i >= 0 {
		if r.requests[i].Tool == planTool {
			feedback = ""
		}
		r.requests = slices.Delete(r.requests, i, i+1)
	}
	if decision != "" {
		r.b.AddMeta(line, "permission", parse.Label(decision))
		r.b.AddFeedback(line, feedback)
	}
}

// addWaits gives each open request an item. Kimi Code writes a call only once that is approved, so a notice stands in for it.
func (r *reader) addWaits() {
	for _, q := range r.requests {
		at := r.calls.Get(q.CallID)
		if at.Exists() && !at.Answered() {
			q.CallID = at.Item().CallID
		} else {
			at = r.b.AddNotice(q, "waiting", cmp.Or(q.plan, q.Command, q.Reason))
		}
		at.Wait(q.Pending)
	}
}
