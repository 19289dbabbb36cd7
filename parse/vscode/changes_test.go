package vscode

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/parsetest"
)

const edited = "The following files were successfully edited:"

func fileURI(path string) string { return `{"scheme":"file","path":` + lazyjson.Quote(path) + `}` }

func batch(line, column, endLine, endColumn int, text string) string {
	return fmt.Sprintf(`[{"range":{"startLineNumber":%d,"startColumn":%d,"endLineNumber":%d,"endColumn":%d},"text":%s}]`, line, column, endLine, endColumn, lazyjson.Quote(text))
}

func editGroup(path string, batches ...string) string {
	return `{"kind":"textEditGroup","uri":` + fileURI(path) + `,"edits":[` + strings.Join(batches, ",") + `,[]]}`
}

func replaces(id string) string { return calls("copilot_replaceString", id, approved) }

func replacing(id, path, before, after, result string) round {
	return round{id, "replace_string_in_file", fmt.Sprintf(`{"filePath":%q,"oldString":%q,"newString":%q}`, path, before, after), result}
}

// allEdits describes each edit of a session: whose it is, its facts, and its diff on one line.
func allEdits(session *parse.Session) []string {
	var all []string
	for _, turn := range session.Turns {
		for _, item := range turn.Items {
			for _, e := range item.Edits {
				all = append(all, parse.JoinPresent(" ",
					cmp.Or(item.CallID, item.Content)+":", string(e.Status), string(e.Op), e.OldPath, e.Path,
					fmt.Sprintf("+%d-%d", e.Added, e.Removed), strings.ReplaceAll(e.Diff, "\n", "|"),
				))
			}
		}
	}
	return all
}

func TestEditsInTheChat(t *testing.T) {
	group := editGroup("/a", batch(2, 1, 2, 4, "new"))
	const patch = "*** Begin Patch\n*** Update File: /a\n@@ func f\nkeep\n-old\n+new\n*** Add File: /b\n+hi\n" +
		"*** Delete File: /c\n*** Update File: /d\n*** Move to: /e\n*** End Patch"
	deletes := func(path string) string {
		return `{"kind":"workspaceEdit","edits":[{"oldResource":` + fileURI(path) + `}]}`
	}
	for name, c := range map[string]struct {
		request string
		want    []string
	}{
		"arguments and group are one edit": {
			ask("go", rounds(replacing("r", "/a", "old", "new", edited)), replaces("r"), group), []string{"r: /a +1-1 @@|-old|+new|"},
		},
		"a group before the arguments are saved": {ask("go", running, replaces("r"), group), []string{"r: /a +1-1 @@|+new|"}},
		"a group without a call":                 {ask("go", complete, group), []string{"Edited /a: /a +1-1 @@|+new|"}},
		"a failure and its retry": {
			ask("go", rounds(replacing("r", "/a", "odd", "new", "String replacement failed: no match"), replacing("s", "/a", "old", "new", edited)),
				replaces("r"), replaces("s"), group),
			[]string{"r: failed /a +1-1 @@|-odd|+new|", "s: /a +1-1 @@|-old|+new|"},
		},
		"calls in parallel": {
			ask("go", rounds(replacing("r", "/x/a", "1", "2", edited), replacing("s", "/a", "3", "4", edited)),
				replaces("r"), replaces("s"), group, editGroup("/x/a", batch(1, 1, 1, 2, "2"))),
			[]string{"r: /x/a +1-1 @@|-1|+2|", "s: /a +1-1 @@|-3|+4|"},
		},
		"a path spelled two ways": {
			ask("go", rounds(replacing("r", "C:/Src/a", "old", "new", edited)), replaces("r"), editGroup("/c:/src/a", batch(1, 1, 1, 4, "new"))),
			[]string{`r: c:\src\a +1-1 @@|-old|+new|`},
		},
		"several replacements, one file missed": {
			ask("go", rounds(round{"m", "multi_replace_string_in_file", `{"replacements":[{"filePath":"/a","oldString":"1","newString":"2"},
				{"filePath":"/b","oldString":"3","newString":"4"},{"filePath":"/a","oldString":"5","newString":"6"}]}`, edited}),
				calls("copilot_multiReplaceString", "m", approved), group, group),
			[]string{"m: /a +2-2 @@|-1|+2|@@|-5|+6|", "m: failed /b +1-1 @@|-3|+4|"},
		},
		"a patch": {
			ask("go", rounds(round{"p", "apply_patch", `{"input":` + lazyjson.Quote(patch) + `}`, edited}),
				calls("copilot_applyPatch", "p", approved), group, editGroup("/b", batch(1, 1, 1, 1, "hi")), deletes("/c"), deletes("/d")),
			[]string{"p: /a +1-1 @@| keep|-old|+new|", "p: create /b +1-0 @@|+hi|", "p: delete /c +0-0", "p: rename /d /e +0-0"},
		},
		"a streamed file": {
			ask("go", running, calls("copilot_createFile", "c", approved),
				editGroup("/n", batch(1, 1, 1, 1, "one"), batch(2, 1, 2, 1, "\n"), batch(3, 1, 3, 1, "\ntwo"))),
			[]string{"c: create /n +3-0 @@|+one|+|+two|"},
		},
		"a wrapper and its inner call": {
			ask("go", rounds(round{"i", "insert_edit_into_file", `{"filePath":"/a","code":"// ...existing code..."}`, edited}),
				calls("copilot_insertEdit", "i", approved), calls(innerEditTool, "inner", approved),
				editGroup("/a", batch(1, 1, 1, 2, "one"), batch(2, 1, 2, 2, "two"), batch(9, 1, 9, 1, "nine\n"))),
			[]string{"i: /a +3-2 @@|+one|+two|@@|+nine|"},
		},
		"waiting": {
			ask("go", needsInput, calls("copilot_replaceString", "r", `"invocationMessage":{"value":"Editing [](file:///a)"}`)),
			[]string{"r: waiting /a +0-0"},
		},
		"denied": {
			ask("go", rounds(replacing("r", "/a", "old", "new", "")), calls("copilot_replaceString", "r", `"isConfirmed":{"type":0}`)),
			[]string{"r: failed /a +1-1 @@|-old|+new|"},
		},
		"an undone request": {ask("go", `"shouldBeRemovedOnSend":{}`, replaces("r"), group), []string{"r: undone /a +1-1 @@|+new|"}},
		"undone back to a stop": {
			ask("go", `"shouldBeRemovedOnSend":{"afterUndoStop":"u"}`, replaces("r"), group, replaces("s"), `{"kind":"undoStop","id":"u"}`, group),
			[]string{"r: /a +1-1 @@|+new|", "s: undone /a +1-1 @@|+new|"},
		},
		"other parts": {
			ask("go", complete, `{"kind":"workspaceEdit","edits":[{"oldResource":`+fileURI("/a")+`,"newResource":`+fileURI("/b")+`}]}`,
				`{"kind":"externalEdit","editKind":"create","uri":`+fileURI("/c")+`,"diff":{"added":4,"removed":0}}`,
				`{"kind":"notebookEditGroup","uri":`+fileURI("/n.ipynb")+`,"edits":[[{"cells":[{"source":"print(1)"}]}]]}`),
			[]string{"Renamed /a to /b: rename /a /b +0-0", "Created /c: create /c +4-0", "Edited /n.ipynb: /n.ipynb +1-0 @@|+print(1)|"},
		},
	} {
		t.Run(name, func(t *testing.T) { parsetest.Equal(t, "edits", allEdits(readRequests(t, c.request)), c.want) })
	}
}

func TestEditsInTheTimeline(t *testing.T) {
	first, second := batch(1, 4, 1, 7, "new"), batch(2, 1, 2, 4, "TWO")
	baseline := func(request, text string) string {
		return fmt.Sprintf(`["file:///a::%s",{"content":%s}]`, request, lazyjson.Quote(text))
	}
	step := func(request string, epoch int, fields string) string {
		return fmt.Sprintf(`{"requestId":%q,"epoch":%d,"uri":%s,%s}`, request, epoch, fileURI("/a"), fields)
	}
	typing := func(request string, epoch int, batch string) string {
		return step(request, epoch, `"type":"textEdit","edits":`+batch)
	}
	timeline := func(now int, baselines string, steps ...string) string {
		return fmt.Sprintf(`"timeline":{"currentEpoch":%d,"fileBaselines":[%s],"operations":[%s]}`, now, baselines, strings.Join(steps, ","))
	}
	entry := func(request string, state int, original, current string) string {
		return fmt.Sprintf(`"recentSnapshot":{"entries":[{"resource":"file:///a","state":%d,"originalHash":%q,"currentHash":%q,"telemetryInfo":{"requestId":%q}}]}`,
			state, original, current, request)
	}
	const (
		before, between = "😀 old\r\ntwo\r\n", "😀 new\ntwo\n"
		firstDiff       = "/a +1-1 @@ -1,2 +1,2 @@|-😀 old|+😀 new| two|"
		secondDiff      = "/a +1-1 @@ -1,2 +1,2 @@| 😀 new|-two|+TWO|"
	)
	once := []string{ask("one", complete, replaces("r"), editGroup("/a", first))}
	twice := []string{ask("one", complete, replaces("r"), editGroup("/a", first), replaces("s"), editGroup("/a", second))}
	again := append(once[:1:1], ask("two", complete, replaces("s"), editGroup("/a", second)))
	inOne := func(now int) string {
		return timeline(now, baseline("one", before), typing("one", 1, first), typing("one", 2, "[]"), typing("one", 3, second))
	}
	inTwo := timeline(9, baseline("one", before)+","+baseline("two", between), typing("one", 1, first), typing("two", 2, second))

	for name, c := range map[string]struct {
		requests []string
		state    string
		want     []string
	}{
		"each call gets its share": {twice, inOne(9), []string{"r: " + firstDiff, "s: " + secondDiff}},
		"stepped back":             {twice, inOne(3), []string{"r: " + firstDiff, "s: undone " + secondDiff}},
		"kept":                     {again, inTwo + "," + entry("two", 1, "bbbbbbb", "bbbbbbb"), []string{"r: " + firstDiff, "s: " + secondDiff}},
		"the last one rejected":    {again, inTwo + "," + entry("two", 2, "bbbbbbb", "bbbbbbb"), []string{"r: " + firstDiff, "s: undone " + secondDiff}},
		"both rejected":            {again, inTwo + "," + entry("two", 2, "aaaaaaa", "aaaaaaa"), []string{"r: undone " + firstDiff, "s: undone " + secondDiff}},
		"steps that do not add up": {twice, timeline(9, baseline("one", before), typing("one", 1, first)), []string{"r: /a +1-1 @@|+new|", "s: /a +1-1 @@|+TWO|"}},
		"a stale baseline": {
			[]string{ask("one", rounds(replacing("r", "/a", "old", "new", edited)), replaces("r"), editGroup("/a", first))},
			timeline(9, baseline("one", "// header\n"+before), typing("one", 1, first)), []string{"r: /a +1-1 @@|-old|+new|"},
		},
		"known to the timeline alone": {
			[]string{ask("one", complete), ask("two", complete)},
			timeline(9, "", step("one", 1, `"type":"create","initialContent":""`), typing("one", 2, batch(1, 1, 1, 1, "hi")), typing("one", 3, batch(2, 1, 2, 1, "\n")),
				step("two", 4, `"type":"delete","finalContent":"hi\n"`)),
			[]string{"Created /a: create /a +1-0 @@ -0,0 +1 @@|+hi|", "Deleted /a: delete /a +0-1 @@ -1 +0,0 @@|-hi|"},
		},
		"hashes alone":              {once, entry("one", 0, "aaaaaaa", "bbbbbbb"), []string{"r: " + firstDiff}},
		"hashes of a kept file":     {once, `"initialFileContents":[["file:///a","aaaaaaa"]],` + entry("one", 1, "bbbbbbb", "bbbbbbb"), []string{"r: " + firstDiff}},
		"hashes spanning two edits": {again, entry("two", 0, "aaaaaaa", "bbbbbbb"), []string{"r: /a +1-1 @@|+new|", "s: /a +1-1 @@|+TWO|"}},
		"a path for a hash":         {once, entry("one", 0, "aaaaaaa", "../spy1"), []string{"r: /a +1-1 @@|+new|"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file, text := range map[string]string{"state.json": object(c.state), "contents/aaaaaaa": before, "contents/bbbbbbb": between, "spy1": "secret"} {
				parsetest.Write(t, dir, workspace+"chatEditingSessions/chat/"+file, text)
			}
			session := readFile(t, dir, chatFile, base(c.requests...))
			parsetest.Equal(t, "errors", session.Errors, nil)
			parsetest.Equal(t, "edits", allEdits(session), c.want)
		})
	}
}

func TestBrokenTimelineIsReportedAndCostsNoEdit(t *testing.T) {
	dir := t.TempDir()
	parsetest.Write(t, dir, workspace+"chatEditingSessions/chat/state.json", `{"timeline":`)
	session := readFile(t, dir, chatFile, base(ask("go", complete, replaces("r"), editGroup("/a", batch(1, 1, 1, 1, "x")))))
	parsetest.Equal(t, "edits", allEdits(session), []string{"r: /a +1-0 @@|+x|"})
	if len(session.Errors) != 1 || !strings.Contains(session.Errors[0].Message, "state.json") {
		t.Errorf("errors: %v", session.Errors)
	}
}

func TestBatchRangesReferToTheTextBefore(t *testing.T) {
	together := func(batches ...string) *node {
		return parseNode(strings.ReplaceAll(strings.Join(batches, ""), "][", ","))
	}
	for want, edits := range map[string]*node{
		"1\n1b\n2\nc!?": together(batch(9, 1, 9, 1, "!"), batch(1, 1, 1, 2, "1\n1b"), batch(2, 1, 2, 99, "2"), batch(9, 1, 9, 1, "?")),
		"xy":            together(batch(1, 1, 3, 2, "x"), batch(2, 1, 3, 2, "y")),
	} {
		parsetest.Equal(t, "text", documentOf("a\nb\nc").apply(edits).String(), want)
	}
}
