package cursor

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// messageReader reads the model's messages, as a store or a transcript has them.
type messageReader struct {
	conversation
	// calls are by the model's own ids. It is nil for a transcript, which has no ids and no results.
	calls     map[string]parse.Ref
	lastCalls []parse.Ref // of the last reply
	wrapped   bool        // some prompt has had its <user_query>
	project   string      // the name of a transcript's project folder
}

func (r *messageReader) addMessage(message *parse.Record, content lazyjson.Value) {
	parts := content.Objects()
	if content.IsString() {
		parts = []lazyjson.Object{{{Key: "type", Value: `"text"`}, {Key: "text", Value: content}}}
	}
	switch role := message.Text("role"); {
	case message.Get("providerOptions").Get("cursor", "isSummary").IsTrue():
		r.b.AddNotice(message, "compaction", bodyOf(message, parts).Text())
	case role == "system":
		r.b.AddMeta(message, "system prompt", bodyOf(message, parts).Text())
	case role == "user":
		r.lastCalls = nil
		r.addUserMessage(message, bodyOf(message, parts))
	case role == "assistant":
		r.lastCalls = nil
		r.addAssistantMessage(message, parts)
	case role == "tool":
		for _, part := range parts {
			r.addToolMessage(message, part)
		}
	default:
		r.b.AddUnknown(message, cmp.Or(role, message.Text("type")), string(message.Raw))
	}
}

// bodyOf returns the text and pictures in the parts of a message.
func bodyOf(message *parse.Record, parts []lazyjson.Object) (body parse.Body) {
	for _, part := range parts {
		if part.Text("type") != "image" {
			message.AddBlock(&body, part.JSON())
		} else if image, found := imageOf(message, part); found {
			body.Images = append(body.Images, image)
		} else {
			body.Texts = append(body.Texts, "[image]")
		}
	}
	return body
}

func (r *messageReader) addAssistantMessage(message *parse.Record, parts []lazyjson.Object) {
	r.setModel(message.Get("providerOptions").Get("cursor", "modelName").Text())
	for _, part := range parts {
		r.setModel(part.Get("providerOptions").Get("cursor", "modelName").Text())
	}
	for _, part := range parts {
		switch kind := part.Text("type"); kind {
		case "text":
			r.addReply(message, withoutRedacted(part.Text("text")))
		case "reasoning", "thinking":
			r.b.AddProse(message.Item(parse.Thought, firstText(part, "text", "thinking")), r.model)
		case "redacted-reasoning":
		case "tool-call", "tool_use":
			r.addCallPart(message, part)
		default:
			r.b.AddUnknown(message, kind, string(part.JSON()))
		}
	}
}

// withoutRedacted takes off what a transcript puts at the end of a reply for each hidden thought.
func withoutRedacted(text string) string {
	for {
		rest, found := strings.CutSuffix(strings.TrimRight(text, " \r\n"), "[REDACTED]")
		if !found || rest != "" && !strings.HasSuffix(rest, "\n") {
			return text
		}
		text = strings.TrimRight(rest, "\r\n")
	}
}

func (r *messageReader) addCallPart(message *parse.Record, part lazyjson.Object) {
	id, name, arguments := firstText(part, "toolCallId", "id"), firstText(part, "toolName", "name"), cmp.Or(part.Get("args"), part.Get("input"))
	if r.calls == nil {
		r.findFolder(arguments)
		// The transcript does not say how a call went, and most go well.
		r.addCall(message, cmp.Or(id, "call-"+strconv.Itoa(r.b.Len())), name, arguments, nil).MarkAnswered()
		return
	}
	r.calls[id] = r.addCall(message, id, name, arguments, nil)
	r.lastCalls = append(r.lastCalls, r.calls[id])
}

// addUnfinished adds the calls that a store's root holds until they have their results.
func (r *messageReader) addUnfinished(message *parse.Record) {
	for _, part := range append(message.Get("content").Objects(), message.Fields) {
		if call := r.calls[part.Text("toolCallId")]; part.Text("toolName") != "" && !call.Exists() {
			r.addCallPart(message, part)
		}
	}
}

var (
	exitCodeLine = regexp.MustCompile(`^Exit code: (-?\d+)\n`)
	agentIDLine  = regexp.MustCompile(`(?m)^Agent ID: ([\w-]+)`)
)

// addToolMessage shows the text that the model got, and takes the facts from Cursor's own form of the result.
func (r *messageReader) addToolMessage(message *parse.Record, part lazyjson.Object) {
	high := message.Get("providerOptions").Get("cursor", "highLevelToolCallResult").Object()
	outcome, told := high.Get("output"), part.Get("result").Display()
	result := readResult(outcome.Object())
	result.failed = result.failed || outcome.IsArray() || high.IsTrue("isError") || part.IsTrue("isError") ||
		len(outcome.Object()) == 1 && outcome.Get("success") == "" && outcome.Get("async") == ""
	result.images = bodyOf(message, part.Get("experimental_content").Objects()).Images

	call := r.calls[part.Text("toolCallId")]
	if !call.Exists() {
		r.addCallPart(message, part)
		call = r.b.Last()
	}
	// A command's own output is better than the model's text, which puts it in Markdown.
	if call.Item().Command == "" || result.exitCode == nil || !result.printed {
		result.text = cmp.Or(told, result.text)
	}
	if m := exitCodeLine.FindStringSubmatch(told); m != nil && result.exitCode == nil && call.Item().Command != "" {
		result.exitCode = parse.ExitCode(m[1])
	}
	if isTask(call.Item().Name) && result.child == "" {
		if m := agentIDLine.FindStringSubmatch(told); m != nil {
			result.child = m[1]
		}
	}
	r.addResult(message, call, result)
}
