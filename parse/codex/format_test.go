package codex

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func fixtures(t testing.TB) []string {
	paths, err := filepath.Glob("../../testdata/codex/sessions/*/*/*/*.jsonl")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures (%v)", err)
	}
	return paths
}

func TestFixtures(t *testing.T) {
	var titles []string
	edits := 0
	for _, path := range fixtures(t) {
		session := parsetest.Read(t, Format, path)
		if len(session.Unknown)+len(session.Pending) > 0 || session.Working {
			t.Errorf("%s: unknown %v, pending %v, working %v", path, session.Unknown, session.Pending, session.Working)
		}
		titles, edits = append(titles, parse.Excerpt(session.Title, 12)), edits+len(allEdits(session))
	}
	parsetest.Equal(t, "titles", titles, []string{"Markdown in…", "Find every p…", "Missing tide…", "銀行のCSVを取り込むと…"})
	parsetest.Equal(t, "edits", edits, 5)
}

func FuzzRead(f *testing.F) {
	f.Add(true, []byte(document))
	f.Add(false, []byte(strings.Join(bareLines, "\n")))
	f.Add(false, []byte(strings.Join([]string{head(fields{"forked_from_id": idAt(-9)}), head(), asks("a"), starts(idAt(1)),
		custom("c", "exec", `tools.apply_patch('*** Begin Patch\n*** Add File: a\n+\u00e9')`), calls("d", "shell", fields{"command": heredoc})}, "\n")))
	parsetest.Fuzz(f, Format, fixtures(f)...)
}

func BenchmarkRead(b *testing.B) {
	lines := []string{head()}
	output := exits(0, strings.Repeat("\tif err := check(\"name\"); err != nil { // a line of source\n", 150))
	for i := range 1000 {
		turn := idAt(i)
		lines = append(lines, starts(turn), uses("gpt-5.2-codex"), message("user", "Go on."), asks("Go on."),
			resp("reasoning", fields{"encrypted_content": strings.Repeat("A", 2000)}),
			calls(turn, "exec_command", fields{"cmd": "cat main.go"}), ran(turn, turn, "cat main.go", 0, output), returns(turn, output),
			counts(10, 10*i), says("Done."), message("assistant", "Done."), completes(turn))
	}
	path := writeRollout(b, b.TempDir(), today, threadID, lines...)
	b.SetBytes(int64(len(strings.Join(lines, "\n"))))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := parse.Read(Format, &parse.Source{Path: path}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestRoots(t *testing.T) {
	for _, set := range []string{"", "/elsewhere"} {
		home, why := filepath.Join("/home/a", ".codex"), "the default"
		if set != "" {
			home, why = set, "set by CODEX_HOME"
		}
		shared := []string{filepath.Join(home, "session_index.jsonl"), filepath.Join(home, "external_agent_session_imports.json")}
		env := parse.Env{Home: "/home/a", Getenv: func(name string) string { return map[string]string{"CODEX_HOME": set}[name] }}
		parsetest.Equal(t, "roots", Format.Roots(env), []parse.Root{
			{Name: "codex", Dir: filepath.Join(home, "sessions"), Why: why, Asked: set != "", Shared: shared},
			{Name: "codex-archived", Dir: filepath.Join(home, "archived_sessions"), Why: why, Shared: shared},
		})
	}
}

func TestClaims(t *testing.T) {
	for name, want := range map[string]bool{
		"rollout-1.jsonl": true, "rollout-1.jsonl.zst": true, "my notes.jsonl": true, "rollout-1.json": true,
		"history.jsonl": false, "session_index.jsonl": false, "auth.json": false, "state_5.sqlite": false, "a.zst": false,
	} {
		parsetest.Equal(t, name, Format.Claims(filepath.Join("home", name)), want)
	}
}

func TestRecognises(t *testing.T) {
	long := head(fields{"base_instructions": strings.Repeat("x", parse.HeadBytes)})
	for name, text := range map[string]string{
		"header":                  head(),
		"header longer than head": long[:parse.HeadBytes],
		"broken first line":       "{\"timest\n" + asks("hi"),
		"missing first line":      "\n\x00\x00" + uses("m"),
		"bare":                    bareLines[0],
		"bare without header":     bareLines[3],
		"document":                document,
	} {
		parsetest.Equal(t, name, Format.Recognises(text) != parse.NoMatch, true)
	}
	for name, text := range map[string]string{
		"Claude Code":        `{"type":"user","sessionId":"s","timestamp":"t","message":{"role":"user","content":` + toJSON(head()) + `}}`,
		"VS Code log":        `{"kind":0,"v":{"version":3,"sessionId":"s","requests":[]}}`,
		"VS Code snapshot":   "{\n  \"version\": 3,\n  \"requests\": [\n    {\"id\": \"a\"}\n  ]\n}",
		"input history":      `{"session_id":"s","ts":1,"text":"hi"}`,
		"title index":        `{"id":"s","thread_name":"n","updated_at":"t"}`,
		"codex exec --json":  `{"type":"item.completed","item":{"type":"agent_message","text":"hi"}}`,
		"some service's log": `{"id":"1","timestamp":"t","level":"info"}`,
		"nothing":            "",
	} {
		parsetest.Equal(t, name, Format.Recognises(text) != parse.NoMatch, false)
	}
}

func TestTitles(t *testing.T) {
	home := t.TempDir()
	path := writeRollout(t, home, today, threadID, head(), asks("The prompt"))
	title := func() string { return parsetest.Read(t, Format, path).Title }
	parsetest.Equal(t, "unnamed", title(), "The prompt")

	writeRollout(t, home, today, threadID, head(), asks("The prompt"), ev("thread_name_updated", fields{"thread_name": "By event"}))
	parsetest.Equal(t, "named by an event", title(), "By event")

	name := func(id, name string) string { return toJSON(fields{"id": id, "thread_name": name}) + "\n" }
	index := name(threadID, "First") + "{broken\n" + name(threadID, "Second")
	parsetest.Write(t, home, indexName, index)
	parsetest.Equal(t, "named in the index", title(), "Second")

	renamed := parsetest.Write(t, home, "sessions/kept.jsonl", head())
	parsetest.Equal(t, "title of a renamed file", parsetest.Read(t, Format, renamed).Title, "Second")
	before := Format.Fingerprint(renamed)

	parsetest.Write(t, home, indexName, index+name(idAt(5), "Another thread"))
	var scans sync.WaitGroup
	for range 4 {
		scans.Go(func() { parsetest.Equal(t, "fingerprint", Format.Fingerprint(path), "Second") })
	}
	scans.Wait()
	parsetest.Equal(t, "a renamed file's fingerprint moves", Format.Fingerprint(renamed) != before, true)

	indexPath := parsetest.Write(t, home, indexName, strings.Replace(index, "Second", "Latest", 1)+name(idAt(5), "Another thread"))
	if err := os.Chtimes(indexPath, time.Time{}, noon); err != nil {
		t.Fatal(err)
	}
	parsetest.Equal(t, "fingerprint after a rewrite at the same size", Format.Fingerprint(path), "Latest")
}

func TestArchivedAndCompressed(t *testing.T) {
	home := t.TempDir()
	plainPath := writeRollout(t, home, archiveDir, threadID, head(fields{"git": fields{"branch": "main"}}), asks("hi"))
	packer, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	packedPath := parsetest.Write(t, home, archiveDir+"/"+filepath.Base(plainPath)+".zst", string(packer.EncodeAll([]byte(head()+"\n"+asks("hi")), nil)))
	plain, packed := parsetest.Read(t, Format, plainPath), parsetest.Read(t, Format, packedPath)

	wantStory(t, packed, "user: hi")
	parsetest.Equal(t, "facts", []any{plain.ID, plain.Cwd, plain.Branch, plain.StartedAt}, []any{threadID, "/work", "main", noon})
	parsetest.Equal(t, "the plain twin wins", plain.Copy.Of == packed.Copy.Of && plain.Copy.Rank > packed.Copy.Rank, true)
	parsetest.Equal(t, "resume", packed.Resume.Commands, [][]string{{"codex", "unarchive", threadID}, {"codex", "resume", threadID}})
}

func TestResumeTakesOnlyAnID(t *testing.T) {
	parsetest.Equal(t, "resume", readFile(t, head(fields{"id": "--yolo"})).Resume, parse.Resume{})
}
