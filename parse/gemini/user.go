package gemini

import (
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// What the client writes around a ! command, and before the files that a prompt mentions.
const (
	commandStart   = "I ran the following shell command:\n```sh\n"
	commandResult  = "\n```\n\nThis produced the following result:\n```\n"
	mentionedFiles = "--- Content from referenced files ---"
)

// user reads a message of type "user", which is whatever the model was told.
func (r *reader) user(e *entry) {
	parts := partsOf(e.Get("content"))
	if responses := responsesIn(parts); len(responses) > 0 {
		r.repeatedResponses(e, responses)
		return
	}
	userMessage := splitUserMessage(parts)
	for _, text := range userMessage.commands {
		command, output, _ := strings.Cut(strings.TrimPrefix(text, commandStart), commandResult)
		r.startTurn(e, e.ShellCommand(command, strings.TrimSuffix(output, "\n```")))
	}

	prompt := e.Item(parse.User, strings.Join(userMessage.typed, "\n\n"))
	if shown := textOf(partsOf(e.Get("displayContent"))); strings.TrimSpace(shown) != "" && len(userMessage.commands) == 0 {
		prompt.Content = shown
	}
	Attach(e.Record, &prompt, parts)
	for _, name := range userMessage.files {
		prompt.Paths = append(prompt.Paths, parse.ResolvePath(r.b.Cwd, name))
	}
	switch {
	case r.settledPlace.subagent && r.turns.count == 0:
		prompt.Origin = parse.FromAgent
	case r.settledPlace.subagent, r.isFromClient(&prompt): // in a sub-agent nobody types: it is the client, urging an end
		prompt.Origin = parse.FromClient
	}
	if prompt.Content != "" || len(prompt.Images) > 0 || len(prompt.Paths) > 0 {
		r.startTurn(e, prompt)
		r.b.Working = true
	}
	// These follow the prompt that they came with, so as to be in its turn.
	for _, block := range userMessage.context {
		r.b.AddMeta(e, block.Label, block.Text)
	}
}

// clientOpenings start the prompts with which the client has the model go on, stop a loop, or carry out /init.
var clientOpenings = []string{
	"System: Please continue.", "System: Potential loop detected", "You are an AI agent that brings the power of Gemini directly into the terminal.",
}

func (r *reader) isFromClient(prompt *parse.Item) bool {
	if prompt.Content == "Please continue." && r.b.Last().Exists() { // a person may type that too, but not as fast
		last := r.b.Last().Item().Timestamp
		return !last.IsZero() && prompt.Timestamp.Sub(last).Abs() < 3*time.Second
	}
	return parse.HasAnyPrefix(strings.TrimSpace(prompt.Content), clientOpenings...)
}

func (r *reader) startTurn(e *entry, prompt parse.Item) {
	r.turns.start(r.b.Add(prompt))
	r.turns.note(e)
}

// userMessage is the text of a user message, sorted by who wrote it.
type userMessage struct {
	typed    []string
	commands []string
	files    []string // that the prompt mentions with @
	context  []parse.Block
}

func splitUserMessage(parts []lazyjson.Object) userMessage {
	var s userMessage
	for i, part := range parts {
		text := s.cutContext(part.Text("text"))
		if strings.HasPrefix(text, commandStart) && strings.Contains(text, commandResult) {
			s.commands = append(s.commands, text)
			continue
		}
		typed, rest, hasFiles := strings.Cut("\n"+text, "\n"+mentionedFiles)
		if strings.TrimSpace(typed) != "" {
			s.typed = append(s.typed, typed[1:])
		}
		if hasFiles {
			s.files = fileNames(rest + textOf(parts[i+1:]))
			break
		}
	}
	return s
}

func fileNames(attached string) []string {
	var names []string
	for line := range strings.Lines(attached) {
		if name, found := strings.CutPrefix(line, "Content from @"); found && strings.HasSuffix(name, ":\n") {
			names = append(names, strings.TrimSuffix(name, ":\n"))
		}
	}
	return names
}

// contextOpenings has the label of the context that is not between two tags, by how it begins.
var contextOpenings = map[string]string{
	"Here is the user's editor context as a JSON object.":                        "editor context",
	"Here is a summary of changes in the user's editor context, in JSON format.": "editor context",
	"<hook_context>":                      "hook context", // if it is never closed
	"<session_context>":                   "session context",
	"<loaded_context>":                    "loaded context",
	"- **Workspace Directories:**":        "workspace",
	"User has manually exited Plan Mode.": "plan mode",
}

// cutContext takes the client's blocks off the start of a text, and returns the rest.
func (s *userMessage) cutContext(text string) string {
	blocks, text := parse.CutBlocks(text, "session_context", "hook_context", "loaded_context")
	s.context = append(s.context, blocks...)
	for opening, label := range contextOpenings {
		if strings.HasPrefix(text, opening) {
			s.context = append(s.context, parse.Block{Label: label, Text: text})
			return ""
		}
	}
	return text
}
