package opencode

import (
	"fmt"
	"path/filepath"
	"testing"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/parsetest"
)

const waitingInput = `{"command":"rm -r out","description":"Clean","workdir":"web"}`

var waiting1 = reply1(tool1("bash", `"status":"running","input":`+waitingInput)).with(noTokens)

func done1(name, input, output, metadata string) string {
	return tool1(name, `"status":"completed","input":{`+input+`},"output":`+lazyjson.Quote(output)+`,"metadata":{`+metadata+`}`)
}

// callOf reads one tool part, of either shape.
func callOf(t *testing.T, tool string) (call, output parse.Item) {
	t.Helper()
	session := read2(t, reply2(tool))
	if outputs := parsetest.Items(session, parse.ToolOutput); outputs != nil {
		output = outputs[0]
	}
	return parsetest.Items(session, parse.ToolCall)[0], output
}

func TestResults(t *testing.T) {
	for _, test := range []struct {
		tool, output string
		failed       bool
	}{
		{done1("bash", ``, "no\n", `"exit":1`), "no\n", true},
		{done1("bash", ``, "<content>\nyes\n</content>", `"exit":0`), "<content>\nyes\n</content>", false},
		{done1("bash", ``, "so far\n\n<bash_metadata>\nTimed out\n</bash_metadata>", `"exit":null`), "so far\n\nTimed out", false},
		{tool2("shell", `"status":"completed","content":[`+text1("no\n")+`,`+text1("Exited with code 3")+`],"metadata":{"exit":3}`), "no\n", true},
		{tool1("bash", `"status":"error","error":"Aborted","metadata":{"output":"so far\n"}`), "so far\nAborted", true},
		{tool2("read", `"status":"error","error":{"type":"tool.execution","message":"Not found"}`), "Not found", true},
		{done1("invalid", `"tool":"fly"`, "No such tool", ``), "No such tool", true},
		{done1("read", ``, "<path>/a</path>\n<type>file</type>\n<content>\n1: </content>\n</content>", ``), "1: </content>", false},
		{done1("read", ``, "<path>/a</path>\n<type>directory</type>\n<entries>\nb/\n</entries>", ``), "b/", false},
		{done1("read", ``, "<file>\n00001| a\n</file>", ``), "00001| a", false},
		{done1("task", ``, "task_id: ses_c (to resume)\n\n<task_result>\nFound\n</task_result>", ``), "Found", false},
		{done1("task", ``, "Found\n\n<task_metadata>\nsession_id: ses_c\n</task_metadata>", ``), "Found", false},
		{done1("subagent", ``, "<subagent sessionID=\"ses_c\">\nFound\n<b>\n</subagent>", ``), "Found\n<b>", false},
		{done1("edit", ``, "Edited.\n<diagnostics file=\"/a\">\nERROR x\n</diagnostics>", ``), "Edited.\nERROR x", false},
		{done1("todowrite", ``, `[{"content":"a"}]`, ``), "", false},
	} {
		call, output := callOf(t, test.tool)
		parsetest.Equal(t, test.tool, []any{output.Content, output.Failed, call.Failed}, []any{test.output, test.failed, test.failed})
	}
}

func TestFacts(t *testing.T) {
	for tool, want := range map[string]parse.Item{
		done1("bash", `"command":"ls"`, "", `"exit":0`):                           {Command: "ls", ExitCode: new(0)},
		done1("read", `"filePath":"src/a.go"`, "", ``):                            {Paths: []string{"/work/app/src/a.go"}},
		done1("read", `"path":"/etc/hosts"`, "", ``):                              {Paths: []string{"/etc/hosts"}},
		done1("grep", `"pattern":"TODO","include":"*.go"`, "", ``):                {Subject: "TODO in *.go"},
		done1("webfetch", `"format":"text","url":"https://example.com"`, "", ``):  {Subject: "https://example.com"},
		done1("task", `"description":"Look"`, "", `"sessionId":"ses_c"`):          {Subject: "Look", Child: "ses_c"},
		done1("subagent", `"description":"Look"`, "", `"sessionID":"ses_c"`):      {Subject: "Look", Child: "ses_c"},
		done1("question", `"questions":[{"question":"Tabs or spaces?"}]`, "", ``): {Subject: "Tabs or spaces?"},
		done1("todowrite", `"todos":[{"content":"a","status":"completed"},{"content":"b","status":"cancelled"},{"content":"c","status":"in_progress"}]`, "", ``): {
			Plan: []parse.Step{{Text: "a", Status: parse.StepCompleted}, {Text: "c", Status: parse.StepInProgress}},
		},
	} {
		c, _ := callOf(t, tool)
		parsetest.Equal(t, tool, parse.Item{Command: c.Command, ExitCode: c.ExitCode, Paths: c.Paths, Subject: c.Subject, Child: c.Child, Plan: c.Plan}, want)
	}
}

func TestPicturesInResults(t *testing.T) {
	for _, tool := range []string{
		tool1("read", `"status":"completed","attachments":[{"type":"file","mime":"image/png","url":"data:image/png;base64,AAAA"}]`),
		tool2("read", `"status":"completed","content":[{"type":"file","mime":"image/png","uri":"data:image/png;base64,AAAA"}]`),
	} {
		_, output := callOf(t, tool)
		parsetest.Equal(t, tool, output.Images, []parse.Image{{MediaType: "image/png", Data: "AAAA"}})
	}
}

func TestEdits(t *testing.T) {
	const (
		a, b        = "/work/app/a.go", "/work/app/b.go"
		replacement = `"filePath":"a.go","oldString":"x","newString":"y"`
		saved       = `"Index: a.go\n===\n--- a.go\n+++ a.go\n@@ -7 +7 @@\n-x\n+y\n\\ No newline at end of file\n"`
		patchText   = `"patchText":"*** Begin Patch\n*** Add File: new.go\n+n\n*** Update File: a.go\n*** Move to: b.go\n@@\n-x\n+y\n*** Delete File: old.go\n*** End Patch"`
	)
	edit := func(diff string, status parse.EditStatus) []parse.Edit {
		return []parse.Edit{{Path: a, Diff: diff, Added: 1, Removed: 1, Status: status}}
	}
	numbered, bare := "@@ -7 +7 @@\n-x\n+y\n", "@@\n-x\n+y\n"
	for tool, want := range map[string][]parse.Edit{
		done1("edit", replacement, "", `"diff":`+saved+`,"filediff":{"patch":`+saved+`}`):                edit(numbered, ""),
		done1("edit", replacement, "", `"files":[{"file":"app/a.go","patch":`+saved+`}]`):                edit(numbered, ""),
		done1("edit", replacement, "", `"diff":`+saved+`,"filediff":{"before":"\tx\n","after":"\ty\n"}`): edit("@@ -1 +1 @@\n-\tx\n+\ty\n", ""),
		done1("multiedit", `"filePath":"a.go","edits":[{"oldString":"x","newString":"y"}]`, "", ``):      edit(bare, ""),
		tool1("edit", `"status":"error","error":"No match","input":{`+replacement+`}`):                   edit(bare, parse.EditFailed),
		tool1("edit", `"status":"running","input":{`+replacement+`},"metadata":{"diff":`+saved+`}`):      edit(numbered, parse.EditWaiting),
		done1("write", `"path":"a.go","content":"y"`, "", `"exists":false`):                              {parse.NewFile(a, "y")},
		done1("write", `"filePath":"a.go","content":"y"`, "", `"exists":true`):                           {{Path: a, Diff: "@@\n+y\n", Added: 1}},
		done1("edit", `"filePath":"a.go","oldString":"","newString":"y"`, "", ``):                        {{Path: a, Op: parse.OpCreate, Diff: "@@ -0,0 +1 @@\n+y\n", Added: 1}},
		tool2("edit", `"status":"streaming","input":"{\"path\":\"a."`):                                   nil,
		done1("apply_patch", patchText, "", `"diff":`+saved+`,"files":[{"filePath":"`+a+`","patch":`+saved+`},{"file":"old.go","before":"o\n","after":""}]`): {
			parse.NewFile("/work/app/new.go", "n"),
			{Path: b, OldPath: a, Op: parse.OpRename, Diff: numbered, Added: 1, Removed: 1},
			{Path: "/work/app/old.go", Op: parse.OpDelete, Diff: "@@ -1 +0,0 @@\n-o\n", Removed: 1},
		},
	} {
		call, output := callOf(t, tool)
		parsetest.Equal(t, tool, call.Edits, want)
		parsetest.Equal(t, "edits of the output", output.Edits, nil)
	}
}

func TestADiffGetsBackTheIndentationThatTheClientTookOff(t *testing.T) {
	for name, c := range map[string]struct{ old, new, saved, want string }{
		"one line":         {"\t\tx", "\t\ty", " if a {\n-\tx\n+\ty\n \n }\n", " \tif a {\n-\t\tx\n+\t\ty\n \n \t}\n"},
		"begun mid-line":   {"a\n  b\n  c", "a\n  d\n  c", " a\n-b\n+d\n c\n", "   a\n-  b\n+  d\n   c\n"},
		"repeated lines":   {"\t\t}\n\t}", "\t\t}\n\t\tx\n\t}", " \t}\n+\tx\n }\n", " \t\t}\n+\t\tx\n \t}\n"},
		"nothing was lost": {"\t}\n}", "\t}\n\tx\n}", " \t}\n+\tx\n }\n", " \t}\n+\tx\n }\n"},
		"asked too deep":   {"\t\tx", "\t\ty", "-\tx\n+\ty\n", "-\tx\n+\ty\n"},
		"part of a line":   {"1", "2", "-x = 1\n+x = 2\n", "-x = 1\n+x = 2\n"},
	} {
		const header = "@@ -7 +7 @@\n"
		input := fmt.Sprintf(`"filePath":"a.go","oldString":%q,"newString":%q`, c.old, c.new)
		call, _ := callOf(t, done1("edit", input, "", fmt.Sprintf(`"diff":%q`, header+c.saved)))
		parsetest.Equal(t, name, call.Edits[0].Diff, header+c.want)
	}
}

func TestAReusedCallIDDoesNotSpreadAFailure(t *testing.T) {
	session := read1(t, reply1(done1("bash", ``, "", `"exit":0`)), reply1(done1("bash", ``, "", `"exit":1`)))
	var got []string
	for _, output := range parsetest.Items(session, parse.ToolOutput) {
		got = append(got, fmt.Sprint(output.CallID, " ", output.Failed))
	}
	parsetest.Equal(t, "outputs", got, []string{"c1 false", "c1~2 true"})
}

func TestWaitsAndWork(t *testing.T) {
	running := func(name, state string) said { return reply2(tool2(name, `"status":"running",`+state)).unfinished() }
	shell := running("shell", `"input":`+waitingInput)
	const goesOn = `"finish":"tool-calls"`
	for name, test := range map[string]struct {
		session *parse.Session
		waits   string
		working bool
	}{
		"a command":              {read1(t, user1("go"), waiting1.unfinished()), "rm -r out|/work/app/web|Clean|false", true},
		"bookkeeping after it":   {read2(t, shell, said{role: "system"}), "rm -r out|/work/app/web|Clean|false", true},
		"an edit":                {read2(t, running("write", `"input":{"path":"a"}`)), "|/work/app|write /work/app/a|false", true},
		"a question":             {read2(t, running("question", `"input":{"questions":[{"question":"Which?"}]}`)), "|/work/app|Which?|true", true},
		"a command that printed": {read2(t, running("shell", `"metadata":{"output":"1%"}`)), "", true},
		"a sub-agent at work":    {read2(t, running("subagent", `"metadata":{"sessionID":"ses_c"}`)), "", true},
		"unfinished arguments":   {read1(t, reply1(tool1("bash", `"status":"pending","input":{}`)).unfinished()), "", true},
		"a later prompt":         {read2(t, shell, user2("never mind")), "", true},
		"a later response":       {read2(t, shell, reply2(text1("Done"))), "", false},
		"the end of the turn":    {read2(t, shell, said{role: "idle"}), "", false},
		"between two requests":   {read1(t, reply1(done1("bash", ``, "", ``)).with(goesOn)), "", true},
		"a refusal":              {read1(t, reply1(tool1("bash", `"status":"error","error":"The user rejected permission to use this."`)).with(goesOn)), "", false},
	} {
		waits := ""
		for _, wait := range test.session.Pending {
			waits += fmt.Sprint(wait.Command, "|", wait.Cwd, "|", wait.Reason, "|", wait.Question)
			parsetest.Equal(t, name+" is certain", wait.Certain, false)
		}
		parsetest.Equal(t, name, []any{waits, test.session.Working}, []any{test.waits, test.working})
	}
}

func TestAShortenedOutputIsReadFromItsFile(t *testing.T) {
	const elsewhere = "/home/other/.local/share/opencode/"
	cut := func(metadata, output string) string {
		return `"status":"completed","input":{"command":"make"},"metadata":{` + metadata + `},"output":` + lazyjson.Quote(output)
	}
	shellNote := "end\n[showing lines 9-9 of 9; full output saved to " + elsewhere + "shell/p1/sh_1.out]"
	path := closedDatabase(t, schema1, session1("ses_a", user1("Go"), reply1(
		tool1("grep", cut(`"outputPath":"`+elsewhere+`tool-output/tool_1"`, "start")),
		tool1("bash", cut(`"outputPath":"C:\\data\\tool-output\\tool_2"`, "end\n\n<bash_metadata>\nUser aborted\n</bash_metadata>")),
		tool1("shell", cut("", shellNote)),
		tool1("shell", cut(`"truncated":true`, shellNote)),
		tool1("grep", cut(`"outputPath":"tool-output/tool_gone"`, "what is left")),
		tool1("grep", cut(`"outputPath":"tool-output/../tool_3"`, "not outside")),
		tool1("grep", cut(`"outputPath":"auth.json"`, "no other file")),
	)))
	for name, text := range map[string]string{
		"tool-output/tool_1": "all matches", "tool-output/tool_2": "the whole build", "shell/p1/sh_1.out": "nine lines", "tool_3": secret, "auth.json": secret,
	} {
		parsetest.Write(t, filepath.Dir(path), name, text)
	}
	parsetest.Equal(t, "outputs", parsetest.Contents(readKey(t, path, "ses_a"), parse.ToolOutput), []string{
		"all matches", "the whole build\nUser aborted", shellNote, "nine lines", "what is left", "not outside", "no other file",
	})
}

func TestTheReasonForARefusalIsANotice(t *testing.T) {
	const report = "The user rejected permission to use this specific tool call"
	refused := func(problem string) string { return `"status":"error","input":{"command":"rm x"},"error":` + problem }
	for _, session := range []*parse.Session{
		read1(t, user1("Go"), reply1(tool1("bash", refused(`"`+report+` with the following feedback: keep it"`))).with(`"finish":"tool-calls"`)),
		read2(t, user2("Go"), reply2(tool2("shell", refused(`{"type":"permission.rejected","message":"keep it"}`))).with(`"finish":"tool-calls"`)),
	} {
		parsetest.Equal(t, "story", parsetest.Story(session)[2:], []string{"tool_output: " + report + ".", "[feedback]: keep it"})
		parsetest.Equal(t, "the model goes on", session.Working, true)
	}
	blocked := read2(t, user2("Go"), reply2(tool2("shell", refused(`{"type":"permission.rejected","message":"Permission denied: shell"}`))))
	parsetest.Equal(t, "blocked by a rule", parsetest.Story(blocked)[2:], []string{"tool_output: Permission denied: shell"})
}
