package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/patch"
)

// describe boils a call's arguments down to the facts that all agents share.
func (r *reader) describe(c *call, args lazyjson.Object) {
	item := c.item
	c.cwd = parse.ResolvePath(r.cwd, cmp.Or(args.Text("workdir"), args.Text("working_directory")))
	c.reason = cmp.Or(args.Kept("justification"), args.Kept("reason"))

	switch item.Name {
	case "shell", "shell_command", "exec_command", "local_shell", "container.exec":
		describeCommand(c, cmp.Or(args.Get("command"), args.Get("cmd")))
	case "apply_patch":
		item.Edits = patch.Edits(cmp.Or(args.Text("input"), args.Text("patch"), item.Content), c.cwd)
	case "write_stdin":
		typed := args.Text("chars")
		polled := r.tools.running[processHandle(args.Get("session_id").Display())]
		if polled != nil {
			item.Subject = parse.Excerpt(polled.item.Command, subjectRunes)
		}
		item.Subject = cmp.Or(parse.Excerpt(typed, subjectRunes), item.Subject)
		c.polls = polled
	case "wait":
		c.polls = r.tools.running[cellHandle(args.Get("cell_id").Display())]
	case "update_plan":
		item.Subject = args.Get("explanation").Excerpt(subjectRunes)
		for _, step := range args.Get("plan").Objects() {
			item.Plan = append(item.Plan, parse.NewStep(step.Text("step"), step.Text("status")))
		}
	case "view_image", "read_file":
		if path := cmp.Or(args.Text("path"), args.Text("file_path")); path != "" {
			item.Paths = []string{parse.ResolvePath(c.cwd, path)}
		}
	case "request_user_input", "request_user_input_async":
		var questions []string
		for _, question := range args.Get("questions").Objects() {
			questions = append(questions, cmp.Or(question.Kept("question"), question.Kept("title")))
		}
		c.question, c.reason = true, strings.Join(questions, "\n")
		item.Subject = parse.Excerpt(c.reason, subjectRunes)
	case "send_message_to_user_async": // its message is also saved as a reply
	default:
		item.Subject = subjectOf(args)
	}
}

func describeCommand(c *call, command lazyjson.Value) {
	words := command.Texts()
	if len(words) == 2 && isPatchTool(words[0]) {
		c.item.Edits = patch.Edits(words[1], c.cwd)
		return
	}
	line := commandLine(command)
	edits, onlyPatches := editsInShell(line, c.cwd)
	if c.item.Edits = edits; !onlyPatches {
		c.item.Command = strings.Clone(line)
	}
}

// subjectKeys are the arguments that say what a call is about, best first.
var subjectKeys = []string{
	"query", "q", "url", "pattern", "title", "message", "prompt", "task_name", "path", "dir_path", "uri", "name", "target", "reason",
}

func subjectOf(args lazyjson.Object) string {
	for _, key := range subjectKeys {
		if text := args.Get(key).Excerpt(subjectRunes); text != "" && !isCiphertext(text) {
			return text
		}
	}
	return parse.Excerpt(strings.Join(args.Get("queries").Texts(), "; "), subjectRunes)
}

func mcpSubject(server string, args lazyjson.Object) string {
	if subject := subjectOf(args); subject != "" {
		return server + ": " + subject
	}
	return strings.Clone(server)
}
