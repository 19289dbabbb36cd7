package claude

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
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
		r.syntheticReply(rec, rec.content(message.Get("content")).text())
		return
	}
	r.response(rec, message, model)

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
	if text = trimLines(text); text == "" || text == noContent {
		return
	}
	item := rec.item(kind, text)
	item.Model = model
	r.b.Add(item)
}

func (r *reader) syntheticReply(rec *record, text string) {
	if rec.IsTrue("isApiErrorMessage") || rec.Text("error") != "" || strings.HasPrefix(text, "API Error") {
		r.notice(rec, "API error", text).Failed = true
	} else {
		r.meta(rec, "client reply", text).Notice = text != "No response requested." && text != noContent && text != ""
	}
	r.stop(rec)
}

// response counts the tokens of the response that a line is part of. Every line
// repeats them, the earlier ones with too small an output count. The item goes
// ahead of the response, where later lines do not move it and it parts no call
// from its output.
func (r *reader) response(rec *record, message lazyjson.Object, model string) {
	id := cmp.Or(message.Text("id"), rec.Text("requestId"), rec.Text("uuid"))
	count, seen := r.responses[id]
	if !seen {
		r.calls.supersede(rec.place.thread)
	}
	switch usage := readUsage(message.Get("usage").Object()); {
	case usage == parse.Usage{}:
	case count == nil:
		item := rec.item(parse.TokenCount, "")
		item.Usage, item.Model, item.ResponseID = &usage, model, id
		count = r.b.Add(item)
	case outputTokens(&usage) > outputTokens(count.Usage):
		count.Usage, count.Record = &usage, rec.item(parse.TokenCount, "").Record
	}
	if id != "" {
		r.responses[strings.Clone(id)] = count
	}
}

func readUsage(usage lazyjson.Object) parse.Usage {
	count := func(key string) *int64 { return usage.Get(key).Count() }
	return parse.Usage{
		Input:      count("input_tokens"),
		Cached:     count("cache_read_input_tokens"),
		CacheWrite: count("cache_creation_input_tokens"),
		Output:     count("output_tokens"),

		CacheWriteHour: usage.Get("cache_creation").Get("ephemeral_1h_input_tokens").Count(),
	}
}

func outputTokens(usage *parse.Usage) int64 {
	if usage.Output == nil {
		return -1
	}
	return *usage.Output
}
