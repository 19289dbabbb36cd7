package copilot

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/patch"
)

// usesShell covers the tools that start a command, and those that read or stop one.
func usesShell(tool string) bool {
	return strings.HasSuffix(tool, "bash") || strings.HasSuffix(tool, "powershell") || tool == "local_shell"
}

// describe fills in the common facts that a call's arguments give.
func describe(call *parse.Item, cwd string) {
	args, action := lazyjson.Embedded(call.Content).Object(), call.Name
	if action == "str_replace_editor" { // the first releases had one tool for all work on files
		action = args.Text("command")
	}
	switch paths := parse.PathList(cwd, args.Text("path")); action {
	case "bash", "powershell", "local_shell":
		call.Command = args.Text("command")
	case "view":
		call.Paths = paths
	case "create":
		for _, path := range paths {
			call.Edits = []parse.Edit{parse.NewFile(path, args.Text("file_text"))}
		}
	case "edit", "str_replace", "insert":
		for _, path := range paths {
			call.Edits = []parse.Edit{parse.EditFromFragments(path, args.Text("old_str"), args.Text("new_str"))}
		}
	case "apply_patch":
		call.Edits = patch.Edits(cmp.Or(args.Text("input"), args.Text("patch"), call.Content), cwd)
	case "grep", "rg", "glob":
		call.Subject = parse.SearchSubject(args, args.Text("glob"), parse.BaseName(cmp.Or(paths...)))
	case "ask_user":
		call.Subject, call.Questions = parse.CallSubject(args), readQuestions(args)
	case "exit_plan_mode":
		call.Proposal = &parse.Proposal{Text: cmp.Or(args.Clone("planContent"), args.Clone("summary"))}
		call.Subject = parse.Subject(call.Proposal.Title())
	case "update_todo":
		call.Plan = parse.ReadChecklist(args.Text("todos"))
	default:
		call.Subject = parse.CallSubject(args)
	}
}

// useClientDiff gives a replacement its line numbers and whole lines. Only a
// call that edits has any use for the diff: "view" comes with one too.
func useClientDiff(call *parse.Item, details lazyjson.Value) {
	if len(call.Edits) != 1 || call.Edits[0].Op != "" {
		return
	}
	if diff := strings.TrimLeft(details.Text(), "\n"); parse.HasAnyPrefix(diff, "diff ", "--- ") && strings.Contains(diff, "\n@@") {
		call.Edits[0] = parse.EditFromDiff(call.Edits[0].Path, diff)
	}
}
