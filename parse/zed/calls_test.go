package zed_test

import (
	"fmt"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestHowACommandEnded(t *testing.T) {
	const command = "cat <<E\n```\nE"
	const quoted = `Command "` + command + `" `
	for text, want := range map[string]string{
		"```\nout\n```": "false 0 out",
		"```\n```\nCommand \"x\" failed with exit code 2.\n```":                 "false 0 ```\nCommand \"x\" failed with exit code 2.",
		"Command executed successfully.":                                        "false 0 Command executed successfully.",
		"Command output too long. The first 3 bytes:\n\n```\nout\n```":          "false 0 Command output too long. The first 3 bytes:\nout",
		quoted + "failed with exit code 7.\n\n```\nout\n```":                    "true 7 out",
		"Note: no sandbox.\n\n" + quoted + "failed with exit code 1.":           "true 1 Note: no sandbox.",
		"Command failed with exit code 2 (shell: sh).\n\n```\nout\n```":         "true 2 out",
		quoted + "timed out. Output captured before timeout:\n\n```\nout\n```":  "true null Command timed out. Output captured before timeout:\nout",
		"The user stopped this command. Output:\n\n```\nout\n```\n\nAsk them.":  "true null The user stopped this command. Output:\nout\nAsk them.",
		"Command failed or was interrupted.\nPartial output:\n\n```\n\n```":     "true null Command failed or was interrupted.\nPartial output:",
		"Command terminated unexpectedly. No output was captured.":              "true null Command terminated unexpectedly. No output was captured.",
		"Something that a later release says, which tells nothing of the exit.": "false null Something that a later release says, which tells nothing of the exit.",
	} {
		s := readMessages(t, prompt("go"), call("terminal", object{"command": command}, text))
		ran := parsetest.Items(s, parse.ToolCall)[0]
		parsetest.Equal(t, text, fmt.Sprint(ran.Failed, " ", parsetest.JSON(ran.ExitCode), " ", parsetest.Contents(s, parse.ToolOutput)[0]), want)
	}
}

func TestEdits(t *testing.T) {
	const path, numbered, fragment = "/work/shop/a.go", "@@ -1 +1 @@\n-a\n+b\n", "@@\n-a\n+b\n"
	at := func(more ...any) object { return parsetest.With(object{"path": "shop/a.go"}, more...) }
	files := func(before, after string) object { return object{"old_text": before, "new_text": after} }
	for name, c := range map[string]struct {
		message object
		want    []parse.Edit
	}{
		"Zed's diff":  {call("edit_file", at(), "", "output", parsetest.With(files("x", "y"), "diff", numbered)), []parse.Edit{parse.EditFromDiff(path, numbered)}},
		"whole files": {call("edit_file", at(), "", "output", files("a\n", "b\n")), []parse.Edit{parse.EditFromDiff(path, numbered)}},
		"created":     {call("edit_file", at("mode", "create"), "", "output", files("", "b\n")), []parse.Edit{parse.NewFile(path, "b\n")}},
		"overwritten": {call("write_file", at("content", "b\n"), "", "output", files("a\n", "b\n")), []parse.Edit{parse.EditFromDiff(path, numbered)}},
		"unchanged":   {call("edit_file", at(), "", "output", files("a", "a")), nil},
		"arguments":   {call("edit_file", at("edits", []object{files("a", "b")}), ""), []parse.Edit{parse.EditFromDiff(path, fragment)}},
		"of 2025":     {call("find-replace-file", at("find", "a", "replace", "b"), ""), []parse.Edit{parse.EditFromDiff(path, fragment)}},
		"refused":     {call("edit_file", at(), "denied", "is_error", true), []parse.Edit{{Path: path, Status: parse.EditFailed}}},
		"deleted":     {call("delete_path", object{"path": "a.go"}, ""), []parse.Edit{{Path: path, Op: parse.OpDelete}}},
		"moved": {
			call("move_path", object{"source_path": path, "destination_path": "docs/shop/b.go"}, ""),
			[]parse.Edit{{Path: "/lib/docs/shop/b.go", OldPath: path, Op: parse.OpRename}},
		},
	} {
		parsetest.Equal(t, name, parsetest.Items(readMessages(t, prompt("go"), c.message), parse.ToolCall)[0].Edits, c.want)
	}
}

func TestResultsFindTheirCalls(t *testing.T) {
	use := func(id string) object { return object{"ToolUse": object{"id": id, "name": id, "input": object{}}} }
	s := readMessages(t, prompt("go"), call("first", object{}, "one"), object{"Agent": object{
		"content": []object{use("z"), use("c")},
		"tool_results": object{
			"c": object{"tool_use_id": "c", "content": []object{{"Text": "two"}, {"Image": object{"source": "cGljdHVyZQ=="}}}},
			"z": object{"tool_use_id": "z", "is_error": true, "content": object{"Text": "Tool canceled by user"}},
		},
	}})
	var got []string
	for _, output := range parsetest.Items(s, parse.ToolOutput) {
		got = append(got, fmt.Sprint(output.Name, " ", output.Content, " ", len(output.Images)))
	}
	parsetest.Equal(t, "outputs", got, []string{"first one 0", "c two 1", "z Tool canceled by user 0"})
	parsetest.Equal(t, "working", s.Working, false)
}
