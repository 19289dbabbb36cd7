package pi

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestTheLastEntryDecidesWhichTurnsWereAbandoned(t *testing.T) {
	branched := []obj{user("A"), reply("a"), user("B"), reply("b"), user("C").with("parentId", "e3"), reply("c")}
	for name, c := range map[string]struct {
		entries []obj
		want    []bool
	}{
		"a branch":          {branched, []bool{false, true, false}},
		"a return":          {append(branched[:6:6], user("D").with("parentId", "e5")), []bool{false, false, true, false}},
		"a return, no word": {append(branched[:6:6], obj{"type": "label", "parentId": "e5"}), []bool{false, false, true}},
		"a second root":     {[]obj{user("A"), reply("a"), user("B").with("parentId", nil)}, []bool{true, false}},
		"a broken line":     {[]obj{user("A"), nil, user("B")}, []bool{false, false}},
	} {
		var withdrawn []bool
		for _, turn := range readEntries(t, c.entries...).Turns {
			withdrawn = append(withdrawn, turn.Withdrawn)
		}
		parsetest.Equal(t, name, withdrawn, c.want)
	}
}

func TestAForkLeavesOutWhatItCopied(t *testing.T) {
	home, before, counted := t.TempDir(), timeOf(-60), obj{"input": 5, "output": 7}
	entries := []obj{user("Old").with("timestamp", before), reply("old", "usage", counted).with("timestamp", before), user("New"), reply("new", "usage", counted)}
	parsetest.Write(t, home, "2026-01-01T00-00-00-000Z_in-name.jsonl", lines(header.with("id", "in-header")))
	for want, fork := range map[string]obj{
		"origin":    header.with("parentSession", `C:\Users\dev\2026-01-01T00-00-00-000Z_origin.jsonl`),
		"bare-id":   header.with("parentSession", "bare-id"),
		"in-header": header.with("branchedFrom", "/gone/2026-01-01T00-00-00-000Z_in-name.jsonl"),
	} {
		s := readAt(t, home, stem+extension, append([]obj{fork}, entries...)...)
		parsetest.Equal(t, want, []any{s.ForkedFrom, s.Parent, *s.Usage.Output, parsetest.Story(s)}, []any{want, "", int64(7), []string{"user: New", "assistant: new"}})
	}
	parsetest.Equal(t, "turns of a session that is no fork", len(readEntries(t, entries...).Turns), 2)
}

func TestAnImportShowsOnlyWhatWasAddedToIt(t *testing.T) {
	entries := []obj{user("Old"), reply("old"), {"type": "custom", "customType": "foreign_session_import", "data": obj{"source": "claude", "sourceId": "abc"}}}
	s := readEntries(t, entries...)
	parsetest.Equal(t, "untouched", []any{s.ForkedFrom, s.Unlisted}, []any{"abc", true})
	s = readEntries(t, append(entries, user("New"))...)
	parsetest.Equal(t, "continued", []any{s.Unlisted, parsetest.Story(s)}, []any{false, []string{"user: New"}})
}

func TestTitlesAndResuming(t *testing.T) {
	s := readEntries(t, user("Hi"), obj{"type": "session_info", "name": "First"}, obj{"type": "session_info", "name": "Last"})
	parsetest.Equal(t, "Pi", []any{s.Agent, s.Title, s.Resume.Commands}, []any{"pi", "Last", [][]string{{"pi", "--session", "main"}}})
	for slot, want := range map[string]string{"In the slot": "In the slot", "": "In the header"} {
		s = readAt(t, t.TempDir(), "a.jsonl", obj{"type": "title", "title": slot}, header.with("title", "In the header", "additionalDirectories", []string{"/lib"}), user("Hi"))
		parsetest.Equal(t, "Oh My Pi", []any{s.Agent, s.Title, s.Folders, s.Resume.Commands}, []any{"omp", want, []string{"/lib"}, [][]string{{"omp", "--resume", "main"}}})
	}
}

func TestSubAgentsLinkBothWays(t *testing.T) {
	home := t.TempDir()
	child := func(name, id string) *parse.Session {
		return readAt(t, home, ompDir+stem+"/"+name, header.with("id", id, "parentSession", "/elsewhere/x.jsonl"),
			user("Complete assignment thoroughly:\n\nLook around", "attribution", "agent"))
	}
	scout, second, nested := child("Scout.jsonl", "scout"), child("Second.jsonl", "second"), child("Scout/Scout.Inner.jsonl", "inner")
	parsetest.Equal(t, "parents", []string{scout.Parent, second.Parent, nested.Parent, scout.ForkedFrom}, []string{"main", "main", "scout", ""})
	parsetest.Equal(t, "task", []any{scout.Title, scout.Turns[0].Items[0].Origin, scout.Resume}, []any{"Look around", parse.FromAgent, parse.Resume{}})

	parsetest.Write(t, home, ompDir+"Other.jsonl", lines(header.with("id", "other")))
	s := readAt(t, home, ompDir+stem+extension, header, user("Go"),
		use("1", "task", obj{}), result("1", "task", "", "details", obj{"results": []obj{{"id": "Scout", "usage": obj{"input": 9}}}}),
		use("2", "task", obj{}), result("2", "task", "", "details", obj{"progress": []obj{{"id": "Scout"}, {"id": "Second"}, {"id": "../Other"}}}))
	var children []string
	for _, item := range s.Turns[0].Items {
		if item.Child != "" {
			children = append(children, item.Name+" "+item.Child)
		}
	}
	parsetest.Equal(t, "children", []any{children, s.Usage.HasCounts()}, []any{[]string{"task scout", "sub-agent scout", "sub-agent second"}, false})
}

func TestPrompts(t *testing.T) {
	const skill = "<skill name=\"lint\" location=\"/s/SKILL.md\">\nRun the linter.\n</skill>"
	s := readEntries(t,
		user("<file name=\"/a.txt\">\none\n</file>\n<file name=\"/b.png\"></file>\nCompare these"),
		user(skill+"\n\nonly the tests"), user(skill), user("What does <file name=\"x\"></file>\nmean?"),
		obj{"type": "custom_message", "customType": "skill-prompt", "attribution": "user", "content": "Run it.", "details": obj{"name": "ship", "args": "now"}},
		user("Go on", "attribution", "agent"),
		message("bashExecution", "command", "false", "output", "no\n", "exitCode", 1),
		obj{"type": "custom_message", "customType": "hidden", "content": "Rules"},
		message("hookMessage", "customType", "job", "content", "<system-notice>\nDone\n</system-notice>", "display", true),
		message("user", "content", "See @c.go"), message("fileMention", "files", []obj{{"path": "c.go"}}))
	parsetest.Equal(t, "story", parsetest.Story(s), []string{
		"user: Compare these", "user: /skill:lint only the tests", "command: /skill:lint", "user: What does <file name=\"x\"></file>\nmean?",
		"user: /skill:ship now", "client: Go on", "command: !false\nno", "[job]: Done", "user: See @c.go",
	})
	prompts := parsetest.Items(s, parse.User)
	parsetest.Equal(t, "facts", []any{prompts[0].Paths, prompts[6].Failed, prompts[7].Paths}, []any{[]string{"/a.txt", "/b.png"}, true, []string{project + "/c.go"}})
}

func TestPictures(t *testing.T) {
	const hash = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	home := t.TempDir()
	parsetest.Write(t, home, ".omp/agent/blobs/"+hash, "\x89PNG\xff")
	parsetest.Write(t, home, ".omp/agent/auth.json", "secret")
	image := func(data string) obj { return obj{"type": "image", "mimeType": "image/png", "data": data} }
	prompt := readAt(t, home, ompDir+stem+extension, header,
		message("user", "content", []obj{image("QUJD"), image("blob:sha256:" + hash), image("blob:sha256:../auth.json")})).Turns[0].Items[0]
	parsetest.Equal(t, "prompt", []any{len(prompt.Images), prompt.Images[1].Data, prompt.Content}, []any{2, "iVBOR/8=", "[attachment: image/png]"})
}

func TestTokens(t *testing.T) {
	used := obj{"input": 1, "output": 10, "cacheRead": 100, "cacheWrite": 1000, "cacheWrite1h": 400}
	entries := []obj{
		{"type": "model_change", "model": "local/big"}, user("Hi"), {"type": "compaction", "summary": "So far", "usage": used},
		use("1", "look", obj{}, "usage", used), result("1", "look", "", "usage", used), {"type": "usage", "usage": used},
		message("assistant", "stopReason", "error", "errorMessage", "400", "usage", obj{"input": 0, "output": 0}),
	}
	s := readEntries(t, entries...)
	parsetest.Equal(t, "usage", *s.Usage, parse.Usage{Input: new(int64(4)), Output: new(int64(40)), Cached: new(int64(400)), CacheWrite: new(int64(4000)), CacheWriteHour: new(int64(1600))})
	parsetest.Equal(t, "the compaction's model", parsetest.Items(s, parse.TokenCount)[0].Model, "big")
	for _, uncounted := range []obj{{"type": "compaction"}, reply("Hal", "stopReason", "aborted", "usage", obj{"input": 0})} {
		parsetest.Equal(t, "bound", readEntries(t, append(entries, uncounted)...).Usage.LowerBound, parse.AllLow)
	}
}
