package search

import (
	"bytes"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnlog/parse/agents/agentstest"
	"turnlog/search/catalog"
	"turnlog/search/scan"
	"turnlog/search/userfile"

	"github.com/klauspost/compress/zstd"
)

// mischief changes the files below a root in the ways that agents and people do.
type mischief struct {
	dice
	t    *testing.T
	root string
}

func (m mischief) newPath(name string) string {
	return filepath.Join(m.root, pick(m.dice, []string{".", "a", "b", "b/deep", fmt.Sprint("new", m.IntN(99))}), name)
}

func (m mischief) move(from, to string) {
	must(m.t, os.MkdirAll(filepath.Dir(to), 0o700))
	_ = os.Rename(from, to) // a folder cannot go into itself, or over another
}

func (m mischief) next() {
	var files []string
	_ = filepath.WalkDir(m.root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return nil
	})
	scripts, _ := m.sessions(1)
	fresh := scripts[0].String()
	if len(files) == 0 || m.IntN(4) == 0 {
		writeFile(m.t, m.newPath(fmt.Sprintf("s%d.jsonl", m.IntN(6))), fresh)
		return
	}
	path := pick(m.dice, files)
	content, err := os.ReadFile(path)
	must(m.t, err)
	info, err := os.Stat(path)
	must(m.t, err)
	switch m.IntN(9) {
	case 0, 1:
		file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
		must(m.t, err)
		_, err = file.WriteString(fresh)
		must(m.t, err)
		must(m.t, file.Close())
	case 2:
		must(m.t, os.Truncate(path, m.Int64N(info.Size()+1)))
	case 3:
		writeFile(m.t, path, strings.NewReplacer("retry", "yrter", "yrter", "retry", "back", "race").Replace(string(content)))
	case 4:
		m.move(path, m.newPath(filepath.Base(path)))
	case 5:
		packer, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(zstd.MinWindowSize))
		writeFile(m.t, strings.TrimSuffix(path, ".zst")+".zst", string(packer.EncodeAll(content, nil)))
		must(m.t, os.Remove(path))
	case 6:
		must(m.t, os.Remove(path))
	case 7:
		if dir := filepath.Dir(path); dir != m.root {
			m.move(dir, m.newPath("moved"))
		}
	case 8:
		must(m.t, userfile.Retry(func() error { return os.RemoveAll(filepath.Dir(path)) }))
	}
}

func TestWhatIsFollowedEqualsAFreshIndex(t *testing.T) {
	for seed, budget := range []int{math.MaxInt, math.MaxInt, 6, 0} {
		t.Run(fmt.Sprint("seed ", seed, ", watching ", budget), func(t *testing.T) {
			t.Parallel()
			m := mischief{dice{rand.New(rand.NewPCG(uint64(seed), 1))}, t, filepath.Join(t.TempDir(), "root")}
			l := open(t, t.TempDir(), m.root)
			l.follow(budget)
			queries := []string{"retry", "back in:tool", "user -race", `"go test"`}
			for round := range 8 {
				for range 1 + m.IntN(8) {
					m.next()
					time.Sleep(time.Duration(m.IntN(3)) * 15 * time.Millisecond) // to meet the follower at any step
				}
				fresh := indexed(t, m.root)
				want := shown(t, fresh, queries...)
				must(t, fresh.Close())
				eventually(t, fmt.Sprint("round ", round), func() bool { return shown(t, l, queries...) == want })
			}
		})
	}
}

func TestALinkedFolderIsFollowed(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	l := open(t, t.TempDir(), dir)
	l.Follow()
	eventually(t, "the first scan", func() bool { return l.Status().Complete })
	if err := os.Symlink(outside, filepath.Join(dir, "project")); err != nil {
		t.Skip(err)
	}
	for _, word := range []string{"apple", "quince"} {
		says("s", word).save(t, outside)
		eventually(t, word, func() bool { return search(t, l, word).Total.Turns == 1 })
	}
}

func TestANewTitleInASharedFileShows(t *testing.T) {
	home := t.TempDir()
	must(t, os.CopyFS(home, os.DirFS("../testdata/codex")))
	all, titles := rootsAt(filepath.Join(home, "sessions")), filepath.Join(home, "session_index.jsonl")
	all[0].Shared = []string{titles}
	l, err := Open(Options{Dir: t.TempDir(), Roots: all})
	must(t, err)
	defer l.Close()
	l.Follow()
	eventually(t, "the first scan", func() bool { return l.Status().Complete })

	id := l.Snapshot().Sessions()[0].ID
	writeFile(t, titles, fmt.Sprintf(`{"id":%q,"thread_name":"Quince jam"}`+"\n", id))
	eventually(t, "the new title", func() bool {
		return l.Snapshot().Session(id).Title == "Quince jam" && search(t, l, "quince").Total.Turns == 1
	})
}

func TestEveryAgentIsLiveAtItsRealPath(t *testing.T) {
	// The smaller budgets are those of a Mac with more files than it can watch.
	for name, budget := range map[string]int{"watched": scan.WatchBudget(), "partly polled": 4, "polled": 0} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testEveryAgentIsLive(t, budget)
		})
	}
}

func testEveryAgentIsLive(t *testing.T, budget int) {
	agentstest.Each(t, func(t *testing.T, agent agentstest.Agent) {
		home := t.TempDir()
		earlier := conversation("old")
		earlier.ID = strings.ReplaceAll(someUUID, "1", "2")
		agent.Write(t, home, earlier)
		l := openWith(t, Options{Dir: t.TempDir(), Roots: rootsOfHome(t, home)})
		l.follow(budget)
		awaitHits(t, l, "old", agent.SessionID(earlier.ID)+"/1")
		time.Sleep(100 * time.Millisecond) // for the second scan that follows the first watches

		path := agent.Write(t, home, conversation("apple"))
		awaitHits(t, l, "apple", agent.SessionID(someUUID)+"/1")
		before, grown := agent.Render(t, conversation("apple")), agent.Render(t, conversation("apple", "pear"))
		if added, isLog := bytes.CutPrefix(grown, before); isLog {
			appendTo(t, path, string(added))
		} else {
			agent.Write(t, home, conversation("apple", "pear"))
		}
		awaitHits(t, l, "pear", agent.SessionID(someUUID)+"/2")
		agent.Write(t, home, conversation("quince"))
		awaitHits(t, l, "apple OR pear OR quince", agent.SessionID(someUUID)+"/1")
		must(t, userfile.Remove(path)) // on Windows, SQLite holds a database during a read
		awaitHits(t, l, "quince", "")
	})
}

// On Windows, a file keeps its time for as long as its agent holds it open.
func TestASessionThatGrowsWithItsOldTimeIsWorking(t *testing.T) {
	root, longAgo := t.TempDir(), time.Now().Add(-72*time.Hour)
	path := says("s", "apple").save(t, root)
	must(t, os.Chtimes(path, longAgo, longAgo))
	l := open(t, t.TempDir(), root)
	refresh(t, l)
	appendTo(t, path, fmt.Sprintf(`{"type":"user","uuid":"u2","parentUuid":"u1","sessionId":"s","timestamp":%q,"message":{"role":"user","content":"pear"}}`+"\n",
		time.Now().Format(time.RFC3339)))
	must(t, os.Chtimes(path, longAgo, longAgo))
	refresh(t, l)
	expectHits(t, l, "pear", "s/2")
	if got := l.Snapshot().Activity(l.Snapshot().Session("s"), time.Now()); got != catalog.Working {
		t.Errorf("its activity is %v", got)
	}
}

func TestNodeModulesAreNotWatched(t *testing.T) {
	root := t.TempDir()
	says("vendored", "apple").save(t, filepath.Join(root, "app", "node_modules", "left-pad"))
	says("own", "apple").save(t, filepath.Join(root, "app"))
	l := open(t, t.TempDir(), root)
	l.Follow()
	awaitHits(t, l, "apple", "own/1")
	listing, err := scan.Walk(t.Context(), rootsAt(root), nil)
	must(t, err)
	watcher := scan.NewWatcher(5)
	defer watcher.Close()
	if watcher.Watch(listing); watcher.Polls() {
		t.Error("more folders are watched than the two outside node_modules")
	}
}
