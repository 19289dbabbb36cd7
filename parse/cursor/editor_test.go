package cursor_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/cursor"
	"turnlog/parse/parsetest"
)

func TestTheEditorsFixture(t *testing.T) {
	const id, subAgent = "4d1f7a52-93be-4c60-8a17-5e2c0b9d6f31", "b86e20c4-1a7d-4f95-a3c8-70d94e1f52ab"
	_, dumps := fixtures(t, "User/globalStorage/*.jsonl")
	e := newEditor(t, dumps...)
	s := readRows(t, e.Path, id)
	parsetest.Equal(t, "the session", []string{s.Title, s.Cwd, s.Branch, s.Resume.URL},
		[]string{"Firing ramp ends early", "/home/dev/code/kiln", "fix/ramp", "cursor://file/home/dev/code/kiln/"})
	parsetest.Equal(t, "usage", s.Usage, &parse.Usage{Input: new(int64(40300)), Output: new(int64(1100)), LowerBound: parse.AllLow})
	parsetest.Equal(t, "attached", s.Turns[0].Items[0].Paths, []string{"/home/dev/code/kiln/ramp.go"})
	parsetest.Equal(t, "who pressed Build", s.Turns[2].Items[0].Origin, parse.FromClient)
	parsetest.Equal(t, "the model", parsetest.Items(s, parse.Assistant)[0].Model, "claude-4.5-sonnet")

	calls := parsetest.Items(s, parse.ToolCall)
	parsetest.Equal(t, "the edit", []int{calls[3].Edits[0].Added, calls[3].Edits[0].Removed}, []int{1, 1})
	parsetest.Equal(t, "the child", calls[7].Child, subAgent)
	parsetest.Equal(t, "the answer", calls[8].Questions[0].Answers, []string{"Set per schedule"})
	parsetest.Equal(t, "the verdict", calls[9].Proposal.Verdict, parse.Approved)
	parsetest.Equal(t, "the list", calls[10].Plan, []parse.Step{
		{Text: "Add the Hold field", Status: parse.StepInProgress}, {Text: "Count it in the total", Status: parse.StepPending},
	})
	parsetest.Equal(t, "the wait", []any{len(s.Pending), s.Pending[0].Command, s.Pending[0].Certain}, []any{1, "rm -r tables", true})

	child := readRows(t, e.Path, subAgent)
	parsetest.Equal(t, "the sub-agent", []any{child.Parent, child.Turns[0].Items[0].Origin, child.Working}, []any{id, parse.FromAgent, false})
}

func TestEveryGenerationOfTheEditor(t *testing.T) {
	want := []string{"user: hello", "assistant: hi"}
	e := newEditor(t)
	e.put("composerData:inline", object{"conversation": []object{prompt("hello"), reply("hi")}})
	e.put("composerData:mapped", object{
		"fullConversationHeadersOnly": []object{{"bubbleId": "z"}, {"bubbleId": "a"}},
		"conversationMap":             object{"a": parsetest.With(reply("hi"), "bubbleId", "a"), "z": parsetest.With(prompt("hello"), "bubbleId", "z")},
	})
	e.put("composerData:long", object{"padding": strings.Repeat("x", 100_000), "conversation": []object{prompt("hello"), reply("hi")}})
	e.save("rich", object{}, object{"type": 1, "richText": `{"root":{"children":[{"type":"paragraph","children":[{"text":"hel"},{"text":"lo"}]}]}}`}, reply("hi"))
	e.save("blobs", object{}, prompt("hello"), reply("hi"))
	e.Exec(`UPDATE cursorDiskKV SET value = CAST(value AS BLOB) WHERE key LIKE '%:blobs%'`)
	e.save("draft", object{"text": "unsent"})
	e.put("composerData:emptied", object{"fullConversationHeadersOnly": []object{{"bubbleId": "gone"}}})
	e.Exec(`INSERT INTO cursorDiskKV VALUES ('composerData:null', NULL)`)
	keys := slices.Sorted(maps.Keys(parsetest.List(t, cursor.Format, e.Path)))
	parsetest.Equal(t, "chats", keys, []string{"blobs", "inline", "long", "mapped", "rich"})
	for _, key := range keys {
		parsetest.Equal(t, key, parsetest.Story(readRows(t, e.Path, key)), want)
	}

	path := e.addWorkspace("w", object{"folder": "file:///c%3A/shop"}, object{
		"composer.composerData": object{"allComposers": []object{{"composerId": "inline", "conversation": []object{prompt("hello"), reply("hi")}}, {"composerId": "rich"}}},
		"workbench.panel.aichat.view.aichat.chatdata": object{"tabs": []object{
			{"tabId": "tab", "bubbles": []object{{"type": "user", "text": "hello"}, {"type": "ai", "text": "hi"}, {"type": "user", "text": "unsent"}}},
			{"tabId": "unused", "bubbles": []object{{"type": "user"}}},
		}},
	})
	parsetest.Equal(t, "a workspace's chats", slices.Sorted(maps.Keys(parsetest.List(t, cursor.Format, path))), []string{"inline", "tab"})
	for _, key := range []string{"inline", "tab"} {
		s := readRows(t, path, key)
		parsetest.Equal(t, key, append(parsetest.Story(s), s.Cwd), append(want, `c:\shop`))
	}
	if old, moved := readRows(t, path, "inline").Copy, readRows(t, e.Path, "inline").Copy; old.Of != moved.Of || old.Rank >= moved.Rank {
		t.Errorf("the workspace's %v does not give way to the global %v", old, moved)
	}
}

func TestOnlyListedBubblesAreShownAndADamagedOneCostsItself(t *testing.T) {
	e := newEditor(t)
	e.save("chat", object{}, prompt("one"), reply("lost"), reply("never saved"), parsetest.With(prompt("a task ended"), "isSimulatedMsg", true),
		parsetest.With(reply("two"), "toolFormerData", object{"additionalData": object{"status": "error"}}),
		object{"type": 2, "errorDetails": object{"message": "out of credit"}}, object{"type": 9})
	e.put("bubbleId:chat:rewound", prompt("rewound"))
	e.Exec(`UPDATE cursorDiskKV SET value = '{"text":' WHERE key = 'bubbleId:chat:b1'; DELETE FROM cursorDiskKV WHERE key = 'bubbleId:chat:b2'`)
	s := readRows(t, e.Path, "chat")
	parsetest.Equal(t, "story", parsetest.Story(s), []string{"user: one", "[from Cursor]: a task ended", "assistant: two", "[error]: out of credit"})
	parsetest.Equal(t, "errors", s.Errors, []parse.Error{{Message: "the message b1 is not a JSON object"}})
	parsetest.Equal(t, "unknown", s.Unknown, map[string]int{"bubble of type 9": 1})

	e.Exec(`UPDATE cursorDiskKV SET value = '{"cut' WHERE key = 'composerData:chat'`)
	s = readRows(t, e.Path, "chat")
	parsetest.Equal(t, "without the list", []any{parsetest.Contents(s, parse.User), len(s.Errors)}, []any{[]string{"one", "rewound"}, 2})
}

func TestWhereAChatWorked(t *testing.T) {
	e := newEditor(t)
	for id, fields := range map[string]object{
		"listed": {}, "open": {}, "pane": {}, "item": {}, "nowhere": {},
		"remote":   {"workspaceIdentifier": object{"uri": object{"scheme": "vscode-remote", "authority": "wsl+ubuntu", "path": "/srv/app", "fsPath": `\srv\app`}}},
		"worktree": {"workspaceIdentifier": object{"uri": "file:///shop"}, "gitWorktree": object{"worktreePath": "/trees/abc", "branchName": "try"}},
		"multi":    {"workspaceIdentifier": object{"configPath": "file:///all/both.code-workspace"}, "trackedGitRepos": []object{{"repoPath": "/a"}, {"repoPath": "/b"}}},
		"child":    {"subagentInfo": object{"parentComposerId": "listed"}},
	} {
		e.save(id, fields, prompt("hello"))
	}
	e.save("bubble", object{}, parsetest.With(prompt("hello"), "workspaceUris", []string{"file:///from%20bubble"}))
	e.Exec(`INSERT INTO ItemTable VALUES ('composer.composerHeaders', ?)`,
		parsetest.JSON(object{"allComposers": []object{{"composerId": "item", "workspaceIdentifier": object{"uri": "file:///three"}}}}))
	before := parsetest.List(t, cursor.Format, e.Path)
	e.addWorkspace("w", object{"folder": "file:///shop"}, object{
		"composer.composerData":                  object{"allComposers": []object{{"composerId": "listed"}}, "selectedComposerIds": []string{"open"}},
		"workbench.panel.composerChatViewPane.x": object{"workbench.panel.aichat.view.pane": object{}},
	})
	if after := parsetest.List(t, cursor.Format, e.Path); after["listed"] == before["listed"] || after["nowhere"] != before["nowhere"] {
		t.Error("a chat is not read again exactly when its workspace comes to list it")
	}
	for id, want := range map[string]string{
		"listed": "/shop", "open": "/shop", "pane": "/shop", "child": "/shop", "item": "/three", "nowhere": "", "bubble": "/from bubble",
		"remote": "/srv/app", "worktree": "/trees/abc /shop try", "multi": "/all/both /a /b",
	} {
		s := readRows(t, e.Path, id)
		parsetest.Equal(t, id, parse.JoinPresent(" ", s.Cwd, s.Repository, s.Branch, strings.Join(s.Folders, " ")), want)
	}
}

func TestASubAgentOfVersion2IsFoundByItsCall(t *testing.T) {
	e := newEditor(t)
	e.save("other", object{}, prompt("hello"), call("task_v2", object{}, object{}, "toolCallId", "call_2"))
	e.save("parent", object{}, prompt("hello"), call("task_v2", object{}, object{}, "toolCallId", "call_1\nfc_1"))
	e.save("task-call_1\nfc_1", object{}, prompt("look"))
	child := readRows(t, e.Path, "task-call_1_0Afc_1")
	parsetest.Equal(t, "the parent", child.Parent, "parent")
	parsetest.Equal(t, "the child", parsetest.Items(readRows(t, e.Path, "parent"), parse.ToolCall)[0].Child, child.ID)
}

func TestNoKeyLeavesTheDatabase(t *testing.T) {
	const secret = "PLANTED"
	e := newEditor(t)
	e.Exec(`INSERT INTO ItemTable VALUES ('cursorAuth/accessToken', ?)`, secret)
	e.Exec(`INSERT INTO composerHeaders VALUES ('chat', '', 1, ?)`, parsetest.JSON(object{"futureToken": secret}))
	search := call("codebase_search", object{"query": "what is an EncryptionKey", "repositoryInfo": object{"repoOwner": secret}, "pathEncryptionKey": secret}, object{})
	e.save("chat", object{"blobEncryptionKey": secret, "futureToken": secret, "text": secret},
		parsetest.With(prompt("blobEncryptionKey"), "context", object{"list": []object{{"someEncryptionKey": secret}}}), search, reply("cut"))
	e.Exec(`UPDATE cursorDiskKV SET value = ? WHERE key = 'bubbleId:chat:b2'`, `{"aEncryptionKey":"`+secret)
	e.put("composerData:inline", object{"conversation": []object{prompt("go"), search}})
	for _, key := range []string{"chat", "inline"} {
		if dump := parsetest.Dump(t, cursor.Format, e.Path, key); strings.Contains(dump, secret) || !strings.Contains(dump, "what is an EncryptionKey") {
			t.Errorf("the dump is %s", dump)
		}
	}
	parsetest.Equal(t, "the prompt", parsetest.Contents(readRows(t, e.Path, "chat"), parse.User), []string{"blobEncryptionKey"})
}

func TestAListingChangesForTheChatThatDid(t *testing.T) {
	checkListing(t, newEditor(t), `UPDATE cursorDiskKV SET value = replace(value, 'same', 'longer') WHERE key = 'bubbleId:chat:b1'`)

	large := newEditor(t)
	large.Exec(`INSERT INTO cursorDiskKV VALUES ('agentKv:blob', zeroblob(65 << 20))`)
	checkListing(t, large, `INSERT INTO cursorDiskKV VALUES ('bubbleId:chat:b1', '{"text":"replaced"}')`)
}

func checkListing(t *testing.T, e editor, changeOfAnOldBubble string) {
	many := slices.Repeat([]object{reply("same")}, 30)
	e.save("still", object{}, prompt("hello"))
	e.save("chat", object{"name": "aaa"}, many...)
	for _, change := range []string{
		`UPDATE cursorDiskKV SET value = replace(value, 'aaa', 'bbb')`,
		`UPDATE cursorDiskKV SET value = replace(value, 'same', 'SAME') WHERE key = 'bubbleId:chat:b25'`,
		changeOfAnOldBubble,
		`DELETE FROM cursorDiskKV WHERE key = 'bubbleId:chat:b3'`,
		`INSERT INTO composerHeaders VALUES ('chat', '', 1, '{"hasBlockingPendingActions":true}')`,
	} {
		before := parsetest.List(t, cursor.Format, e.Path)
		e.Exec(change)
		after := parsetest.List(t, cursor.Format, e.Path)
		recent, err := cursor.Format.Database.ListRecent(e.Path)
		if after["chat"] == before["chat"] || after["still"] != before["still"] || err != nil || !slices.Contains(recent, after["chat"]) {
			t.Errorf("%s: %v became %v, and the recent are %v (%v)", change, before, after, recent, err)
		}
	}
	before := parsetest.List(t, cursor.Format, e.Path)
	e.Exec(`INSERT INTO ItemTable VALUES ('click', 1); UPDATE composerHeaders SET value = '{"hasBlockingPendingActions":true,"hasUnreadMessages":true}'`)
	parsetest.Equal(t, "after a click", parsetest.List(t, cursor.Format, e.Path), before)
}

func TestWaits(t *testing.T) {
	card := call("run_terminal_command_v2", object{"command": "rm x", "cwd": "sub"}, nil, "status", "loading", "additionalData", object{"status": "pending"})
	question := call("ask_question", object{"questions": []object{{"prompt": "Which?"}}}, nil, "additionalData", object{"status": "pending"})
	for name, c := range map[string]struct {
		header  object
		bubbles []object
		want    []parse.Pending
	}{
		"approval":   {object{"hasBlockingPendingActions": true}, []object{card}, []parse.Pending{{Command: "rm x", Cwd: "/work/sub", Certain: true}}},
		"stale card": {object{}, []object{card}, []parse.Pending{{Command: "rm x", Cwd: "/work/sub"}}},
		"moved on":   {object{"hasBlockingPendingActions": true}, []object{card, prompt("never mind")}, nil},
		"question":   {object{"hasBlockingPendingActions": true}, []object{question}, []parse.Pending{{Cwd: "/work", Reason: "Which?", Question: true, Certain: true}}},
		"plan":       {object{"hasPendingPlan": true}, []object{call("create_plan", object{"name": "Tidy"}, object{})}, []parse.Pending{{Cwd: "/work", Reason: "Tidy", Certain: true}}},
	} {
		e := newEditor(t)
		e.Exec(`INSERT INTO composerHeaders VALUES ('chat', '', 1, ?)`, parsetest.JSON(parsetest.With(c.header, "workspaceIdentifier", object{"uri": "file:///work"})))
		e.save("chat", object{}, append([]object{prompt("go")}, c.bubbles...)...)
		var got []parse.Pending
		for _, p := range readRows(t, e.Path, "chat").Pending {
			got = append(got, parse.Pending{Command: p.Command, Cwd: p.Cwd, Reason: p.Reason, Question: p.Question, Certain: p.Certain})
		}
		parsetest.Equal(t, name, got, c.want)
	}
}

func TestAPastedPictureIsReadOnlyFromCursorsOwnFolder(t *testing.T) {
	e := newEditor(t)
	parsetest.Write(t, e.user, "workspaceStorage/w/images/shot.png", "picture")
	outside := parsetest.Write(t, e.user, "images/private.png", "private")
	others := []string{outside, "/x/workspaceStorage/../images/private.png", "/x/workspaceStorage/w/images/deleted.png"}
	images := []object{{"path": `C:\Users\dev\Cursor\User\workspaceStorage\w\images\shot.png`}}
	for _, path := range others {
		images = append(images, object{"path": path})
	}
	e.save("chat", object{}, parsetest.With(prompt(""), "context", object{"selectedImages": images}))
	item := readRows(t, e.Path, "chat").Turns[0].Items[0]
	parsetest.Equal(t, "images", item.Images, []parse.Image{{MediaType: "image/png", Data: "cGljdHVyZQ=="}})
	parsetest.Equal(t, "paths", item.Paths, others)
}

func TestOnlyCursorsDatabasesAreClaimed(t *testing.T) {
	for path, want := range map[string]bool{
		"Cursor/User/globalStorage/state.vscdb": true, "copy/User/workspaceStorage/w/state.vscdb": true,
		"Code/User/globalStorage/state.vscdb": false, "Windsurf/User/workspaceStorage/w/state.vscdb": false,
		".cursor/chats/5e/" + someID + "/store.db": true, "shop/data/store.db": false,
	} {
		parsetest.Equal(t, path, cursor.Format.Database.Claims(filepath.FromSlash("/home/"+path)), want)
	}
}
