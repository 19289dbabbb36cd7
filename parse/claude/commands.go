package claude

import (
	"slices"
	"strings"

	"turnlog/parse"
)

// command reads a slash command, a ! command or the output of either. It
// reports false for any other text.
func (r *reader) command(rec *record, text string, images []parse.Image) bool {
	tag := leadingTag(text)
	if tag == "" || !strings.Contains(text, "</"+tag+">") {
		return false
	}
	switch tag {
	case "command-name", "command-message":
		r.slashCommand(rec, text, images)
	case "bash-input":
		typed := parse.TaggedToLast(text, tag)
		r.addPrompt(rec, parse.Item{Content: "!" + typed, Command: strings.TrimSpace(typed), Origin: parse.FromCommand})
	case "bash-stdout", "bash-stderr":
		stdout, stderr := streams(text, "bash")
		r.commandOutput(rec, r.wholeOutput(stdout, nil), stderr).Origin = parse.FromCommand
	case "local-command-stdout", "local-command-stderr":
		// Unlike a shell's, these colours are only the client's decoration.
		stdout, stderr := streams(parse.StripEscapes(text), "local-command")
		r.commandOutput(rec, stdout, stderr).Failed = stderr != ""
	default:
		return false
	}
	return true
}

func (r *reader) slashCommand(rec *record, text string, images []parse.Image) {
	name := strings.TrimSpace(parse.Tagged(text, "command-name"))
	if name == "" {
		name = strings.TrimSpace(parse.Tagged(text, "command-message"))
	}
	name = "/" + strings.TrimPrefix(name, "/")
	switch name {
	case "/clear", "/compact":
		r.tree.continueChain(rec) // they start a new chain without undoing the old one
	case "/branch", "/fork":
		r.noteOwnStart(rec)
	case "/cd":
		r.origins.moving = true
	}
	args := withoutPasteTags(parse.TaggedToLast(text, "command-args"))
	r.addPrompt(rec, parse.Item{Content: parse.JoinPresent(" ", name, args), Images: images, Origin: parse.FromCommand})
}

// opensOrCloses reports whether a prompt is a command that leaves a file behind and does nothing in it.
func opensOrCloses(prompt *parse.Item) bool {
	return prompt.Origin == parse.FromCommand && slices.Contains([]string{"/clear", "/exit", "/quit", "/resume"}, prompt.Content)
}

// streams parts <kind-stdout> from the <kind-stderr> that follows it.
func streams(text, kind string) (stdout, stderr string) {
	after := text[max(0, strings.LastIndex(text, "</"+kind+"-stdout>")):]
	return parse.TaggedToLast(text, kind+"-stdout"), parse.TaggedToLast(after, kind+"-stderr")
}

func (r *reader) commandOutput(rec *record, stdout, stderr string) *parse.Item {
	output := r.b.AddMeta(rec, "command output", parse.JoinPresent("\n", trimLines(stdout), trimLines(stderr))).Item()
	output.Notice = output.Content != "" && output.Content != noContent
	if r.inCommand {
		r.setWorking(rec, false)
	}
	return output
}
