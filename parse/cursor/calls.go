package cursor

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/patch"
)

// toolKey is the same for a tool's names in the editor and elsewhere: "read_file_v2" and "ReadFile".
func toolKey(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimSuffix(name, "_v2"), "_", ""))
}

func isTask(name string) bool { return toolKey(name) == "task" || toolKey(name) == "subagent" }

var pathKeys = []string{"path", "file_path", "target_file", "targetFile", "target_notebook", "relativeWorkspacePath", "relative_workspace_path"}

// addCall adds a call. Its arguments are an object, or the text of a patch; more are further ones that are not shown.
func (c *conversation) addCall(from parse.ItemSource, id, name string, arguments lazyjson.Value, more lazyjson.Object) parse.Ref {
	if inner := arguments.Get("toolName").Text(); name == "CallDynamicTool" && inner != "" {
		name, arguments = inner, embedded(arguments.Get("arguments"))
	}
	item := from.Item(parse.ToolCall, arguments.Display())
	item.Name, item.CallID = name, c.b.UniqueCallID(id)
	c.describeCall(&item, slices.Concat(arguments.Object(), more))
	call := c.b.AddCall(item)
	if c.b.Working = true; item.Proposal != nil {
		c.plan, c.planInLastTurn = call, true
	}
	return call
}

func (c *conversation) describeCall(item *parse.Item, arguments lazyjson.Object) {
	dir, name := c.b.Cwd, firstText(arguments, pathKeys...)
	switch toolKey(item.Name) {
	case "shell", "runterminalcmd", "runterminalcommand":
		item.Command = arguments.Text("command")
	case "read", "readfile":
		item.Paths = parse.PathList(dir, name)
	case "strreplace", "searchreplace", "multiedit", "multistrreplace", "edit", "editfile", "editnotebook", "reapply",
		"write", "writefile", "applypatch", "delete", "deletefile":
		item.Edits = editsOf(item, arguments, dir, name)
	case "grep", "rg", "ripgrep", "ripgreprawsearch":
		item.Subject = parse.SearchSubject(arguments, name)
	case "glob", "globfilesearch":
		item.Subject = parse.Subject(parse.JoinPresent(" in ",
			firstText(arguments, "glob_pattern", "globPattern"), firstText(arguments, "target_directory", "targetDirectory")))
	case "ls", "listdir":
		item.Subject = parse.Subject(cmp.Or(firstText(arguments, "target_directory", "targetDirectory", "directoryPath"), name))
	case "websearch":
		item.Subject = parse.Subject(firstText(arguments, "search_term", "searchTerm", "query"))
	case "readlints":
		item.Subject = parse.Subject(strings.Join(arguments.Get("paths").Texts(), ", "))
	case "callmcptool":
		item.Subject = parse.Subject(parse.JoinPresent(": ", arguments.Text("server"), arguments.Text("toolName")))
	case "todowrite":
		item.Plan = c.updateTodos(arguments.Get("todos"), arguments.IsTrue("merge"))
	case "createplan":
		item.Subject = parse.Subject(firstText(arguments, "name", "title", "overview"))
		item.Proposal = &parse.Proposal{Text: arguments.Clone("plan")}
		if todos := arguments.Get("todos"); todos.IsArray() {
			c.updateTodos(todos, false) // later lists name these only by their ids
		}
	case "askquestion":
		item.Questions = readQuestions(arguments)
		if item.Subject = parse.Subject(arguments.Text("title")); item.Subject == "" && item.Questions != nil {
			item.Subject = parse.Subject(item.Questions[0].Text)
		}
	default:
		item.Subject = cmp.Or(parse.CallSubject(arguments.Object("args")), parse.CallSubject(arguments))
	}
}

// editsOf returns what a call's arguments tell of its edits. A result with a diff replaces that.
func editsOf(call *parse.Item, arguments lazyjson.Object, dir, name string) []parse.Edit {
	for _, text := range []string{call.Content, firstText(arguments, "patch", "input", "streamingContent")} {
		if patch.Is(text) {
			return patch.Edits(text, dir)
		}
	}
	path := parse.ResolvePath(dir, name)
	switch key := toolKey(call.Name); {
	case name == "":
		return nil
	case strings.HasPrefix(key, "delete"):
		return []parse.Edit{{Path: path, Op: parse.OpDelete}}
	case strings.HasPrefix(key, "write"):
		return []parse.Edit{parse.NewFile(path, cmp.Or(firstText(arguments, "contents", "content"), arguments.Get("code").Get("code").Text()))}
	case key == "editnotebook": // where replacing nothing adds a cell
		return []parse.Edit{parse.EditFromFragments(path, arguments.Text("old_string"), arguments.Text("new_string"))}
	case arguments.Has("oldString"):
		if !arguments.Has("old_string") {
			return []parse.Edit{parse.EditFromReplacements(path, arguments, "oldString", "newString")}
		}
	}
	return []parse.Edit{parse.EditFromReplacements(path, arguments, "old_string", "new_string")}
}

// waitFor describes the wait at a call.
func (c *conversation) waitFor(call parse.Ref, arguments lazyjson.Object) parse.Pending {
	wait := parse.Pending{Cwd: parse.ResolvePath(c.b.Cwd, firstText(arguments, "working_directory", "cwd"))}
	for _, question := range call.Item().Questions {
		wait.Question, wait.Reason = true, parse.JoinPresent("\n", wait.Reason, question.Text)
	}
	return wait
}

// addResult adds a call's output, and gives the call what only its result tells.
func (c *conversation) addResult(from parse.ItemSource, call parse.Ref, r result) {
	item := call.Item()
	if r.diff != "" && len(item.Edits) == 1 {
		was := item.Edits[0]
		if item.Edits[0] = parse.EditFromDiff(was.Path, strings.TrimSuffix(r.diff, "\n")+"\n"); was.Op != parse.OpCreate {
			item.Edits[0].Op, item.Edits[0].OldPath = was.Op, was.OldPath
		}
		if strings.HasPrefix(item.Edits[0].Diff, "@@ -0,0 ") {
			item.Edits[0].Op = parse.OpCreate
		}
	}
	if r.todos != "" && toolKey(item.Name) == "todowrite" {
		item.Plan = c.updateTodos(r.todos, false)
	}
	if item.Proposal != nil && r.refused {
		item.Proposal.Verdict, item.Proposal.Reason, c.plan, r.feedback = parse.Refused, strings.Clone(r.feedback), parse.Ref{}, ""
	}
	if isTask(item.Name) && r.child != "" {
		item.Child = sessionID(r.child)
	}
	if answered := setAnswers(item, r.answers); answered != "" {
		r.text = answered
	}
	output := from.Item(parse.ToolOutput, r.text)
	output.CallID, output.Failed, output.ExitCode, output.Images = item.CallID, r.failed || parse.IsFailure(r.exitCode), r.exitCode, r.images
	c.b.Add(output)
	c.b.AddFeedback(from, r.feedback)
}
