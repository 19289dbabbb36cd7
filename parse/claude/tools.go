package claude

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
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
		c.Command = input.Text("command")
	case "Read", "NotebookRead":
		if path := filePath(input); path != "" {
			c.Paths = []string{path}
		}
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
	case "Grep", "Glob":
		subject = parse.JoinPresent(" in ", input.Text("pattern"), cmp.Or(input.Text("glob"), parse.BaseName(input.Text("path"))))
	case "TodoWrite":
		c.Plan = todoList(input)
	case "AskUserQuestion":
		subject = strings.Join(questions(input), " ")
	case "ExitPlanMode", "exit_plan_mode":
		heading, _, _ := strings.Cut(strings.TrimSpace(input.Text("plan")), "\n")
		subject = strings.TrimLeft(heading, "# ")
	case "Skill":
		subject = parse.JoinPresent(" ", cmp.Or(input.Text("skill"), input.Text("command")), input.Text("args"))
	default:
		subject = input.FirstExcerpt(maxSubjectRunes, subjectKeys...)
	}
	c.Subject = parse.Excerpt(subject, maxSubjectRunes)
}

// subjectKeys are the arguments that say most about a call, best first. They
// serve the client's other tools, and those of MCP servers.
var subjectKeys = []string{
	"url", "query", "subject", "title", "description", "summary", "pattern", "command", "file_path", "filePath", "path",
	"name", "prompt", "task_id", "taskId", "bash_id", "shell_id",
}

func filePath(input lazyjson.Object) string {
	return cmp.Or(input.Text("file_path"), input.Text("notebook_path"))
}

func questions(input lazyjson.Object) []string {
	var asked []string
	for question := range input.Get("questions").Elements() {
		asked = append(asked, question.Get("question").Text())
	}
	return asked
}
