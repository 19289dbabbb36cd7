package qwen

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/gemini"
	"turnlog/parse/lazyjson"
)

// reply reads a response. A sub-agent's takes several lines: one for its text, and one for each call.
func (r *reader) reply(line *parse.Record, parts []lazyjson.Object) {
	model := line.Text("model")
	if usage := line.Object("usageMetadata"); !r.counted {
		count := line.Item(parse.TokenCount, "")
		count.Model, count.ResponseID = model, line.Text("uuid")
		r.addCount(count, usage.Get("promptTokenCount"), usage.Get("cachedContentTokenCount"), usage.Get("candidatesTokenCount"), usage.Get("totalTokenCount"))
	}
	if r.asked {
		r.open = nil
	}
	var thought, text strings.Builder
	for _, part := range parts {
		if part.IsTrue("thought") {
			thought.WriteString(part.Text("text"))
		} else {
			text.WriteString(part.Text("text"))
		}
	}
	answer := line.Item(parse.Assistant, text.String())
	gemini.Attach(line, &answer, parts)
	r.b.AddProse(line.Item(parse.Thought, thought.String()), model)
	r.b.AddProse(answer, model)
	for _, part := range parts {
		if call := part.Object("functionCall"); call != nil {
			r.call(line, call)
		}
	}
	r.b.Working, r.asked, r.counted = len(r.open) > 0, false, false
}

// event reads the client's telemetry. Only that has the requests which the client
// makes for itself, and those that failed. Its other events repeat the conversation.
func (r *reader) event(line *parse.Record, event lazyjson.Object) {
	if event.Text("subagent_id") != "" { // the sub-agent's own file has it
		return
	}
	// The sub-agents of older clients have no file. Their requests are named <session>#<agent>#<number>.
	nested := strings.Count(event.Text("prompt_id"), "#") == 2
	switch event.Text("event.name") {
	case "qwen-code.api_response":
		count := line.Item(parse.TokenCount, "")
		if count.Model = event.Text("model"); nested && len(r.open) > 0 {
			count.ParentCallID = r.open[0].ref.Item().CallID
		}
		count.ResponseID = line.Text("uuid") // some servers give all responses one id
		// A request between turns, as for a title, says nothing of the conversation's length.
		count.Summed = !r.asked && !nested
		added := r.addCount(count, event.Get("input_token_count"), event.Get("cached_content_token_count"), event.Get("output_token_count"), event.Get("total_token_count"))
		r.counted = r.counted || added && !nested
	case "qwen-code.api_error":
		message := cmp.Or(event.Text("error_message"), event.Text("error"))
		if r.asked && !nested {
			r.b.AddError(line, "API error", message)
			r.b.Working = false
		} else {
			r.b.AddMeta(line, "API error", message)
		}
	}
}

// addCount reports whether there was anything to count. Only some providers include
// the thoughts in their count of the output, so the total is the better source for that.
func (r *reader) addCount(count parse.Item, input, cached, output, total lazyjson.Value) bool {
	if input.Int() <= 0 && output.Int() <= 0 {
		return false
	}
	usage := parse.Usage{Input: input.Count(), Cached: cached.Count(), Output: output.Count()}
	if input.Int() > 0 && total.Int() > input.Int() {
		usage.Output = parse.SubtractCount(total.Count(), usage.Input)
	}
	count.Usage = usage.WithoutCache()
	r.b.Add(count)
	return true
}
