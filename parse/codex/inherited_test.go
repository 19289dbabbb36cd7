package codex

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

var (
	parentID   = idAt(-3 * 24 * 60 * 60)
	parentHead = head(fields{"id": parentID, "timestamp": noon.AddDate(0, 0, -3)})
	forkHead   = head(fields{"forked_from_id": parentID})
	spawned    = fields{
		"forked_from_id": parentID, "session_id": "root",
		"source": fields{"subagent": fields{"thread_spawn": fields{"parent_thread_id": parentID, "agent_nickname": "Ada"}}},
	}
)

func TestForkWithTurnIDs(t *testing.T) {
	copied := []string{starts(idAt(-50)), uses("m"), asks("theirs"), says("old"), counts(5, 5), completes(idAt(-50))}
	own := []string{starts(idAt(1)), counts(5, 5), asks("mine"), says("new"), counts(2, 7)}
	for name, top := range map[string][]string{
		"legacy":          {forkHead, parentHead},
		"migrated":        {forkHead},
		"unannounced":     {head(), parentHead},
		"a broken header": {forkHead[:40], parentHead},
	} {
		t.Run(name, func(t *testing.T) {
			session := readFile(t, slices.Concat(top, copied, own)...)
			wantStory(t, session, "user: mine", "assistant: new")
			parsetest.Equal(t, "tokens", outputCounts(session), []int64{2})
			parsetest.Equal(t, "ids", []string{session.ID, session.ForkedFrom, session.Parent}, []string{threadID, parentID, ""})
			parsetest.Equal(t, "model", parsetest.Items(session, parse.Assistant)[0].Model, "m")
		})
	}
	wantStory(t, readFile(t, slices.Concat([]string{forkHead, parentHead}, copied)...))
}

func TestForkWithoutTurnIDs(t *testing.T) {
	shared := []string{parentHead, message("user", "theirs"), asks("theirs"), uses("m"), says("old"), counts(5, 5)}
	later := []string{asks("continue"), counts(5, 5), says("parent goes on")}
	own := []string{asks("continue"), uses("m"), counts(5, 5), says("new"), counts(2, 7), starts(idAt(900)), asks("resumed")}
	// The day folder is local, so it can be the one before.
	for _, folder := range []string{"sessions/2026/03/07", "sessions/2026/03/06", archiveDir, today} {
		home := t.TempDir()
		parentPath := writeRollout(t, home, folder, parentID, slices.Concat(shared, later)...)
		src := &parse.Source{Path: writeRollout(t, home, today, threadID, slices.Concat([]string{forkHead}, shared, own)...)}
		session, err := parse.Read(Format, src)
		if err != nil {
			t.Fatal(err)
		}
		wantStory(t, session, "user: continue", "assistant: new", "user: resumed")
		parsetest.Equal(t, "tokens", outputCounts(session), []int64{2})
		parsetest.Equal(t, "depends on", parsetest.Paths(src.Sidecars()), []string{parentPath})
	}

	orphan := readFile(t, slices.Concat([]string{forkHead}, shared, own)...)
	parsetest.Equal(t, "prompts without the parent", parsetest.Contents(orphan, parse.User), []string{"theirs", "continue", "resumed"})
}

func TestForkWithTurnIDsThatTellNoTime(t *testing.T) {
	home := t.TempDir()
	shared := []string{parentHead, starts("one"), asks("same"), completes("one")}
	writeRollout(t, home, today, parentID, slices.Concat(shared, []string{starts("two"), asks("same")})...)
	path := writeRollout(t, home, today, threadID, slices.Concat([]string{forkHead}, shared, []string{starts("three"), asks("same"), says("new")})...)
	wantStory(t, parsetest.Read(t, Format, path), "user: same", "assistant: new")
}

func TestKeptForkFindsItsKeptParent(t *testing.T) {
	home := t.TempDir()
	pathOf := func(folder, id string) string { return filepath.Join(home, folder, rolloutPrefix+id+".jsonl") }
	shared := strings.Join([]string{parentHead, asks("theirs"), says("old"), ""}, "\n")
	path := pathOf(today, threadID)
	kept := parsetest.Memory{pathOf(archiveDir, parentID): shared, path: forkHead + "\n" + shared + asks("mine")}
	session, err := parse.Read(Format, &parse.Source{Path: path, From: kept})
	if err != nil {
		t.Fatal(err)
	}
	wantStory(t, session, "user: mine")
}

func numbered(lines ...string) []string {
	for i, text := range lines {
		lines[i] = fmt.Sprintf(`{"ordinal":%d,%s`, i, strings.TrimPrefix(text, "{"))
	}
	return lines
}

func TestPaginatedSubAgent(t *testing.T) {
	task := resp("agent_message", fields{"author": "/root", "recipient": "/root/audit", "content": []fields{
		{"text": "Message Type: NEW_TASK\nTask name: /root/audit\nSender: /root\nPayload:\n"}, {"encrypted_content": "gAAAAAxyz"},
	}})
	for name, test := range map[string]struct {
		start         int
		copiedID, own string
	}{
		"by ordinal": {4, "one", "two"},
		"migrated":   {99, idAt(-5), idAt(1)},
	} {
		t.Run(name, func(t *testing.T) {
			session := readFile(t, numbered(head(spawned, fields{startOrdinalKey: test.start}),
				starts(test.copiedID), calls("c", "spawn_agent", nil), ev("turn_aborted"), starts(test.own), task, says("Found it"))...)
			wantStory(t, session, "user by agent: A task for /root/audit from /root. Codex saved its text encrypted.", "assistant: Found it")
			parsetest.Equal(t, "facts", []string{session.ID, session.Parent, session.ForkedFrom, session.Title}, []string{threadID, parentID, "", "Ada"})
		})
	}
}

func TestLegacySubAgentAndReviewer(t *testing.T) {
	for _, top := range []fields{spawned, {"source": fields{"subagent": "review"}, "parent_thread_id": parentID}} {
		session := readFile(t, head(top), starts(idAt(1)), asks("Check it"))
		wantStory(t, session, "user by agent: Check it")
		parsetest.Equal(t, "facts", []string{session.Parent, session.Title}, []string{parentID, "Check it"})
	}
}

func TestParentOfSubAgents(t *testing.T) {
	session := readBody(t,
		calls("a", "spawn_agent", fields{"message": "Lint"}), returns("a", `{"agent_id":"first","nickname":"Ada"}`),
		calls("b", "spawn_agent", fields{"task_name": "audit", "message": "gAAAAAxyz"}),
		done("t", "SubAgentActivity", fields{"id": "b", "kind": "started", "agent_thread_id": "second"}),
		calls("c", "wait_agent", nil), returns("c", `{"status":{"first":{"errored":"No network"}},"timed_out":false}`),
		message("user", `<subagent_notification>{"agent_path":"x","status":{"completed":"Clean"}}</subagent_notification>`),
		resp("agent_message", fields{"author": "/root/audit", "content": textParts("Message Type: FINAL_ANSWER\nPayload:\nRisky")}))
	wantStory(t, session, "spawn_agent: Lint", "tool_output: Started Ada.", "spawn_agent: audit", "wait_agent:", "tool_output: errored: No network",
		"Sub-agent finished: Clean", "Message from /root/audit: Risky")
	spawns := parsetest.Items(session, parse.ToolCall)
	parsetest.Equal(t, "children", []string{spawns[0].Child, spawns[1].Child}, []string{"first", "second"})
}

func TestRevertAndPaginatedFork(t *testing.T) {
	earlier, latest := idAt(10), idAt(20)
	base := func(id string) fields { return fields{"history_base": fields{"thread_id": id}} }
	for name, test := range map[string]struct {
		name, header, id, forkedFrom string
	}{
		"revert":            {threadID + "_" + latest, head(base(threadID)), latest, threadID},
		"second revert":     {threadID + "_" + latest, head(base(earlier)), latest, earlier},
		"nothing kept":      {threadID + "_" + latest, head(), latest, threadID},
		"revert in a fork":  {threadID + "_" + latest, head(base(threadID), fields{"forked_from_id": parentID}), latest, threadID},
		"fork by reference": {threadID, head(base(parentID), fields{"forked_from_id": parentID}), threadID, parentID},
	} {
		session := parsetest.Read(t, Format, writeRollout(t, t.TempDir(), today, test.name, test.header, asks("mine")))
		parsetest.Equal(t, name, []any{session.ID, session.ForkedFrom, session.Resume.Commands, story(session)},
			[]any{test.id, test.forkedFrom, [][]string{{"codex", "resume", threadID}}, []string{"user: mine"}})
	}
}
