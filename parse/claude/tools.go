package claude

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

const maxSubjectRunes = 120

func runsShell(tool string) bool      { return tool == "Bash" || tool == "PowerShell" }
func startsSubagent(tool string) bool { return tool == "Task" || tool == "Agent" }

// describe fills in the common facts that a call's arguments give. Its edits
// and the changes to the task list wait for its result.
func describe(c *call) {
	input := c.input()
	subject := ""
	switch c.Name {
	case "Bash", "PowerShell":
		c.Command = input.text("command")
	case "Read", "NotebookRead":
		if path := filePath(input); path != "" {
			c.Paths = []string{path}
		}
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
	case "Grep", "Glob":
		subject = joinPresent(" in ", input.text("pattern"), cmp.Or(input.text("glob"), parse.BaseName(input.text("path"))))
	case "TodoWrite":
		c.Plan = todoList(input)
	case "AskUserQuestion":
		subject = strings.Join(questions(input), " ")
	case "ExitPlanMode", "exit_plan_mode":
		heading, _, _ := strings.Cut(strings.TrimSpace(input.text("plan")), "\n")
		subject = strings.TrimLeft(heading, "# ")
	case "Skill":
		subject = joinPresent(" ", cmp.Or(input.text("skill"), input.text("command")), input.text("args"))
	default:
		subject = likelySubject(input)
	}
	c.Subject = parse.Excerpt(subject, maxSubjectRunes)
}

// subjectKeys are the arguments that say most about a call, best first. They
// serve the client's other tools, and those of MCP servers.
var subjectKeys = []string{
	"url", "query", "subject", "title", "description", "summary", "pattern", "command", "file_path", "filePath", "path",
	"name", "prompt", "task_id", "taskId", "bash_id", "shell_id",
}

func likelySubject(input object) string {
	for _, key := range subjectKeys {
		if text := input.text(key); text != "" {
			return text
		}
	}
	return ""
}

func filePath(input object) string {
	return cmp.Or(input.text("file_path"), input.text("notebook_path"))
}

func questions(input object) []string {
	var asked []string
	for question := range input.get("questions").elements() {
		asked = append(asked, question.get("question").text())
	}
	return asked
}
