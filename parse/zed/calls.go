package zed

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// toolKey is the same for a tool's name and the one with dashes that it had at first.
func toolKey(name string) string { return strings.ReplaceAll(name, "-", "_") }

func (t *thread) addCall(use *parse.Record) {
	input := use.Get("input")
	if tagged := input.Object(); len(tagged) == 2 && tagged.Has("value") && (tagged.Text("type") == "json" || tagged.Text("type") == "text") {
		input = tagged.Get("value") // as later releases save it
	}
	item := use.Item(parse.ToolCall, input.Display())
	item.Name, item.CallID = use.Text("name"), t.b.UniqueCallID(use.Text("id"))
	t.describeCall(&item, input.Object())
	t.calls[use.Text("id")], t.b.Working = t.b.AddCall(item), true
}

func (t *thread) describeCall(item *parse.Item, input lazyjson.Object) {
	path := t.resolve(input.Text("path"))
	switch toolKey(item.Name) {
	case "terminal", "bash":
		item.Command = input.Text("command")
	case "read_file":
		item.Paths = parse.PathList("", path)
	case "edit_file", "streaming_edit_file", "write_file", "create_file", "find_replace_file":
		if path != "" {
			item.Edits = []parse.Edit{editOf(path, input)}
		}
	case "delete_path":
		if path != "" {
			item.Edits = []parse.Edit{{Path: path, Op: parse.OpDelete}}
		}
	case "move_path":
		if from, to := t.resolve(input.Text("source_path")), t.resolve(input.Text("destination_path")); from != "" && to != "" {
			item.Edits = []parse.Edit{{Path: to, OldPath: from, Op: parse.OpRename}}
		}
	case "copy_path":
		item.Subject = parse.Subject(parse.JoinPresent(" to ", input.Text("source_path"), input.Text("destination_path")))
	case "grep", "regex_search":
		item.Subject = parse.Subject(parse.JoinPresent(" in ", input.Text("regex"), input.Text("include_pattern")))
	case "update_plan":
		item.Plan = parse.ReadPlan(input.Get("plan"), "step")
	case "ask_user":
		item.Questions, item.Subject = []parse.Question{parse.ReadQuestion(input)}, parse.CallSubject(input)
	default:
		item.Subject = cmp.Or(parse.SubjectOf(input.Get("label"), input.Get("glob")), parse.CallSubject(input))
	}
}

// editOf returns what a call's arguments tell of its edit. In many releases that is
// only the path, since a second request writes the change.
func editOf(path string, input lazyjson.Object) parse.Edit {
	switch content := cmp.Or(input.Get("content"), input.Get("contents")); {
	case content.IsString():
		return parse.NewFile(path, content.Text())
	case input.Has("find"):
		return parse.EditFromReplacements(path, input, "find", "replace")
	case input.Has("old_string"):
		return parse.EditFromReplacements(path, input, "old_string", "new_string")
	}
	return parse.EditFromReplacements(path, input, "old_text", "new_text")
}
