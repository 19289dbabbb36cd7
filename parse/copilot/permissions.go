package copilot

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// permission is a request for the person's approval.
type permission struct {
	parse.Pending
	call    parse.Ref // if the request names one that is known
	note    parse.Ref // the request's own item
	settled bool
}

func (r *reader) askPermission(e *event) {
	request := e.Object("permissionRequest")
	wait := parse.Pending{
		Certain: true, Since: e.Time, CallID: request.Clone("toolCallId"), Reason: request.Clone("intention"), Cwd: r.directory(),
		Command: cmp.Or(request.Clone("fullCommandText"), request.Clone("fileName"), request.Clone("path"), request.Clone("url")),
	}
	if segments := request.Get("commandSegments").Objects(); len(segments) > 0 {
		wait.Cwd = cmp.Or(segments[0].Clone("workingDirectory"), wait.Cwd)
	}
	p := &permission{Pending: wait, call: r.openCall(wait.CallID), note: r.b.AddMeta(e, "permission requested", wait.Reason)}
	if earlier := r.requested[e.Text("requestId")]; earlier != nil {
		earlier.settled = true
	}
	r.requested[e.Clone("requestId")], r.permissions = p, append(r.permissions, p)
}

func (r *reader) settlePermission(e *event) {
	result := e.Object("result")
	r.b.AddMeta(e, "permission", parse.Label(result.Text("kind")))
	r.b.AddFeedback(e, result.Text("feedback"))
	if p := r.requested[e.Text("requestId")]; p != nil {
		delete(r.requested, e.Text("requestId"))
		if p.settled = true; p.call.Exists() && strings.HasPrefix(result.Text("kind"), "denied") {
			p.call.Item().Failed = true
		}
	}
}

// isOver counts a call's result as an answer, since the line with the answer may be lost.
func (p *permission) isOver() bool { return p.settled || p.call.Exists() && p.call.Answered() }

func (r *reader) addWaits() {
	for _, p := range r.permissions {
		if !p.isOver() {
			cmp.Or(p.call, p.note).Wait(p.Pending)
		}
	}
}
