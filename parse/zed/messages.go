package zed

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// variant splits one of Rust's enums, which is saved as {"Kind": value} or as "Kind".
func variant(enum lazyjson.Value) (kind string, value lazyjson.Value) {
	for kind, value := range enum.Members() {
		return kind, value
	}
	return enum.Text(), ""
}

const resumeText = "Continue where you left off"

func (t *thread) addMessage(message *parse.Record) {
	switch kind, value := variant(message.Raw); kind {
	case "User":
		t.addUserMessage(message.Part(value))
	case "Agent":
		t.addAgentMessage(message.Part(value))
	case "Resume":
		t.b.AddMeta(message, "resume", resumeText)
		t.b.Working = true
	case "Compaction": // one that the model's provider made has no readable summary
		t.b.AddNotice(message, "compaction", value.Get("Summary").Text())
	default:
		t.b.AddUnknown(message, kind, string(message.Raw))
	}
}

func (t *thread) addUserMessage(message *parse.Record) {
	prompt := message.Item(parse.User, "")
	var text strings.Builder
	var mentions, unknown []*parse.Record
	for part := range message.Get("content").Elements() {
		switch kind, value := variant(part); kind {
		case "Text":
			text.WriteString(value.Text())
		case "Image":
			prompt.Images = append(prompt.Images, imageOf(message, value))
		case "Mention":
			name, file := mentioned(value.Get("uri"))
			if text.WriteString("@" + name); file != "" && !slices.Contains(prompt.Paths, file) {
				prompt.Paths = append(prompt.Paths, strings.Clone(file))
			}
			mentions = append(mentions, message.Part(value))
		default:
			unknown = append(unknown, message.Part(part))
		}
	}
	t.usage.endTurn()
	t.usage.noteRequest(message.Text("id"))
	// Compacting by hand leaves a message without content.
	if prompt.Content = text.String(); prompt.Content != "" || prompt.Images != nil {
		t.addPrompt(prompt)
	}
	for _, mention := range mentions {
		if content := mention.Text("content"); content != "" {
			t.b.AddMeta(mention, "context", content)
		}
	}
	for _, part := range unknown {
		kind, _ := variant(part.Raw)
		t.b.AddUnknown(part, kind, string(part.Raw))
	}
}

// mentioned returns the name of what a prompt mentions with "@", and its file if it has one.
func mentioned(uri lazyjson.Value) (name, file string) {
	kind, value := variant(uri)
	file = value.Get("abs_path").Text()
	name = cmp.Or(value.Get("name").Text(), value.Get("url").Text(), parse.BaseName(file), kind)
	if lines := value.Get("line_range"); kind == "Selection" && lines.IsObject() {
		name += fmt.Sprintf(":%d-%d", lines.Get("start").Int()+1, lines.Get("end").Int()+1)
	}
	return name, file
}

// imageOf reads a picture, which Zed converts to PNG.
func imageOf(from *parse.Record, image lazyjson.Value) parse.Image {
	return from.Image("image/png", strings.Clone(image.Get("source").Text()))
}

func (t *thread) addPrompt(prompt parse.Item) {
	if t.b.Parent != "" {
		prompt.Origin = parse.FromAgent
	}
	t.b.Add(prompt)
	t.b.Working = true
}

func (t *thread) addAgentMessage(message *parse.Record) {
	t.calls = map[string]parse.Ref{}
	for part := range message.Get("content").Elements() {
		switch kind, value := variant(part); kind {
		case "Text":
			t.addReply(message.Part(part), value.Text())
		case "Thinking":
			t.b.AddProse(message.Part(part).Item(parse.Thought, value.Get("text").Text()), t.model)
		case "RedactedThinking":
		case "ToolUse":
			t.addCall(message.Part(value))
		default:
			t.b.AddUnknown(message.Part(part), kind, string(part))
		}
	}
	t.addResults(message)
}

func (t *thread) addReply(from parse.ItemSource, text string) {
	if strings.TrimSpace(text) != "" {
		t.b.AddProse(from.Item(parse.Assistant, parse.PlainFences(text, citedFile)), t.model)
		t.b.Working = false
	}
}

// citation is what Zed has the model put after a fence, in place of a language: "src/cart.js#L12-30".
var citation = regexp.MustCompile(`^(?:(.+)#L(\d+(?:-\d+)?)|(\S*[/\\]\S*\.\w+))$`)

func citedFile(info string) (place, language string, cites bool) {
	m := citation.FindStringSubmatch(info)
	if m == nil {
		return "", "", false
	}
	file := m[1] + m[3]
	if !strings.HasPrefix(file, "/dev/null") { // which stands for code that is in no file
		place = parse.JoinPresent(":", file, m[2])
	}
	return place, strings.TrimPrefix(path.Ext(file), "."), true
}
