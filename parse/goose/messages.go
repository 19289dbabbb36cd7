package goose

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// message is a row or a line. The zero message follows the last.
type message struct {
	*parse.Record
	role     string
	content  lazyjson.Value // a list of blocks
	metadata lazyjson.Object
	summary  bool // of a compaction
}

func newMessage(record *parse.Record, contentKey, metadataKey, timeKey string) message {
	record.Time = unixTime(record.Get(timeKey))
	return message{Record: record, role: record.Text("role"), content: record.Get(contentKey), metadata: record.Object(metadataKey)}
}

// unixTime reads seconds, or milliseconds if the number is too large for seconds.
func unixTime(value lazyjson.Value) time.Time { return cmp.Or(value.Time(), parse.UnixSeconds(value)) }

// hidden reports whether the message was for the model alone. One that is hidden from the model has only been compacted away.
func (m message) hidden() bool { return m.metadata.Get("userVisible").IsFalse() }

// isContext reports whether it is the note of the time and folder that follows each prompt.
func (m message) isContext() bool { return m.metadata.IsTrue("turnContext") }

// markSummaries finds them by the hidden note, in the assistant's role, that follows each.
func markSummaries(messages []message) {
	for i := 1; i < len(messages); i++ {
		before, note := &messages[i-1], messages[i]
		before.summary = before.hidden() && !before.isContext() && note.hidden() && note.role == "assistant"
	}
}

func (r *reader) message(m, next message) {
	if m.role != "user" && m.role != "assistant" {
		r.b.AddUnknown(m, "message/"+m.role, "")
		return
	}
	if !m.content.IsArray() {
		r.b.Broken(m.Line, "the content of a message is not a list of blocks")
		r.b.AddMeta(m, "broken message", m.content.Display())
		return
	}
	r.latest, r.question = m.Item(parse.Meta, ""), parse.Ref{}
	var said []lazyjson.Object
	for _, block := range m.content.Objects() {
		switch kind := block.Text("type"); {
		case kind != "text" && kind != "image" && kind != "document":
			r.block(m, kind, block)
		case m.role == "user":
			said = append(said, block)
		default:
			r.reply(m, m.itemOf(parse.Assistant, block))
		}
	}
	if prompt := m.itemOf(parse.User, said...); prompt.Content != "" || len(prompt.Images) > 0 {
		r.input(m, next, prompt)
	}
}

// itemOf returns an item with the text and pictures in some blocks of the message, or of a result in it.
func (m message) itemOf(kind parse.Type, blocks ...lazyjson.Object) parse.Item {
	item, texts := m.Item(kind, ""), make([]string, len(blocks))
	for i, block := range blocks {
		resource := block.Object("resource")
		texts[i] = cmp.Or(block.Text("text"), resource.Text("text"))
		if form := block.Text("type"); form == "image" && block.Get("data").IsString() {
			item.Images = append(item.Images, m.Image(block.Text("mimeType"), block.Text("data")))
		} else if form != "text" && texts[i] == "" {
			texts[i] = parse.Attachment(cmp.Or(block.Text("name"), block.Text("uri"), resource.Text("uri"), form))
		}
	}
	item.Content = parse.JoinPresent("\n\n", texts...)
	return item
}

var (
	isClientCommand = regexp.MustCompile(`^/(compact|summarize|clear|prompts?|skills|doctor|status)(\s|$)`).MatchString
	isCommand       = regexp.MustCompile(`^/[\w-]+(\s|$)`).MatchString
	subagentHeading = regexp.MustCompile(`^Subagent ID: \S+\s+`)
)

// input adds the text and pictures of a message to the model.
func (r *reader) input(m, next message, prompt parse.Item) {
	expands := next.hidden() && next.role == "user" && !next.isContext() && !next.summary // as the command of a recipe does
	switch {
	case m.summary:
		r.b.AddNotice(m, "compaction", prompt.Content)
		return
	case m.hidden() && (m.isContext() || r.b.Working || next.role != "assistant"):
		r.b.AddMeta(m, "context", prompt.Content)
		return
	case m.hidden() || r.b.Scripted && r.prompts == 0:
		prompt.Origin = parse.FromClient
	case r.subagent:
		prompt.Content, prompt.Origin = subagentHeading.ReplaceAllString(prompt.Content, ""), parse.FromAgent
	case isClientCommand(prompt.Content), isCommand(prompt.Content) && expands:
		prompt.Origin = parse.FromCommand
	}
	r.endTurn(cmp.Or(m.Time, time.Unix(0, 0)))
	r.b.Add(prompt)
	r.command = prompt.Origin == parse.FromCommand && !expands
	r.prompts, r.b.Working = r.prompts+1, !r.command
}

// reply adds text that has the assistant's role, which the client uses for its own words too.
func (r *reader) reply(m message, item parse.Item) {
	switch failure, failed := strings.CutPrefix(item.Content, "Ran into this error"); {
	case m.hidden():
		r.b.AddMeta(m, "context", item.Content)
		return
	case failed:
		r.b.AddError(m, "error", strings.TrimLeft(failure, ": "))
	case r.command && !m.metadata.Has("inference"):
		r.b.AddNotice(m, "notice", item.Content)
	default:
		r.b.AddProse(item, r.modelOf(m))
		r.replied = true
	}
	r.b.Working = false
}

func (r *reader) modelOf(m message) string {
	inference := m.metadata.Object("inference")
	model := cmp.Or(inference.Text("resolvedModel"), inference.Text("requestedModel"))
	if model != "" {
		r.models[model] = true
	}
	return model
}

func (r *reader) block(m message, kind string, block lazyjson.Object) {
	switch kind {
	case "thinking", "reasoning":
		r.b.AddProse(m.Item(parse.Thought, cmp.Or(block.Text("thinking"), block.Text("text"))), r.modelOf(m))
	case "redactedThinking":
	case "toolRequest", "frontendToolRequest":
		r.call(m, block)
	case "toolResponse":
		r.result(m, block)
	case "toolConfirmationRequest":
		r.approval = block.Text("id")
	case "actionRequired":
		r.action(m, block.Object("data"))
	case "systemNotification", "summarizationRequested", "conversationCompacted":
		switch block.Text("notificationType") {
		case "thinkingMessage", "progressMessage":
			r.b.AddMeta(m, "progress", block.Text("msg"))
		default:
			r.b.AddNotice(m, "notice", block.Text("msg")).Item().Failed = block.Text("notificationType") == "creditsExhausted"
		}
	case "error", "contextLengthExceeded":
		r.b.AddError(m, "error", cmp.Or(block.Text("message"), block.Text("msg")))
		r.b.Working = false
	default:
		r.b.AddUnknown(m, kind, "")
	}
}

// action reads a request for the person's approval or answer, or their response to one.
func (r *reader) action(m message, data lazyjson.Object) {
	switch kind := data.Text("actionType"); kind {
	case "toolConfirmation":
		r.approval = data.Text("id")
	case "toolConfirmationResponse":
		r.approval = ""
	case "elicitation":
		r.question = r.b.AddNotice(m, "question", data.Text("message"))
	case "elicitationResponse":
		r.b.AddNotice(m, "answer", data.Get("user_data").Display())
	default:
		r.b.AddUnknown(m, "actionRequired/"+kind, "")
	}
}
