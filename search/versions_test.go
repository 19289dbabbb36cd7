package search

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zip"

	"turnlog/parse/agents/agentstest"
	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/search/marks"
)

// keepingHome keeps every session of a new home folder.
func keepingHome(t *testing.T) (l *Library, home string) {
	home = t.TempDir()
	l = openWith(t, Options{Dir: t.TempDir(), DataDir: t.TempDir(), OwnsData: true, Roots: rootsOfHome(t, home)})
	must(t, keeperOf(t, l).KeepAll(true))
	return l, home
}

func conversation(prompts ...string) agentstest.Conversation {
	c := agentstest.Conversation{ID: someUUID}
	for i, prompt := range prompts {
		c.Turns = append(c.Turns, agentstest.Turn{At: agentstest.Start.Add(time.Duration(i+1) * time.Minute), Prompt: prompt, Output: "output", Reply: "reply"})
	}
	return c
}

func appendTo(t *testing.T, path, text string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	must(t, err)
	_, err = file.WriteString(text)
	must(t, err)
	must(t, file.Close())
}

func onlySession(t *testing.T, l *Library, earlier int) *catalog.Session {
	t.Helper()
	all := l.Snapshot().All()
	if len(all) != 1 || len(all[0].Earlier) != earlier {
		t.Fatalf("%d sessions, the first with %d earlier versions; want one with %d", len(all), len(all[0].Earlier), earlier)
	}
	expectCopies(t, l, 1)
	return all[0]
}

func TestAGrowingTranscriptHasNoEarlierVersions(t *testing.T) {
	for _, name := range filesBelow("../testdata") {
		if filepath.Ext(name) != ".jsonl" || !strings.Contains(name, string(filepath.Separator)) || filepath.Base(name) == "session_index.jsonl" {
			continue
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile("../testdata" + name)
			must(t, err)
			root := t.TempDir()
			l, path := keepingAll(t, t.TempDir(), root), writeFile(t, root+name, "")
			for line := range strings.Lines(string(content)) {
				appendTo(t, path, line)
				refresh(t, l)
			}
			onlySession(t, l, 0)
		})
	}
}

func TestACommandSeenBeforeItsOutputIsOneTurn(t *testing.T) {
	l, home := keepingHome(t)
	path := agentstest.Named(t, "copilot").Write(t, home, conversation("first"))
	appendTo(t, path, `{"type":"tool.user_requested","timestamp":"2026-03-01T13:00:00Z","data":{"toolCallId":"c","toolName":"local_shell","arguments":{"command":"ls"}}}`+"\n")
	refresh(t, l)
	must(t, keeperOf(t, l).SetStar(t.Context(), onlySession(t, l, 0), 2, true))
	appendTo(t, path, `{"type":"tool.execution_complete","data":{"toolCallId":"c","success":true,"result":{"content":"quince"}}}`+"\n")
	refresh(t, l)
	onlySession(t, l, 0)
	expectHits(t, l, "is:starred quince", someUUID+"/2")
}

func TestAPromptSentAgainAndAgainIsOneSession(t *testing.T) {
	l, home := keepingHome(t)
	path := agentstest.Named(t, "vscode").Write(t, home, conversation("untouched", "try0"))
	for n := 1; n <= 5; n++ {
		refresh(t, l)
		appendTo(t, path, fmt.Sprintf(`{"kind":2,"k":["requests"],"i":1,"v":[{"requestId":"r%d","timestamp":%d,"message":{"text":"try%[1]d"},"response":[]}]}`+"\n",
			n, agentstest.Start.Add(time.Duration(n)*time.Hour).UnixMilli()))
	}
	refresh(t, l)
	s := onlySession(t, l, 5)
	expectHits(t, l, "untouched", someUUID+"/1")
	expectHits(t, l, "try2", someUUID+"~v3/2")
	if earlier := s.EarlierTurns(); len(earlier) != 1 || len(earlier[2]) != 5 {
		t.Errorf("the earlier turns are %v", earlier)
	}
}

func TestAnEmptiedSideFileStaysInAnEarlierVersion(t *testing.T) {
	root := t.TempDir()
	side := writeFile(t, filepath.Join(root, someUUID, "tool-results", "out.txt"), "quince")
	oneTurn(someUUID, scriptTurn{day: 1, prompt: "look", tool: "Bash",
		output: "<persisted-output>\nOutput too large (1KB). Full output saved to: /elsewhere/out.txt\n\nPreview (first 2KB):\n…\n</persisted-output>"}).save(t, root)
	l := keepingAll(t, t.TempDir(), root)
	writeFile(t, side, "")
	refresh(t, l)
	expectHits(t, l, "look quince", someUUID+"~v1/1")
	expectHits(t, l, "look", someUUID+"/1")

	// Putting the file back leaves nothing that only the copy has.
	writeFile(t, side, "quince")
	refresh(t, l)
	onlySession(t, l, 0)
}

func TestLosingTheChoicesDeletesNoCopy(t *testing.T) {
	for name, content := range map[string]string{"emptied": "", "blank": "\r\n", "an empty object": "{}", "deleted": "-"} {
		root, data := t.TempDir(), t.TempDir()
		says("s", "x").save(t, root)
		says("other", "x").save(t, root)
		must(t, keepingAll(t, data, root).Close())
		if path := writeFile(t, filepath.Join(data, "keeping.json"), content); name == "deleted" {
			must(t, os.Remove(path))
		}
		l := keeping(t, data, root)
		if told := strings.Contains(l.Status().KeepProblem, "is empty"); told == (name == "deleted") {
			t.Errorf("%s: the problem is %q", name, l.Status().KeepProblem)
		}
		must(t, keeperOf(t, l).SetStar(t.Context(), l.Snapshot().Session("other"), 1, true))
		refresh(t, l)
		expectCopies(t, l, 2)
	}
}

func TestADamagedCopyIsReplaced(t *testing.T) {
	inside := func(content []byte) []byte {
		clear(content[100:110])
		return content
	}
	cut := func(content []byte) []byte { return content[:len(content)/2] }
	for name, c := range map[string]struct {
		damage           func([]byte) []byte
		newIndex, rewind bool
		setAside         int // if it may have held more than the original does
	}{
		"inside":                  {damage: inside},
		"inside, with no index":   {damage: inside, newIndex: true},
		"cut":                     {damage: cut},
		"cut, with no index":      {damage: cut, newIndex: true, setAside: 1},
		"cut, with earlier turns": {damage: cut, rewind: true, setAside: 1},
	} {
		t.Run(name, func(t *testing.T) {
			root, data := t.TempDir(), t.TempDir()
			path := says("s", "quince", "damson").save(t, root)
			l := keepingAll(t, data, root)
			if c.rewind {
				says("s", "quince").save(t, root)
				refresh(t, l)
			}
			kept := keeperOf(t, l).CopyOf(l.Snapshot().Session("s")).Zip
			content, err := os.ReadFile(kept)
			must(t, err)
			writeFile(t, kept, string(c.damage(content)))
			if age(t, kept, time.Hour); c.newIndex {
				l = keeping(t, data, root)
			}
			refresh(t, l)
			expectCopies(t, l, 1+c.setAside)
			if skipped := l.Skipped(); len(skipped) != c.setAside || c.setAside > 0 && !strings.Contains(skipped[0].Reason, "damaged") {
				t.Errorf("skipped %v", skipped)
			}
			must(t, os.Remove(path))
			refresh(t, l)
			expectHits(t, l, "quince", "s/1")
			must(t, l.Forget(t.Context(), l.Snapshot().Session("s"), false))
			expectCopies(t, l, 0)
		})
	}
}

func TestACopyFromWindowsIsShown(t *testing.T) {
	data := t.TempDir()
	var content bytes.Buffer
	w := zip.NewWriter(&content)
	const base = `C:\Users\dev\.claude\projects\C--shop`
	for name, text := range map[string]string{
		"turnlog.json":                                toJSON(map[string]any{"version": 1, "format": "claude", "agent": "claude", "id": someUUID, "base": base, "path": base + `\` + someUUID + ".jsonl"}),
		"files/" + someUUID + ".jsonl":                oneTurn(someUUID, scriptTurn{day: 1, prompt: "x", tool: "Bash", output: "<persisted-output>\nFull output saved to: C:\\x\\out.txt\n</persisted-output>"}).String(),
		"files/" + someUUID + "/tool-results/out.txt": "quince",
	} {
		file, err := w.Create(name)
		must(t, err)
		io.WriteString(file, text)
	}
	must(t, w.Close())
	writeFile(t, filepath.Join(data, "kept", "claude-"+someUUID+"-1.zip"), content.String())
	expectHits(t, keeping(t, data, t.TempDir()), "quince", someUUID+"/1")
}

func TestSubAgentsAreRestoredWithTheirParent(t *testing.T) {
	root := filepath.Join(t.TempDir(), "root")
	must(t, os.CopyFS(root, os.DirFS("../testdata")))
	l := keepingAll(t, t.TempDir(), root)
	parents := 0
	for _, s := range l.Snapshot().Sessions() {
		children := l.Snapshot().SubAgents(s)
		if len(children) == 0 {
			continue
		}
		parents++
		zips, dir := keeperOf(t, l).Zips(t.Context(), s), t.TempDir()
		_, err := archive.Restore(zips, dir)
		must(t, err)
		var content bytes.Buffer
		must(t, archive.Download(&content, zips))
		download, err := zip.NewReader(bytes.NewReader(content.Bytes()), int64(content.Len()))
		must(t, err)
		for _, member := range append(children, s) {
			below, _ := filepath.Rel(filepath.Dir(s.File), member.File)
			if fromTop, _ := filepath.Rel(filepath.Dir(filepath.Dir(s.File)), member.File); s.Format == "kimi" {
				below = fromTop // the copy reaches up to the state.json that all its agents share
			} else if !filepath.IsLocal(below) { // as when each task has a folder of its own
				below = filepath.Join("sub-agents", member.Agent+"-"+member.ID, filepath.Base(member.File))
			}
			original, _ := os.ReadFile(member.File)
			restored := slices.ContainsFunc(filesBelow(dir), func(name string) bool {
				got, _ := os.ReadFile(dir + name)
				downloaded, _ := fs.ReadFile(download, "files"+filepath.ToSlash(name))
				return strings.HasSuffix(name, below) && bytes.Equal(got, original) && bytes.Equal(downloaded, original)
			})
			if !restored {
				t.Errorf("%s is not among %v", below, filesBelow(dir))
			}
		}
	}
	if parents < 3 {
		t.Errorf("only %d sessions have sub-agents", parents)
	}
}

func TestTwoInstancesShareADataFolder(t *testing.T) {
	shared, other, data := t.TempDir(), t.TempDir(), t.TempDir()
	first := keepingAll(t, data, shared)
	second := openWith(t, Options{Dir: t.TempDir(), Roots: rootsAt(other, shared), DataDir: data})
	both := []*Library{first, second}
	says("elsewhere", "damson").save(t, other)
	var prompts []string
	var path string
	for n := range 10 {
		prompts = append(prompts, fmt.Sprint("word", n))
		path = says("s", prompts...).save(t, shared)
		done := make(chan error)
		for _, l := range both {
			go func() { _, err := l.Refresh(t.Context(), false); done <- err }()
		}
		must(t, <-done)
		must(t, <-done)
		expectCopies(t, first, 2)
		expectCopies(t, second, 2)
	}
	for _, l := range both {
		l.Follow()
		eventually(t, "the first scan", func() bool { return l.Status().Complete })
	}
	must(t, os.Remove(path))
	for _, l := range both {
		for !l.Snapshot().Session("s").Kept { // never missing meanwhile
			time.Sleep(time.Millisecond)
		}
		expectHits(t, l, "word9", "s/10")
	}
	expectHits(t, first, "damson", "")
	must(t, first.Forget(t.Context(), first.Snapshot().Session("s"), false))
	eventually(t, "the other instance's erasing", func() bool { return !strings.Contains(allText(t, second.folder.Dir()), "word9") })
}

func TestForgottenTextLeavesTheDisk(t *testing.T) {
	// The secret's whole root goes, which leaves its sessions indexed in case it returns.
	root, secretRoot, data := t.TempDir(), t.TempDir(), t.TempDir()
	for n := range 30 {
		s := oneTurn(fmt.Sprint("other", n), scriptTurn{day: 1, prompt: "apple", tool: "Read", output: "common"})
		s.save(t, root)
	}
	secret := script{id: someUUID, title: "Zebratitle", project: "shop", turns: slices.Repeat([]scriptTurn{
		{day: 1, prompt: "apple zebraprompt", tool: "Read", file: "/zebrafile", output: "common zebraoutput"}}, 3)}
	secret.save(t, secretRoot)
	for n := range 20 {
		line := map[string]any{"type": "user", "isSidechain": true, "agentId": fmt.Sprint("a", n), "sessionId": someUUID, "uuid": "u", "message": map[string]any{"role": "user", "content": "zebratask"}}
		text, _ := json.Marshal(line)
		writeFile(t, filepath.Join(secretRoot, someUUID, "subagents", fmt.Sprintf("agent-a%d.jsonl", n)), string(text)+"\n")
	}
	l := keepingAll(t, data, root, secretRoot)
	must(t, keeperOf(t, l).SetStar(t.Context(), l.Snapshot().Session(someUUID), marks.WholeSession, true))
	must(t, os.RemoveAll(secretRoot))
	refresh(t, l)
	if text := allText(t, l.folder.Dir()); !strings.Contains(text, "zebraoutput") || !strings.Contains(text, "zebratask") {
		t.Fatal("the test cannot see the text in the index")
	}
	must(t, l.Forget(t.Context(), l.Snapshot().Session(someUUID), false))
	if text := strings.ToLower(allText(t, l.folder.Dir(), data)); strings.Contains(text, "zebra") {
		t.Errorf("the disk still has %.20q", text[strings.Index(text, "zebra"):])
	}
	if found := search(t, l, "apple common"); found.Total.Turns != 30 || len(l.Snapshot().All()) != 30 {
		t.Errorf("%d of 30 other sessions are found", found.Total.Turns)
	}
}
