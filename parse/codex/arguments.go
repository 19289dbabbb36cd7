package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// describe boils a call's arguments down to the facts that all agents share.
func (r *reader) describe(c *call, args object) {
	item := c.item
	c.cwd = resolve(r.cwd, cmp.Or(args.text("workdir"), args.text("working_directory")))
	c.reason = cmp.Or(args.kept("justification"), args.kept("reason"))

	switch item.Name {
	case "shell", "shell_command", "exec_command", "local_shell", "container.exec":
		describeCommand(c, cmp.Or(args.get("command"), args.get("cmd")))
	case "apply_patch":
		item.Edits = editsInPatch(cmp.Or(args.text("input"), args.text("patch"), item.Content), c.cwd)
	case "write_stdin":
		typed := args.text("chars")
		polled := r.tools.running[processHandle(args.get("session_id").decoded().String())]
		if polled != nil {
			item.Subject = parse.Excerpt(polled.item.Command, subjectRunes)
		}
		item.Subject = cmp.Or(parse.Excerpt(typed, subjectRunes), item.Subject)
		c.polls = polled
	case "wait":
		c.polls = r.tools.running[cellHandle(args.get("cell_id").decoded().String())]
	case "update_plan":
		item.Subject = args.get("explanation").preview()
		for _, step := range args.get("plan").objects() {
			item.Plan = append(item.Plan, planStep(step.text("step"), step.text("status")))
		}
	case "view_image", "read_file":
		if path := cmp.Or(args.text("path"), args.text("file_path")); path != "" {
			item.Paths = []string{resolve(c.cwd, path)}
		}
	case "request_user_input", "request_user_input_async":
		var questions []string
		for _, question := range args.get("questions").objects() {
			questions = append(questions, cmp.Or(question.kept("question"), question.kept("title")))
		}
		c.question, c.reason = true, strings.Join(questions, "\n")
		item.Subject = parse.Excerpt(c.reason, subjectRunes)
	case "send_message_to_user_async": // its message is also saved as a reply
	default:
		item.Subject = subjectOf(args)
	}
}

func describeCommand(c *call, command value) {
	words := command.texts()
	if len(words) == 2 && isPatchTool(words[0]) {
		c.item.Edits = editsInPatch(words[1], c.cwd)
		return
	}
	line := commandLine(command)
	edits, onlyPatches := editsInShell(line, c.cwd)
	if c.item.Edits = edits; !onlyPatches {
		c.item.Command = strings.Clone(line)
	}
}

func planStep(text, status string) parse.Step {
	step := parse.Step{Text: strings.Clone(text), Status: parse.StepPending}
	switch status {
	case "in_progress":
		step.Status = parse.StepInProgress
	case "completed":
		step.Status = parse.StepCompleted
	}
	return step
}

// subjectKeys are the arguments that say what a call is about, best first.
var subjectKeys = []string{
	"query", "q", "url", "pattern", "title", "message", "prompt", "task_name", "path", "dir_path", "uri", "name", "target", "reason",
}

func subjectOf(args object) string {
	for _, key := range subjectKeys {
		if text := args.get(key).preview(); text != "" && !isCiphertext(text) {
			return text
		}
	}
	return parse.Excerpt(strings.Join(args.get("queries").texts(), "; "), subjectRunes)
}

func mcpSubject(server string, args object) string {
	if subject := subjectOf(args); subject != "" {
		return server + ": " + subject
	}
	return strings.Clone(server)
}
