package claude

import (
	"cmp"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

func runsShell(tool string) bool      { return tool == "Bash" || tool == "PowerShell" }
func startsSubagent(tool string) bool { return tool == "Task" || tool == "Agent" }

// describe fills in the common facts that a call's arguments give. Its edits
// and the changes to the task list wait for its result.
func describe(c *parse.Item) {
	switch input := c.Arguments(); c.Name {
	case "Bash", "PowerShell":
		c.Command = input.Text("command")
	case "Read", "NotebookRead":
		c.Paths = parse.PathList("", filePath(input))
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
	case "Grep", "Glob":
		c.Subject = parse.SearchSubject(input, input.Text("glob"), parse.BaseName(input.Text("path")))
	case "TodoWrite":
		c.Plan = parse.ReadPlan(input.Get("todos"), "content")
	case questionTool:
		c.SetQuestions(input)
	case "ExitPlanMode", "exit_plan_mode":
		c.Proposal = &parse.Proposal{Text: input.Text("plan")}
		c.Subject = parse.Subject(c.Proposal.Title())
	case "Skill":
		c.Subject = parse.Subject(parse.JoinPresent(" ", cmp.Or(input.Text("skill"), input.Text("command")), input.Text("args")))
	default:
		c.Subject = parse.CallSubject(input)
	}
}

func filePath(input lazyjson.Object) string {
	return cmp.Or(input.Text("file_path"), input.Text("notebook_path"))
}
