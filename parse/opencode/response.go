package opencode

import (
	"cmp"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// response reads one request to a model, in any generation.
func (r *reader) response(m *message, parts []part) {
	r.endWaits(false)
	isSummary, refused := m.IsTrue("summary"), false
	var summary []string
	for _, p := range parts {
		p.Time = cmp.Or(p.started(), m.Time)
		switch kind := p.kind(); {
		case kind == "text" && isSummary:
			summary = append(summary, p.Text("text"))
		case kind == "text" && p.IsTrue("synthetic"):
			r.b.AddMeta(p, "context", p.Text("text"))
		case kind == "text":
			r.b.AddProse(p.Item(parse.Assistant, p.Text("text")), m.model())
		case kind == "reasoning":
			r.b.AddProse(p.Item(parse.Thought, p.Text("text")), m.model())
		case kind == "tool":
			c := r.newCall(p)
			r.addCall(c)
			refused = refused || c.wasRefused()
		case kind == "file":
			reply := p.Item(parse.Assistant, "")
			r.attach(&reply, p.Fields)
			r.b.AddProse(reply, m.model())
		case kind == "retry":
			_, failure := describeFailure(p.Get("error"))
			r.b.AddMeta(p, "retry", failure)
		case slices.Contains(bookkeeping, kind):
		default:
			r.unknown(p, kind)
		}
	}

	finished := !m.finished().IsZero()
	if isSummary && finished && m.Get("error").IsNull() {
		r.compaction(m, parse.JoinPresent("\n\n", summary...))
	}
	switch {
	case r.reportFailure(m):
		r.endWaits(false)
	case finished: // the client asks the model again, unless the person said no
		r.endWaits(m.Text("finish") == "tool-calls" && !refused)
	default:
		r.b.Working = m.Raw != ""
	}
	r.countTokens(m, slices.ContainsFunc(parts, func(p part) bool { return slices.Contains(written, p.kind()) }))
}

// written are the parts that the model wrote, and so was paid for.
var written = []string{"text", "reasoning", "tool"}

// bookkeeping parts say nothing new: step-finish repeats the message's tokens.
var bookkeeping = []string{"step-start", "step-finish", "patch", "snapshot"}

func (m *message) model() string { return cmp.Or(m.Text("modelID"), m.Get("model").Get("id").Text()) }

func (p part) started() time.Time  { return p.timeOf("start", "created") }
func (p part) finished() time.Time { return p.timeOf("end", "completed") }

// timeOf takes a moment's old and new names. An old tool has it in its state.
func (p part) timeOf(oldName, newName string) time.Time {
	times := p.Get("time")
	if times == "" {
		times = p.Get("state").Get("time")
	}
	return cmp.Or(times.Get(oldName), times.Get(newName)).Time()
}

func (r *reader) compaction(m *message, summary string) {
	r.b.AddNotice(m, "compaction", cmp.Or(summary, "Earlier turns are replaced by a summary."))
}

// reportFailure adds a notice if the message has an error, and says whether it has.
func (r *reader) reportFailure(m *message) bool {
	interrupted, failure := describeFailure(m.Get("error"))
	if failure == "" {
		return false
	}
	r.failure = failure
	if end := m.at(cmp.Or(m.finished(), m.Time)); interrupted {
		r.b.AddNotice(end, "interrupted", failure)
	} else {
		r.b.AddError(end, "error", failure)
	}
	return true
}

const interruption = "The response was interrupted."

// describeFailure reads an error in any of its shapes. The text is empty if there is none.
func describeFailure(failure lazyjson.Value) (interrupted bool, text string) {
	if !failure.IsObject() {
		return false, failure.Text()
	}
	fields := failure.Object()
	name := cmp.Or(fields.Text("name"), fields.Text("type"))
	switch name {
	case "MessageAbortedError", "aborted", "interrupted":
		return true, interruption
	case "MessageOutputLengthError":
		return false, "The response reached the model's limit on output."
	}
	return false, cmp.Or(fields.Text("message"), fields.Get("data").Get("message").Text(), name, "The request failed.")
}
