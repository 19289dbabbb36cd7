package droid

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

func (r *reader) message(line *parse.Record) {
	message := line.Object("message")
	r.latest = line.Item(parse.TokenCount, "")
	switch role, visibility := message.Text("role"), message.Text("visibility"); {
	case message.Has("hookEventName"):
		r.b.AddMeta(line, "hook", parse.JoinPresent(": ", message.Text("hookEventName"), line.Body(message.Get("content")).Text()))
	case visibility == "user_only" && (role != "assistant" || !message.Has("modelId")):
		if text := line.Body(message.Get("content")).Text(); text != "" {
			r.notice = r.b.AddNotice(line, "notice", text)
		}
	case role == "assistant":
		r.reply(line, message)
	case role == "user" || role == "tool" || role == "system":
		body := line.Body(message.Get("content"))
		for _, result := range body.Results {
			r.result(line, result)
		}
		r.input(line, body, role == "user" && visibility != "llm_only")
	default:
		r.b.AddUnknown(line, "message/"+role, "")
	}
}

func (r *reader) reply(line *parse.Record, message lazyjson.Object) {
	model, content := message.Text("modelId"), message.Get("content")
	if model != "" && len(r.models) < 2 && !slices.Contains(r.models, model) {
		r.models = append(r.models, strings.Clone(model))
	}
	r.open, r.notice = nil, parse.Ref{}
	r.b.AddProse(line.Item(parse.Assistant, content.Text()), model)
	for _, block := range content.Objects() {
		switch kind := block.Text("type"); kind {
		case "text":
			r.b.AddProse(line.Item(parse.Assistant, block.Text("text")), model)
		case "thinking":
			r.b.AddProse(line.Item(parse.Thought, block.Text("thinking")), model)
		case "redacted_thinking":
		case "tool_use":
			r.open = append(r.open, r.call(line, block))
		default:
			r.b.AddUnknown(line, "assistant/"+kind, "")
		}
	}
	r.b.Working = len(r.open) > 0
}

// What the client puts into a message beside the person's words.
const (
	reminderTag     = "system-reminder"
	notificationTag = "system-notification" // around the text of a custom command or skill, or news of a background task
	interruption    = "Request interrupted by user"
	taskStart       = "---BEGIN TASK FROM PARENT AGENT---\n"
	taskEnd         = "\n---END TASK FROM PARENT AGENT---"
)

var attachedFile = regexp.MustCompile(`^Contents of (.+) \(lines? [^()\n]*\):`)

// input adds what a message to the model holds besides results. Only one that the person can see may be a prompt.
func (r *reader) input(line *parse.Record, body parse.Body, visible bool) {
	prompt := line.Item(parse.User, "")
	var typed, context []string
	var notification string
	for i, text := range body.Texts {
		blocks, rest := parse.CutBlocks(text, reminderTag, notificationTag)
		for _, block := range blocks {
			if context = append(context, block.Text); block.Label == parse.Label(notificationTag) {
				notification = block.Text
			}
		}
		switch file := attachedFile.FindStringSubmatch(rest); {
		case rest == "":
		case !visible:
			context = append(context, rest)
		case file != nil && i > 0:
			prompt.Paths = append(prompt.Paths, parse.ResolvePath(r.b.Cwd, file[1]))
		default:
			typed = append(typed, rest)
		}
	}
	injected := strings.Join(context, "\n\n")
	r.noteBranch(injected)
	if prompt.Content, prompt.Images = strings.Join(typed, "\n\n"), body.Images; visible {
		r.addPrompt(line, prompt, notification)
	}
	if injected != "" {
		r.b.AddMeta(line, "context", injected)
	}
}

func (r *reader) addPrompt(line *parse.Record, prompt parse.Item, notification string) {
	text := prompt.Content
	switch shell := lazyjson.Embedded(text).Object(); {
	case text == interruption:
		r.notice, r.open, r.b.Working = r.b.AddNotice(line, "interrupted", ""), nil, false
		return
	case shell.Text("type") == "bash_result":
		prompt = line.ShellCommand(shell.Text("command"), parse.JoinPresent("\n", shell.Text("stdout"), shell.Text("stderr")))
		prompt.ExitCode = shell.Get("exitCode").OptionalInt()
		prompt.Failed = parse.IsFailure(prompt.ExitCode)
	case strings.Contains(notification, "\n<skill "):
		prompt.Content, prompt.Origin = parse.JoinPresent(" ", "/"+parse.Subject(parse.Tagged(notification, "name")), text), parse.FromCommand
	case text == "" && notification != "":
		prompt.Content, prompt.Origin = notification, parse.FromClient
	case text == "" && len(prompt.Images) == 0:
		return
	case r.b.Parent != "":
		if _, task, found := strings.Cut(text, taskStart); found {
			prompt.Content = strings.TrimSuffix(strings.TrimRight(task, "\n"), taskEnd)
		}
		prompt.Origin = parse.FromAgent
	}
	r.b.Add(prompt)
	r.firstPrompt = cmp.Or(r.firstPrompt, parse.Subject(text))
	r.open, r.notice, r.b.Working = nil, parse.Ref{}, prompt.Command == ""
}
