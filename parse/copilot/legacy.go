package copilot

import (
	"cmp"
	"regexp"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// isLegacy reports whether text opens the single object that clients before
// 0.0.342 saved. It holds the messages as they were sent to the model.
func isLegacy(text string) bool {
	top := lazyjson.Parse(text).Object()
	return top.Has("sessionId") && (top.Get("chatMessages").IsArray() || top.Has("startTime") && top.Get("timeline").IsArray())
}

// legacySession reads such an object, from its own file or from the event that
// converted it. Its messages have no times of their own.
func (r *reader) legacySession(session *parse.Record) {
	session.Time, session.ParentCallID = session.Get("startTime").Time(), ""
	r.b.StartedAt = cmp.Or(session.Time, r.b.StartedAt)

	// Only what the client displayed tells which calls failed, and until when it ran.
	failed := map[string]bool{}
	for _, shown := range session.Get("timeline").Objects() {
		if outcome := shown.Get("result").Get("type").Text(); outcome != "" {
			failed[shown.Text("callId")] = outcome != "success"
		}
		r.b.ActiveAt(shown.Get("timestamp").Time())
	}
	for message := range session.Get("chatMessages").Elements() {
		if lazyjson.Valid(string(message)) { // ReadDocument reports the damage
			r.legacyMessage(&event{Record: session.Part(message)}, failed)
		}
	}
}

// injected matches what the client put around a prompt for the model.
var injected = regexp.MustCompile(`(?s)^\s*<current_datetime>[^<]*</current_datetime>\n{0,2}|\n{1,2}<reminder>.*</reminder>\s*$`)

func (r *reader) legacyMessage(e *event, failed map[string]bool) {
	texts := []string{e.Text("content")}
	var images []parse.Image
	for _, part := range e.Get("content").Objects() {
		texts = append(texts, part.Text("text"))
		if image, found := e.ImageFromURL(part.Get("image_url").Get("url").Text()); found {
			images = append(images, image)
		}
	}
	text := parse.JoinPresent("\n\n", texts...)

	switch role := e.Text("role"); role {
	case "system", "developer":
	case "user":
		prompt := e.Item(parse.User, injected.ReplaceAllString(text, ""))
		prompt.Images = images
		r.addPrompt(prompt)
	case "assistant":
		r.addThought(e, e.Text("reasoning_text"))
		r.addProse(e, parse.Assistant, text)
		for _, request := range e.Get("tool_calls").Objects() {
			function := request.Object("function")
			r.addCall(e, request.Text("id"), function.Text("name"), function.Get("arguments"))
		}
	case "tool":
		output := e.Item(parse.ToolOutput, text)
		output.CallID, output.Images = e.Text("tool_call_id"), images
		output.Failed = failed[output.CallID]
		r.answer(output, "")
	default:
		r.b.AddUnknown(e, role, text)
	}
}
