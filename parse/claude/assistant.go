package claude

import (
	"strings"

	"turnlog/parse"
)

const (
	// syntheticModel is the model name on replies that the client wrote itself.
	syntheticModel = "<synthetic>"
	// noContent is what old clients saved in place of an empty text.
	noContent = "(no content)"
)

// assistant reads one line of a response: usually a single block of it.
func (r *reader) assistant(rec *record) {
	message := rec.Get("message").Object()
	if !message.Has("content") {
		r.unknown(rec, "assistant without content")
		return
	}
	if rec.place.thread == "" {
		r.beforeReply()
	}
	r.tree.advance(rec)
	model := message.Text("model")
	if model == syntheticModel || rec.IsTrue("isApiErrorMessage") {
		r.syntheticReply(rec, rec.Body(message.Get("content")).Text())
		return
	}
	if r.response(rec, speaker{thread: rec.place.thread}, rec.Fields, message) {
		r.calls.supersede(rec.place.thread)
	}

	// Old clients leave stop_reason null, so the last block has to tell whether
	// more is to come.
	finished := true
	body := message.Get("content")
	r.say(rec, parse.Assistant, body.Text(), model)
	for element := range body.Elements() {
		block := element.Object()
		kind := block.Text("type")
		switch kind {
		case "text":
			r.say(rec, parse.Assistant, block.Text("text"), model)
		case "thinking":
			r.say(rec, parse.Thought, block.Text("thinking"), model)
		case "redacted_thinking":
		case "tool_use":
			r.toolUse(rec, block)
		default:
			r.unknown(rec, "assistant/"+kind)
		}
		finished = kind == "text"
	}
	switch message.Text("stop_reason") {
	case "tool_use", "pause_turn":
		finished = false
	case "refusal":
		finished = true
	}
	r.setWorking(rec, !finished)
}

func (r *reader) say(rec *record, kind parse.Type, text, model string) {
	if text = trimLines(text); text != noContent {
		r.b.AddProse(rec.Item(kind, text), model)
	}
}

func (r *reader) syntheticReply(rec *record, text string) {
	if rec.IsTrue("isApiErrorMessage") || rec.Text("error") != "" || strings.HasPrefix(text, "API Error") {
		r.b.AddError(rec, "API error", text)
	} else {
		r.b.AddMeta(rec, "client reply", text).Item().Notice = text != "No response requested." && text != noContent && text != ""
	}
	r.stop(rec)
}
