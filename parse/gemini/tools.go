package gemini

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

const (
	shellTool    = "run_shell_command"
	replaceTool  = "replace"
	writeTool    = "write_file"
	questionTool = "ask_user"
	subagentTool = "invoke_agent"
	completeTool = "complete_task"
)

// filePath and directory allow for the names that older clients gave these arguments.
func filePath(args lazyjson.Object) string {
	return cmp.Or(args.Text("file_path"), args.Text("absolute_path"))
}

func directory(args lazyjson.Object) string {
	return cmp.Or(args.Text("dir_path"), args.Text("directory"), args.Text("path"))
}

// describe fills in the common facts that a call's arguments give.
func (r *reader) describe(call *parse.Item) {
	switch args := call.Arguments(); call.Name {
	case shellTool:
		call.Command = args.Text("command")
	case "read_file":
		call.Paths = parse.PathList(r.b.Cwd, filePath(args))
	case replaceTool, writeTool:
	case "read_many_files": // these are patterns, not paths
		call.Subject = parse.Subject(strings.Join(append(args.Get("paths").Texts(), args.Get("include").Texts()...), ", "))
	case "glob", "grep_search", "search_file_content":
		call.Subject = parse.SearchSubject(args, args.Text("include_pattern"), args.Text("include"), directory(args))
	case "write_todos":
		call.Plan = parse.ReadPlan(args.Get("todos"), "description")
	case questionTool:
		call.SetQuestions(args)
	case planTool:
		r.describePlan(call, args)
	case subagentTool:
		call.Subject = parse.Subject(parse.JoinPresent(": ", args.Text("agent_name"), args.Text("prompt")))
	case completeTool:
		call.Subject = parse.Subject(submitted(call))
	default:
		call.Subject = parse.CallSubject(args)
	}
}

// edits returns what a call does to a file. What the client displayed is the
// better source: it has line numbers, and any change that the person made before
// approving. Failed and waiting calls, and some old ones, have only their arguments.
func (r *reader) edits(call *parse.Item, display lazyjson.Object, output string) []parse.Edit {
	if call.Name != replaceTool && call.Name != writeTool {
		return nil
	}
	return FileEdits(r.b.Cwd, call.Arguments(), display, output)
}

// FileEdits returns the edit of a call that is known to replace text in a file, or to write one.
func FileEdits(cwd string, args, display lazyjson.Object, output string) []parse.Edit {
	path := cmp.Or(display.Text("filePath"), filePath(args))
	if path == "" {
		return nil
	}
	path = parse.ResolvePath(cwd, path)
	creates := display.IsTrue("isNewFile") || args.Get("old_string") == `""` || parse.HasAnyPrefix(output, "Successfully created", "Created new file")
	written := cmp.Or(args.Text("new_string"), args.Text("content"))

	var edit parse.Edit
	switch diff := display.Text("fileDiff"); {
	case strings.Contains(diff, "\n@@"):
		edit = parse.EditFromDiff(path, diff)
	case display.Get("newContent").IsString():
		edit = parse.EditFromContents(path, display.Text("originalContent"), display.Text("newContent"))
	case creates:
		edit = parse.NewFile(path, written)
	default:
		edit = parse.EditFromFragments(path, args.Text("old_string"), written)
	}
	if creates {
		edit.Op = parse.OpCreate
	}
	return []parse.Edit{edit}
}
