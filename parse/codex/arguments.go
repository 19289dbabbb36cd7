package codex

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/patch"
)

// describe fills in the common facts that a call's arguments give.
func (r *reader) describe(c *call, args lazyjson.Object) {
	item := c.Item()
	c.cwd = parse.ResolvePath(r.cwd, cmp.Or(args.Text("workdir"), args.Text("working_directory")))
	c.reason = cmp.Or(args.Clone("justification"), args.Clone("reason"))

	switch item.Name {
	case "shell", "shell_command", "exec_command", "local_shell", "container.exec":
		describeCommand(item, c.cwd, cmp.Or(args.Get("command"), args.Get("cmd")))
	case "apply_patch":
		item.Edits = patch.Edits(cmp.Or(args.Text("input"), args.Text("patch"), item.Content), c.cwd)
	case "write_stdin":
		item.Subject = parse.SubjectOf(args.Get("chars"))
		if c.polls = r.tools.running.Get(processHandle(args.Get("session_id").Display())); c.polls != nil {
			item.Subject, item.Polls = cmp.Or(item.Subject, parse.Subject(c.polls.command)), c.polls.command
		}
	case "wait":
		if c.polls = r.tools.running.Get(cellHandle(args.Get("cell_id").Display())); c.polls != nil {
			item.Polls = c.polls.command
		}
	case "update_plan":
		item.Subject, item.Plan = parse.SubjectOf(args.Get("explanation")), parse.ReadPlan(args.Get("plan"), "step")
	case "view_image", "read_file":
		item.Paths = parse.PathList(c.cwd, cmp.Or(args.Text("path"), args.Text("file_path")))
	case "request_user_input", "request_user_input_async":
		c.question, c.reason = true, parse.QuestionText(args)
		item.Subject, item.Questions = parse.Subject(c.reason), parse.ReadQuestions(args.Get("questions"))
	case "send_message_to_user_async": // its message is also saved as a reply
	default:
		item.Subject = subjectOf(args)
	}
}

func describeCommand(item *parse.Item, cwd string, command lazyjson.Value) {
	words := command.Texts()
	if len(words) == 2 && isPatchTool(words[0]) {
		item.Edits = patch.Edits(words[1], cwd)
		return
	}
	line := commandLine(command)
	edits, onlyPatches := editsInShell(line, cwd)
	if item.Edits = edits; !onlyPatches {
		item.Command = strings.Clone(line)
	}
}

func subjectOf(args lazyjson.Object) string {
	return parse.CallSubject(slices.DeleteFunc(slices.Clone(args), func(m lazyjson.Member) bool { return isCiphertext(m.Start(8)) }))
}

func mcpSubject(server string, args lazyjson.Object) string {
	if subject := subjectOf(args); subject != "" {
		return server + ": " + subject
	}
	return strings.Clone(server)
}
