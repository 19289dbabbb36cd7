package gemini

import (
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// reply reads a message of type "gemini": one response, with the results of its calls.
func (r *reader) reply(e *entry) {
	model, parts := e.Text("model"), partsOf(e.Get("content"))
	count := e.Item(parse.TokenCount, "")
	count.Usage = readUsage(e.Object("tokens"))
	if id := e.Text("id"); id != "" {
		count.ResponseID = r.b.ID + "/" + id // a message's id is unique only in its session
	}
	if count.Model = model; count.Usage != nil {
		r.b.Add(count)
	}

	thoughts, calls := e.Get("thoughts").Array(), e.Get("toolCalls").Array()
	for _, thought := range thoughts {
		subject := strings.TrimSpace(thought.Get("subject").Text())
		if subject != "" {
			subject = "**" + subject + "**"
		}
		r.b.AddProse(e.partItem(thought, parse.Thought, parse.JoinPresent("\n\n", subject, thought.Get("description").Text())), model)
	}
	// A message that was rebuilt from the model's context has only its parts.
	recorded := len(calls) > 0
	for _, part := range parts {
		if part.IsTrue("thought") && len(thoughts) == 0 {
			r.b.AddProse(e.Item(parse.Thought, part.Text("text")), model)
		} else if call := part.Get("functionCall"); call.IsObject() && !recorded {
			calls = append(calls, call)
		}
	}
	answer := e.Item(parse.Assistant, textOf(parts))
	Attach(e.Record, &answer, parts)
	r.b.AddProse(answer, model)

	// A response with no text only calls tools, which the client is yet to write.
	r.continues = answer.Content == "" && len(answer.Images) == 0
	if len(calls) > 0 {
		r.continues = r.calls(e, calls)
	}
	r.b.Working = r.continues

	if count.Usage == nil && e.isResponse() {
		r.b.AddUncounted(count, "this response")
	} else if what := unrecordedRequests(e, calls); what != "" {
		count.ResponseID = ""
		r.b.AddUncounted(count, what)
	}
}

// batchTakes is more than enough, since old clients stamp all the calls of one response in one go.
const batchTakes = 100 * time.Millisecond

// unrecordedRequests names any requests, beyond its own, that a message's calls show to have been made.
func unrecordedRequests(e *entry, calls []lazyjson.Value) string {
	if e.Text("type") == forkReply { // it saved no calls
		return "responses that only called tools"
	}
	for _, call := range calls {
		name := call.Get("name").Text()
		if (name == "google_web_search" || name == "web_fetch") && call.Get("status").Text() == "success" {
			return "the request that " + name + " made"
		}
	}
	// Old clients add the calls of a response that has no text to the message before it.
	if len(calls) > 1 && e.isNested() {
		first, last := calls[0].Get("timestamp").Time(), calls[len(calls)-1].Get("timestamp").Time()
		if !first.IsZero() && last.Sub(first) > batchTakes {
			return "responses that only called tools"
		}
	}
	return ""
}

// partItem is Item for something that has its own JSON, and perhaps its own time.
func (e *entry) partItem(part lazyjson.Value, kind parse.Type, content string) parse.Item {
	item := e.Item(kind, content)
	if at := part.Get("timestamp").Time(); !at.IsZero() {
		item.Timestamp = at
	}
	if e.isNested() {
		item.Raw = string(part)
	}
	return item
}

// readUsage converts the counts: the client's input includes what was cached but
// not what the server's own tools fed in, and its output leaves out the thoughts.
func readUsage(tokens lazyjson.Object) *parse.Usage {
	usage := &parse.Usage{Input: tokens.Get("input").Count(), Cached: tokens.Get("cached").Count(), Output: tokens.Get("output").Count()}
	if usage = usage.WithoutCache(); usage.Input != nil {
		usage.Input = parse.AddCounts(usage.Input, tokens.Get("tool").Count())
	}
	usage.Output = parse.AddCounts(usage.Output, tokens.Get("thoughts").Count())
	if *usage == (parse.Usage{}) {
		return nil
	}
	return usage
}

// readableError takes the message out of `[API Error: {"error": …}]`.
func readableError(text string) string {
	rest, found := strings.CutPrefix(text, "[API Error: ")
	end := strings.LastIndexByte(rest, ']')
	if !found || end < 0 {
		return text
	}
	cause, advice := rest[:end], rest[end+1:]
	for range 2 { // the server's JSON may be quoted inside the library's
		if message := lazyjson.Parse(cause).Get("error", "message").Text(); message != "" {
			cause = message
		}
	}
	return "API error: " + cause + advice
}
