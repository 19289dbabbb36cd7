package search

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zip"

	"turnlog/parse"
	"turnlog/search/archive"
	"turnlog/search/marks"
	"turnlog/search/raw"
	"turnlog/search/roots"
)

func keeping(t *testing.T, data string, dirs ...string) *Library {
	t.Helper()
	l := openWith(t, Options{Dir: t.TempDir(), Roots: rootsAt(dirs...), DataDir: data, OwnsData: true})
	refresh(t, l)
	return l
}

func keepingAll(t *testing.T, data string, dirs ...string) *Library {
	t.Helper()
	l := keeping(t, data, dirs...)
	must(t, keeperOf(t, l).KeepAll(true))
	refresh(t, l)
	return l
}

func expectCopies(t *testing.T, l *Library, want int) {
	t.Helper()
	if files, _ := os.ReadDir(keeperOf(t, l).Status().Dir); len(files) != want || l.Status().KeepProblem != "" {
		t.Errorf("the folder has %v, want %d; %s", files, want, l.Status().KeepProblem)
	}
}

func TestEveryDemoSessionOutlivesItsFiles(t *testing.T) {
	root, data := filepath.Join(t.TempDir(), "root"), t.TempDir()
	must(t, os.CopyFS(root, os.DirFS("../testdata")))
	l := keepingAll(t, data, root)
	describe := func(l *Library) map[string]string {
		sessions := map[string]string{}
		for _, s := range l.Snapshot().Sessions() {
			if len(s.Outline) == 0 {
				continue
			}
			whole := whole(t, l, s)
			whole.Resume, whole.Pending, whole.Process = parse.Resume{}, nil, 0
			rawText, err := rawItem(l, s, s.Outline[0].ID, 1)
			must(t, err)
			file, err := raw.Open(s)
			must(t, err)
			text, err := io.ReadAll(file)
			must(t, err)
			sessions[s.Key] = toJSON(whole) + rawText + string(text)
		}
		return sessions
	}
	before := describe(l)
	must(t, os.RemoveAll(root))
	refresh(t, l)
	// The second library starts from nothing but the data folder.
	for _, l := range []*Library{l, keeping(t, data, root)} {
		after := describe(l)
		for key, want := range before {
			if after[key] != want || !l.Snapshot().Session(key).Kept {
				t.Errorf("%s differs as a copy", key)
			}
		}
		if len(after) != len(before) || search(t, l, "react-markdown").Total.Turns == 0 {
			t.Errorf("%d of %d sessions are left", len(after), len(before))
		}
	}
}

func TestACopyFollowsItsOriginal(t *testing.T) {
	root := t.TempDir()
	says("s", "one").save(t, root)
	l := keepingAll(t, t.TempDir(), root)
	l.Follow()
	whole := says("s", "one", "two")
	path := whole.save(t, filepath.Join(root, "archive"))
	must(t, os.Remove(filepath.Join(root, "s.jsonl")))
	eventually(t, "the new copy", func() bool {
		copies := l.archive.Copies()
		return len(copies) == 1 && copies[0].Path == path
	})
	must(t, os.Remove(path))
	for !l.Snapshot().Session("s").Kept { // never missing meanwhile
		time.Sleep(time.Millisecond)
	}
	expectHits(t, l, "two", "s/2")

	target := t.TempDir()
	paths, err := archive.Restore(keeperOf(t, l).Zips(t.Context(), l.Snapshot().Session("s")), target)
	must(t, err)
	if restored, _ := os.ReadFile(paths[0]); string(restored) != whole.String() {
		t.Errorf("restored %s", restored)
	}
	if _, err := archive.Restore(keeperOf(t, l).Zips(t.Context(), l.Snapshot().Session("s")), target); err == nil {
		t.Error("a file was overwritten")
	}

	must(t, l.Forget(t.Context(), l.Snapshot().Session("s"), false))
	expectHits(t, l, "two", "")
	expectCopies(t, l, 0)
}

func TestABadOriginalNeverCostsAGoodCopy(t *testing.T) {
	good := says("s", "one", "two", "three").String()
	for name, bad := range map[string]string{
		"emptied":    "",
		"cut":        good[:len(good)/2],
		"zeroed":     strings.Repeat("\x00", len(good)),
		"holed":      strings.Replace(good, `"two"`, "\x00\x00\x00\x00\x00", 1),
		"cut, grown": says("s", "one", "other").String(),
	} {
		root := t.TempDir()
		path := writeFile(t, filepath.Join(root, "s.jsonl"), good)
		l := keepingAll(t, t.TempDir(), root)
		writeFile(t, path, bad)
		refresh(t, l)
		if hits := search(t, l, "two").Hits; len(hits) != 1 || hits[0].Session.Archive == "" {
			t.Errorf("%s: while the original is bad, %s", name, names(hits))
		}
		must(t, keeperOf(t, l).KeepAll(false))
		refresh(t, l)
		must(t, os.Remove(path))
		_, err := l.Refresh(t.Context(), true)
		must(t, err)
		if hits := search(t, l, "two").Hits; len(hits) != 1 || hits[0].Session.MainKey() != "s" || hits[0].Turn != 2 {
			t.Errorf("%s: once the original is gone, %s", name, names(hits))
		}
	}
}

func TestASideFileThatGoesFirstStaysInTheCopy(t *testing.T) {
	const id = "11111111-1111-4111-8111-111111111111"
	root := t.TempDir()
	side := writeFile(t, filepath.Join(root, id, "tool-results", "out.txt"), "quince")
	s := oneTurn(id, scriptTurn{day: 1, prompt: "x", tool: "Bash",
		output: "<persisted-output>\nOutput too large (1KB). Full output saved to: /elsewhere/out.txt\n\nPreview (first 2KB):\n…\n</persisted-output>"})
	path := s.save(t, root)
	l := keepingAll(t, t.TempDir(), root)
	for _, file := range []string{side, path} {
		must(t, os.Remove(file))
		refresh(t, l)
	}
	expectHits(t, l, "quince", id+"/1")
	expectCopies(t, l, 1)
}

func TestOnlyStarredSessionsAreKeptByDefault(t *testing.T) {
	root, data := t.TempDir(), t.TempDir()
	for _, id := range []string{"plain", "whole", "turn", "regretted"} {
		says(id, "x", "x").save(t, root)
	}
	l := keepingAll(t, data, root)
	must(t, keeperOf(t, l).KeepAll(false))
	must(t, keeperOf(t, l).SetStar(t.Context(), l.Snapshot().Session("whole"), marks.WholeSession, true))
	must(t, keeperOf(t, l).SetStar(t.Context(), l.Snapshot().Session("turn"), 2, true))
	must(t, keeperOf(t, l).SetStar(t.Context(), l.Snapshot().Session("regretted"), 1, true))
	must(t, keeperOf(t, l).SetStar(t.Context(), l.Snapshot().Session("regretted"), 1, false))
	refresh(t, l)
	expectCopies(t, l, 2)

	must(t, os.RemoveAll(root))
	l = keeping(t, data, root)
	expectHits(t, l, "is:starred", "turn/2 whole/2 whole/1")
	expectHits(t, l, "x -is:starred", "turn/1")
}

func TestAForgottenSessionIsNotKeptAgain(t *testing.T) {
	root := t.TempDir()
	says("s", "x").save(t, root)
	l := keepingAll(t, t.TempDir(), root)
	must(t, l.Forget(t.Context(), l.Snapshot().Session("s"), false))
	refresh(t, l)
	expectCopies(t, l, 0)
	expectHits(t, l, "x", "s/1")
}

func TestForgettingNeedsNoRefreshFirst(t *testing.T) {
	data, dir, index := t.TempDir(), t.TempDir(), t.TempDir()
	says("a", "quince").save(t, dir)
	reopened := func() *Library {
		return openWith(t, Options{Dir: index, Roots: rootsAt(dir), DataDir: data, OwnsData: true})
	}
	l := reopened()
	must(t, keeperOf(t, l).KeepAll(true))
	refresh(t, l)
	must(t, l.Close())

	l = reopened()
	must(t, keeperOf(t, l).SetStar(t.Context(), l.Snapshot().Sessions()[0], marks.WholeSession, true))
	if copies, _ := os.ReadDir(keeperOf(t, l).Status().Dir); len(copies) != 1 {
		t.Errorf("a star left %d copies", len(copies))
	}
	must(t, l.Close())

	l = reopened()
	must(t, l.Forget(t.Context(), l.Snapshot().Sessions()[0], false))
	if copies, _ := os.ReadDir(keeperOf(t, l).Status().Dir); len(copies) != 0 {
		t.Errorf("forgetting left %d copies", len(copies))
	}
}

func TestBrokenChoicesDeleteNothing(t *testing.T) {
	root, data := t.TempDir(), t.TempDir()
	says("s", "x").save(t, root)
	l := keepingAll(t, data, root)
	writeFile(t, filepath.Join(data, "keeping.json"), "{\n\"all\": tru")
	refresh(t, l)
	if !strings.Contains(l.Status().KeepProblem, "line 2") || keeperOf(t, l).Status().Copies != 1 || keeperOf(t, l).KeepAll(false) == nil {
		t.Errorf("%d copies; %s", keeperOf(t, l).Status().Copies, l.Status().KeepProblem)
	}
}

func TestExpiringGoesByTheAgentsSetting(t *testing.T) {
	const day = 24 * time.Hour
	home := t.TempDir()
	project := filepath.Join(home, ".claude", "projects", "p")
	age(t, says("old", "x").save(t, project), 25*day)
	age(t, says("younger", "x").save(t, project), 5*day)
	setup, err := roots.Load(parse.Env{OS: "linux", Home: home, Getenv: func(string) string { return "" }}, filepath.Join(home, "none.json"))
	must(t, err)
	l := keeping(t, t.TempDir())
	l.SetRoots(setup.Roots())
	refresh(t, l)
	expect := func(want int) {
		t.Helper()
		got := 0
		for _, expiry := range keeperOf(t, l).Expiring(time.Now().Add(7 * day)) {
			got += expiry.Sessions
		}
		if got != want {
			t.Errorf("%d sessions expire, want %d", got, want)
		}
	}
	expect(1)
	writeFile(t, filepath.Join(home, ".claude", "settings.json"), `{"cleanupPeriodDays": 10}`)
	expect(2)
	must(t, keeperOf(t, l).KeepAll(true))
	expect(0)
}

// The checksum in a zip of version 1 is of the prompt without its trailing space.
func TestACopyFindsItsMovedOriginalByTodaysReadingOfThePrompt(t *testing.T) {
	root, data := t.TempDir(), t.TempDir()
	path := says("s", "apple \n").save(t, root)
	l := keepingAll(t, data, root)
	zipPath := keeperOf(t, l).CopyOf(l.Snapshot().Session("s")).Zip
	must(t, l.Close())

	var changed bytes.Buffer
	old, err := zip.OpenReader(zipPath)
	must(t, err)
	w := zip.NewWriter(&changed)
	for _, file := range old.File {
		content, err := fs.ReadFile(old, file.Name)
		must(t, err)
		to, err := w.Create(file.Name)
		must(t, err)
		_, err = to.Write(regexp.MustCompile(`"firstPrompt":\d+`).ReplaceAll(content, []byte(`"firstPrompt":1`)))
		must(t, err)
	}
	must(t, errors.Join(w.Close(), old.Close(), os.WriteFile(zipPath, changed.Bytes(), 0o600), os.Remove(path)))
	says("s", "apple \n", "pear").save(t, filepath.Join(root, "moved"))

	l = keeping(t, data, root)
	expectHits(t, l, "apple", "s/1")
	expectCopies(t, l, 1)
}
