package copilot

import (
	"cmp"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

func (r *reader) prompt(e *event) {
	item, source := e.Item(parse.User, e.Text("content")), e.Text("source")
	switch {
	case strings.HasPrefix(source, "skill-"):
		r.b.AddMeta(e, "skill", item.Content)
		return
	case e.ParentCallID != "" || strings.HasPrefix(source, "agent-"):
		item.Origin = parse.FromAgent
	case e.IsTrue("isAutopilotContinuation") || parse.HasAnyPrefix(source, clientSources...):
		item.Origin = parse.FromClient
	case source != "user" && isEnvelope(item.Content):
		item.Origin = parse.FromClient
	}
	r.attach(e, &item, e.Get("attachments"))
	r.addPrompt(item)
	delete(r.thoughts, e.ParentCallID)
	r.usage.startRequest(e.ParentCallID)
	r.setWorking(e, true)
}

// clientSources start the "source" of a message that the client wrote.
var clientSources = []string{"system", "schedule", "autopilot", "hook", "instruction", "jit-"}

// envelopeOpening starts such a message in clients that give no source.
var envelopeOpening = regexp.MustCompile(`^\s*<(skill-context|system[_-]reminder|system_notification|reminder)[ >]`)

func isEnvelope(text string) bool {
	opening := envelopeOpening.FindStringSubmatch(text)
	return opening != nil && strings.HasSuffix(strings.TrimSpace(text), "</"+opening[1]+">")
}

func (r *reader) addPrompt(item parse.Item) {
	if r.b.Add(item); r.firstPrompt == "" && item.StartsTurn() && item.Origin == "" {
		r.firstPrompt = parse.Subject(item.Content)
	}
}

// attach gives an item the files and pictures in a list, and names anything
// else in its text.
func (r *reader) attach(e *event, item *parse.Item, list lazyjson.Value) {
	texts := []string{item.Content}
	for _, attachment := range list.Objects() {
		image, isImage := r.assets[attachment.Text("assetId")]
		if !isImage {
			image, isImage = e.image(attachment)
		}
		if isImage {
			item.Images = append(item.Images, image)
		}
		if path := cmp.Or(attachment.Text("path"), attachment.Text("filePath")); path != "" {
			item.Paths = append(item.Paths, parse.ResolvePath(r.directory(), path))
		} else if !isImage {
			name := cmp.Or(attachment.Text("url"), attachment.Text("displayName"), attachment.Text("mimeType"), attachment.Text("type"))
			texts = append(texts, parse.Attachment(name))
		}
	}
	item.Content = parse.JoinPresent("\n\n", texts...)
}

// image returns the picture that an object of the event holds, if any.
func (e *event) image(holder lazyjson.Object) (parse.Image, bool) {
	mediaType := holder.Text("mimeType")
	if !strings.HasPrefix(mediaType, "image/") || !holder.Get("data").IsString() {
		return parse.Image{}, false
	}
	return e.Image(mediaType, holder.Text("data")), true
}

func (r *reader) reply(e *event) {
	r.models[e.ParentCallID] = cmp.Or(e.Clone("model"), r.models[e.ParentCallID])
	r.countReply(e)
	r.addThought(e, e.Text("reasoningText"))
	r.addProse(e, parse.Assistant, e.Text("content"))
	requests := e.Get("toolRequests").Objects()
	for _, request := range requests {
		r.addCall(e, request.Text("toolCallId"), request.Text("name"), request.Get("arguments"))
	}
	if e.ParentCallID == "" {
		r.finalReply = len(requests) == 0
		r.b.Working = r.inRequest || !r.finalReply
	}
}

// addThought adds a thought, which may come both in a reply and as an event of its own.
func (r *reader) addThought(e *event, text string) {
	if text = strings.TrimSpace(text); text != "" && text != r.thoughts[e.ParentCallID] {
		r.thoughts[e.ParentCallID] = strings.Clone(text)
		r.addProse(e, parse.Thought, text)
	}
}

func (r *reader) addProse(e *event, kind parse.Type, text string) {
	r.b.AddProse(e.Item(kind, strings.Trim(text, "\r\n")), r.models[e.ParentCallID])
}

// request reads the start or end of what the client calls a turn: one request
// to the model, and the tools that it calls.
func (r *reader) request(e *event) {
	starts := e.kind == "assistant.turn_start"
	if starts {
		delete(r.thoughts, e.ParentCallID)
		r.usage.startRequest(e.ParentCallID)
	}
	if e.ParentCallID == "" {
		r.b.Working = starts || r.b.Working && !r.finalReply
		r.inRequest, r.finalReply = starts, false
	}
}

// command starts the turn of a ! command. Its output is added when it completes.
func (r *reader) command(e *event) {
	command := cmp.Or(e.Get("arguments").Get("command").Text(), e.Text("toolName"))
	r.commands[e.Clone("toolCallId")] = r.b.Add(e.ShellCommand(command, ""))
}
