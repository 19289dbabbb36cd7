package pi

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// message reads an entry whose Fields are those of its "message".
func (r *reader) message(m *parse.Record) {
	switch role := m.Text("role"); role {
	case "user":
		r.prompt(m)
	case "assistant":
		r.response(m)
	case "toolResult":
		r.result(m)
	case "bashExecution":
		r.command(m, m.ShellCommand(m.Text("command"), m.Text("output")))
	case "pythonExecution":
		r.command(m, m.Item(parse.User, parse.JoinPresent("\n", "$"+m.Text("code"), strings.TrimRight(m.Text("output"), "\r\n"))))
	case "fileMention":
		r.mention(m)
	case "custom", "hookMessage":
		r.extensionMessage(m)
	case "system":
		r.b.AddMeta(m, "system prompt", "")
	case "developer":
		r.b.AddMeta(m, "instructions", r.body(m).Text())
	default:
		r.b.AddUnknown(m, parse.JoinPresent(" ", "message", role), "")
	}
}

func (r *reader) startTurn(prompt parse.Item) {
	r.open, r.b.Unlisted, r.lastPrompt = nil, false, r.b.Add(prompt)
	r.tree.startTurn(r.lastPrompt)
}

var (
	// A file that is named with @ on the command line comes in front of the prompt, as text or as a remark.
	fileBlock = regexp.MustCompile(`^<file name="([^"\n]+)">(?:\n(?s:(.*?))\n|([^\n]*))</file>\n`)
	// A prompt that starts with /skill:NAME is saved with the skill's text in place of that word.
	skillBlock = regexp.MustCompile(`^<skill name="([^"\n]+)"[^>\n]*>\n(?s:(.*?))\n</skill>(?:\n\n|$)`)
)

func (r *reader) prompt(m *parse.Record) {
	body := r.body(m)
	item := m.Item(parse.User, body.Text())
	item.Images = body.Images
	var context []parse.Block
	for file := fileBlock.FindStringSubmatch(item.Content); file != nil; file = fileBlock.FindStringSubmatch(item.Content) {
		item.Content, item.Paths = item.Content[len(file[0]):], append(item.Paths, parse.ResolvePath(r.b.Cwd, file[1]))
		context = append(context, parse.Block{Label: "attached file", Text: parse.JoinPresent("\n", file[1:]...)})
	}
	if skill := skillBlock.FindStringSubmatch(item.Content); skill != nil {
		invokeSkill(&item, skill[1], item.Content[len(skill[0]):])
		context = append(context, parse.Block{Label: "skill", Text: skill[2]})
	}
	switch fromProgram := m.Text("attribution") == "agent" || m.IsTrue("synthetic"); {
	case fromProgram && r.subAgent:
		item.Origin = parse.FromAgent
		r.task = cmp.Or(r.task, parse.Subject(taskPreamble.ReplaceAllString(item.Content, "")))
	case fromProgram:
		item.Origin = parse.FromClient
	}
	r.startTurn(item)
	for _, block := range context {
		r.b.AddMeta(m, block.Label, block.Text)
	}
	r.b.Working = true
}

// taskPreamble is the line that Oh My Pi puts above each sub-agent's task.
var taskPreamble = regexp.MustCompile(`^Complete [^\n]*assignment[^\n]*:\n`)

// invokeSkill gives a prompt the text that was typed. Without words of the person's it is a bare command.
func invokeSkill(prompt *parse.Item, name, words string) {
	if prompt.Content = parse.JoinPresent(" ", "/skill:"+name, words); words == "" {
		prompt.Origin = parse.FromCommand
	}
}

// command adds the turn of something that the person ran without the model.
func (r *reader) command(m *parse.Record, item parse.Item) {
	item.Origin, item.ExitCode = parse.FromCommand, m.Get("exitCode").OptionalInt()
	item.Failed = parse.IsFailure(item.ExitCode) || m.IsTrue("cancelled")
	r.startTurn(item)
}

// mention attaches the files that Oh My Pi has read for an @ in the prompt.
func (r *reader) mention(m *parse.Record) {
	for _, file := range m.Get("files").Objects() {
		if r.b.AddMeta(m, "attached file", file.Text("path")); r.lastPrompt.Exists() {
			prompt := r.lastPrompt.Item()
			prompt.Paths = append(prompt.Paths, parse.PathList(r.b.Cwd, file.Text("path"))...)
		}
	}
}

// extensionMessage reads text that an extension or the client gave the model. It is a notice if the person saw it too.
func (r *reader) extensionMessage(m *parse.Record) {
	kind, details, body := m.Text("customType"), m.Object("details"), r.body(m)
	if kind == "skill-prompt" && m.Text("attribution") == "user" {
		item := m.Item(parse.User, "")
		invokeSkill(&item, details.Text("name"), details.Text("args"))
		item.Images, r.b.Working = body.Images, true
		r.startTurn(item)
		r.b.AddMeta(m, "skill", body.Text())
		return
	}
	text := body.Text()
	if blocks, rest := parse.CutBlocks(text, "system-notice", "system-reminder"); len(blocks) == 1 && rest == "" {
		text = blocks[0].Text
	}
	item := r.b.AddMeta(m, cmp.Or(parse.Label(kind), "extension"), text).Item()
	item.Notice, item.Images = m.IsTrue("display"), body.Images
}

// silentAbort is the message of a response that Oh My Pi stopped by itself, to go on in another way.
const silentAbort = "__omp.silent_abort__"

func (r *reader) response(m *parse.Record) {
	r.model, r.open = cmp.Or(m.Clone("model"), r.model), nil
	start := r.b.Len()
	for _, block := range m.Get("content").Objects() {
		switch block.Text("type") {
		case "thinking":
			r.b.AddProse(m.Item(parse.Thought, strings.TrimSpace(block.Text("thinking"))), r.model)
		case "text":
			r.b.AddProse(m.Item(parse.Assistant, strings.Trim(block.Text("text"), "\r\n")), r.model)
		case "toolCall":
			r.open = append(r.open, r.addCall(m, block))
		}
	}
	if answered := r.b.Len() > start; !r.count(m, r.model) && answered {
		r.b.AddUncounted(m.Item(parse.TokenCount, ""), "this response")
	}
	r.b.Working = len(r.open) > 0
	switch reason, problem := m.Text("stopReason"), m.Text("errorMessage"); {
	case reason == "length":
		r.b.AddNotice(m, "cut off", "The response reached the limit of tokens.")
	case reason == "error":
		r.b.AddError(m, "error", problem)
		r.cancelCalls()
	case reason == "aborted":
		if problem != silentAbort {
			r.b.AddNotice(m, "interrupted", problem)
		}
		r.cancelCalls()
	}
}

// cancelCalls is for a response that broke off, whose calls never run.
func (r *reader) cancelCalls() {
	for _, call := range r.open {
		call.MarkAnswered()
		call.Item().Failed = true
	}
	r.stop()
}

// body reads a message's content, which is a string or a list of blocks.
func (r *reader) body(m *parse.Record) (body parse.Body) {
	content := m.Get("content")
	if content.IsString() {
		return m.Body(content)
	}
	for block := range content.Elements() {
		if block.Get("type").Text() != "image" {
			m.AddBlock(&body, block)
		} else if image, found := r.image(m, block.Object()); found {
			body.Images = append(body.Images, image)
		} else {
			body.Texts = append(body.Texts, parse.Attachment(block.Get("mimeType").Text()))
		}
	}
	return body
}

// blobReference stands for a picture that Oh My Pi keeps in "blobs", beside "sessions".
var blobReference = regexp.MustCompile(`^blob:sha256:([0-9a-f]{64})$`)

func (r *reader) image(m *parse.Record, block lazyjson.Object) (parse.Image, bool) {
	data := block.Text("data")
	if !strings.HasPrefix(data, "blob:") {
		return m.Image(block.Text("mimeType"), data), data != ""
	}
	sessions, hash := parse.AncestorPath(sessionFolder(r.src.Path), 2), blobReference.FindStringSubmatch(data)
	if hash == nil || filepath.Base(sessions) != sessionsDir {
		return parse.Image{}, false
	}
	return r.b.SavedImage(filepath.Join(filepath.Dir(sessions), "blobs", hash[1]), block.Text("mimeType"))
}
