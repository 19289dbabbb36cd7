package copilot

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// permission is a request for the person's approval.
type permission struct {
	parse.Pending
	call    *call       // nil if the request names none that is known
	note    *parse.Item // the request's own item
	settled bool
}

func (r *reader) askPermission(e *event) {
	request := e.Object.Object("permissionRequest")
	wait := parse.Pending{
		Certain: true, Since: e.time, CallID: request.Kept("toolCallId"), Reason: request.Kept("intention"), Cwd: r.cwd,
		Command: cmp.Or(request.Kept("fullCommandText"), request.Kept("fileName"), request.Kept("path"), request.Kept("url")),
	}
	if segments := request.Get("commandSegments").Objects(); len(segments) > 0 {
		wait.Cwd = cmp.Or(segments[0].Kept("workingDirectory"), wait.Cwd)
	}
	p := permission{Pending: wait, note: r.meta(e, "permission requested", wait.Reason)}
	if c := r.calls[wait.CallID]; c != nil && !c.answered {
		p.call = c
	}
	if earlier, repeated := r.requested[e.Text("requestId")]; repeated {
		r.permissions[earlier].settled = true
	}
	r.requested[e.Kept("requestId")] = len(r.permissions)
	r.permissions = append(r.permissions, p)
}

func (r *reader) settlePermission(e *event) {
	result := e.Object.Object("result")
	r.meta(e, "permission", label(result.Text("kind")))
	if feedback := result.Text("feedback"); feedback != "" {
		r.notice(e, "feedback", feedback) // the person's own words
	}
	i, known := r.requested[e.Text("requestId")]
	if !known {
		return
	}
	p := &r.permissions[i]
	p.settled = true
	if p.call != nil && strings.HasPrefix(result.Text("kind"), "denied") {
		p.call.Failed = true
		parse.MarkEdits(p.call.Edits, parse.EditFailed)
	}
}

func (r *reader) finishPermissions() {
	for _, p := range r.permissions {
		switch {
		case p.settled:
		case p.call == nil:
			r.b.Wait(p.note, p.Pending)
		case !p.call.answered: // or else only the line with the answer is lost
			r.b.Wait(p.call.Item, p.Pending)
		}
	}
}
