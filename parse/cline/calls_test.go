package cline

import (
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestMarkupIsNotXML(t *testing.T) {
	content := "if a < b && c {\n\t<content>x</content></write_to_file>\n}"
	call, _ := readCall(t,
		replied("I could use <read_file> here.\n<write_to_file>\n<path>a.go</path>\n<content>\n"+content+"\n</content>\n</write_to_file>"),
		sent("[write_to_file for 'a.go'] Result:\nSaved."))
	parsetest.Equal(t, "the edit", call.Edits, []parse.Edit{parse.NewFile(project+"/a.go", content)})

	call, _ = readCall(t, replied(command("a &amp;&amp; b &gt; c")), commandResult("a && b > c", ""))
	parsetest.Equal(t, "an escaped command", call.Command, "a && b > c")
}

func TestASecondCallThatWasNotRunFails(t *testing.T) {
	s := readRows(t, clineTask, []obj{say("task", "Go"), started}, opening, replied(command("one")+command("two")), sent(
		"[execute_command for 'one'] Result:", approvalWithWords+" the following context", "[execute_command for 'one'] Result:", "1",
		"Tool [execute_command] was not executed because a tool has already been used in this message."))
	outputs := parsetest.Items(s, parse.ToolOutput)
	parsetest.Equal(t, "outputs", []any{len(outputs), outputs[0].Content, outputs[0].Failed, outputs[1].Failed}, []any{2, "1", false, true})
}

func TestResults(t *testing.T) {
	const terminal = "Command executed in terminal within working directory '/a'. "
	type outcome struct {
		text     string
		failed   bool
		exitCode *int
	}
	for _, c := range []struct {
		tool, content string
		want          outcome
	}{
		{executeCommand, "[execute_command for 'x'] Result:\nCommand failed with exit code 2.\nOutput:\nno", outcome{"no", true, new(2)}},
		{executeCommand, "Command executed.\nOutput:\nCommand failed with exit code 2.", outcome{"Command failed with exit code 2.", false, nil}},
		{executeCommand, "Command executed successfully (exit code 0).", outcome{"", false, new(0)}},
		{executeCommand, terminal + "Exit code: 0\nOutput:\nExit code: 3", outcome{"Exit code: 3", false, new(0)}},
		{executeCommand, terminal + "Command execution was not successful.\nExit code: 1\nOutput:\nno", outcome{"no", true, new(1)}},
		{executeCommand, terminal + "Exit code: <undefined, notify user>\nOutput:\nhm", outcome{"hm", false, nil}},
		{executeCommand, `{"status":"approved","feedback":"Go"}` + "\n\n" + terminal + "Exit code: 0\nOutput:\nok", outcome{"ok", false, new(0)}},
		{executeCommand, `{"status":"denied","feedback":"Later"}`, outcome{"The user denied this operation.\nLater", true, nil}},
		{"read_file", "The tool execution failed with the following error:\n<error>\nGone\n</error>", outcome{"Gone", true, nil}},
		{"read_file", "File: a.go\nError: Gone", outcome{"File: a.go\nError: Gone", true, nil}},
		{"read_file", `{"status":"error"}`, outcome{`{"status":"error"}`, false, nil}},
		{"apply_diff", "No match\n<error_details>\nx\n</error_details>", outcome{"No match\n<error_details>\nx\n</error_details>", true, nil}},
		{"write_to_file", "Saved.\n\nHere is the full, updated content of the file that was saved:\n\n<final_file_content path=\"a\">\nx\n</final_file_content>\n\n" +
			"IMPORTANT: For any future changes, mind this.\n\nNew problems: one", outcome{"Saved.\n\nNew problems: one", false, nil}},
	} {
		_, output := readCall(t, replied(use("a", c.tool, obj{})), sent(resultOf("a", c.content)))
		parsetest.Equal(t, c.content, outcome{output.Content, output.Failed, output.ExitCode}, c.want)
	}
}

func TestEdits(t *testing.T) {
	const (
		fragment = "@@\n-old\n+new\n"
		numbered = "@@ -4,1 +4,1 @@\n-old\n+new\n"
		rooBlock = "<<<<<<< SEARCH\n:start_line:9\n-------\nold\n=======\nnew\n>>>>>>> REPLACE"
	)
	pair := func(oldKey, newKey string) obj { return obj{oldKey: "old", newKey: "new"} }
	for name, c := range map[string]struct {
		tool  string
		input obj
		shown obj
		want  string
	}{
		"two blocks":        {"replace_in_file", obj{"diff": strings.Repeat("------- SEARCH\nold\n=======\nnew\n+++++++ REPLACE\n", 2)}, nil, fragment + fragment},
		"with a line":       {"apply_diff", obj{"diff": rooBlock}, nil, fragment},
		"a unified diff":    {"apply_diff", obj{"diff": "--- a\n+++ b\n" + numbered}, nil, numbered},
		"several files":     {"apply_diff", obj{"path": "", "args": "<file><path>a.go</path><diff><content><![CDATA[" + rooBlock + "]]></content></diff></file>"}, nil, fragment},
		"a patch":           {"apply_patch", obj{"patch": "*** Begin Patch\n*** Update File: a.go\n" + fragment + "*** End Patch"}, nil, fragment},
		"strings":           {"edit_file", pair("old_string", "new_string"), nil, fragment},
		"operations":        {"search_and_replace", obj{"operations": []obj{pair("search", "replace")}}, nil, fragment},
		"an insertion":      {"editor", obj{"new_text": "new", "insert_line": 2}, nil, "@@\n+new\n"},
		"the client's diff": {"write_to_file", obj{"content": "new"}, obj{"tool": "editedExistingFile", "path": "a.go", "diff": numbered}, numbered},
	} {
		if c.input["path"] == nil {
			c.input["path"] = "a.go"
		}
		call, _ := readCall(t, replied(use("a", c.tool, c.input)), sent(resultOf("a", "Saved.")), ask("tool", c.shown))
		parsetest.Equal(t, name, call.Edits, []parse.Edit{parse.EditFromDiff(project+"/a.go", c.want)})
	}
}

func TestPathsOnWindowsKeepTheFoldersSpelling(t *testing.T) {
	parsetest.Equal(t, "path", resolve("c:/dev/app", `src\a.go`), "c:/dev/app/src/a.go")
}
