package goose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

func (r *reader) call(m message, block lazyjson.Object) {
	request, id := block.Get("toolCall"), block.Text("id")
	args := request.Get("value", "arguments")
	call := m.Item(parse.ToolCall, cmp.Or(args.Display(), request.Get("error").Display()))
	call.Name, call.CallID = cmp.Or(request.Get("value", "name").Text(), "invalid call"), r.b.UniqueCallID(id)
	call.Failed = request.Get("status").Text() == "error"
	r.describe(&call, args.Object())
	r.modelOf(m)
	r.calls[id], r.order, r.replied, r.b.Working = r.b.AddCall(call), append(r.order, id), true, true
	if early, found := r.early[id]; found {
		delete(r.early, id)
		r.addResult(r.calls[id], early)
	}
}

// describe fills in the common facts that a call's arguments give.
func (r *reader) describe(call *parse.Item, args lazyjson.Object) {
	tool, path := strings.TrimPrefix(call.Name, "developer__"), parse.ResolvePath(r.b.Cwd, args.Text("path"))
	if tool == "text_editor" {
		tool = args.Text("command") // which is no shell command
	}
	switch hasPath := args.Text("path") != ""; {
	case tool == "shell":
		call.Command = args.Text("command")
	case hasPath && (tool == "view" || tool == "read"):
		call.Paths = []string{path}
	case hasPath && tool == "write":
		call.Edits = []parse.Edit{parse.NewFile(path, cmp.Or(args.Text("content"), args.Text("file_text")))}
	case hasPath && tool == "edit":
		call.Edits = []parse.Edit{parse.EditFromFragments(path, args.Text("before"), args.Text("after"))}
	case hasPath && args.Text("diff") != "":
		call.Edits = editsInDiff(path, args.Text("diff"))
	case hasPath && (tool == "str_replace" || tool == "edit_file" || tool == "insert"):
		call.Edits = []parse.Edit{parse.EditFromFragments(path, args.Text("old_str"), args.Text("new_str"))}
	case tool == "todo__todo_write" || tool == "todo__write" || tool == "todo_write":
		call.Plan = parse.ReadChecklist(args.Text("content"))
	default:
		call.Subject = cmp.Or(parse.SubjectOf(args.Get("instructions"), args.Get("source")), parse.CallSubject(args))
	}
}

var fileHeader = regexp.MustCompile(`(?m)^(?:diff .*\n(?:[a-z].*\n)*)?--- (?:a/)?([^\t\r\n]+).*\n\+\+\+ (?:b/)?([^\t\r\n]+).*\n`)

// editsInDiff reads a unified diff that the old editor was given for a file, or for several in a folder.
func editsInDiff(path, diff string) (edits []parse.Edit) {
	headers, hunks := fileHeader.FindAllStringSubmatch(diff, -1), fileHeader.Split(diff, -1)
	if len(headers) == 0 {
		return []parse.Edit{parse.EditFromDiff(path, diff)}
	}
	for i, header := range headers {
		name, op := header[2], parse.EditOp("")
		if name == "/dev/null" {
			name, op = header[1], parse.OpDelete
		} else if header[1] == "/dev/null" {
			op = parse.OpCreate
		}
		file := parse.ResolvePath(path, name)
		if parse.BaseName(path) == parse.BaseName(name) {
			file = path
		}
		edits = append(edits, parse.EditFromDiff(file, hunks[i+1]))
		edits[i].Op = op
	}
	return edits
}

// result is a toolResponse block.
type result struct {
	message
	block lazyjson.Object
}

// result holds back one whose call is yet to come. Older clients date a call by its approval
// and its result by the question, and sort the messages by time when they rewrite them.
func (r *reader) result(m message, block lazyjson.Object) {
	id := block.Text("id")
	if call := r.calls[id]; call.Exists() && !call.Answered() {
		r.addResult(call, result{m, block})
		return
	}
	if unmatched, found := r.early[id]; found {
		r.addResult(parse.Ref{}, unmatched)
	}
	r.early[id], r.order = result{m, block}, append(r.order, id)
}

var (
	errorCodes = regexp.MustCompile(`^(?:-32\d{3}: )+`) // of JSON-RPC
	exitLine   = regexp.MustCompile(`\s*Command exited with code -?\d+$`)
)

// addResult adds an output. Its call need not exist.
func (r *reader) addResult(ref parse.Ref, from result) {
	outcome := from.block.Object("toolResult")
	value := outcome.Object("value") // in the first releases, it is the list of blocks itself
	output := from.itemOf(parse.ToolOutput, withoutUserCopies(cmp.Or(value.Get("content"), outcome.Get("value")).Objects())...)
	output.Content = cmp.Or(output.Content, errorCodes.ReplaceAllString(outcome.Get("error").Display(), ""))
	output.Failed = outcome.Text("status") == "error" || value.IsTrue("isError")
	if ref.Exists() {
		call := ref.Item()
		if output.CallID = call.CallID; output.Timestamp.Before(call.Timestamp) {
			output.Timestamp = call.Timestamp
		}
		if call.Command != "" {
			output.ExitCode = value.Get("structuredContent").Get("exit_code").OptionalInt()
		}
		if parse.IsFailure(output.ExitCode) {
			output.Content, output.Failed = exitLine.ReplaceAllString(output.Content, ""), true
		}
		if len(call.Edits) == 1 && strings.HasPrefix(output.Content, "Wrote ") { // over a file that was there
			call.Edits[0].Op = ""
		}
		call.Child = strings.Clone(value.Get("_meta").Get("subagent_session_id").Text())
	}
	r.b.Add(output)
	r.b.Working = true
}

// withoutUserCopies leaves out the person's copy of an output, if the model has one.
func withoutUserCopies(blocks []lazyjson.Object) []lazyjson.Object {
	forModel := slices.DeleteFunc(slices.Clone(blocks), func(block lazyjson.Object) bool {
		return slices.Equal(block.Get("annotations").Get("audience").Texts(), []string{"user"})
	})
	if len(forModel) == 0 {
		return blocks
	}
	return forModel
}
