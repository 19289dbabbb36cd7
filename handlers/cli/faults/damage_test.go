package faults

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"turnlog/handlers/cli/clitest"
)

const damageNotice = "The index was damaged, so it is being rebuilt.\n"

// harm is something that happens to a file of a given size.
type harm struct {
	name string
	do   func(path string, size int64) error
}

func cutTo(keep func(size int64) int64) func(string, int64) error {
	return func(path string, size int64) error { return os.Truncate(path, min(size, keep(size))) }
}

// zero blanks a file between two of its sixteenths, in place.
func zero(from, to int64) func(string, int64) error {
	return func(path string, size int64) error {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = file.WriteAt(make([]byte, size*to/16-size*from/16), size*from/16)
		return err
	}
}

var harms = []harm{
	{"cut in half", cutTo(func(size int64) int64 { return size / 2 })},
	{"zeroed", zero(0, 16)},
	{"deleted", func(path string, _ int64) error { return os.Remove(path) }},
	{"zeroed inside", zero(2, 9)},
	{"emptied", cutTo(func(int64) int64 { return 0 })},
	{"cut to 100 bytes", cutTo(func(int64) int64 { return 100 })},
	{"cut to two pages", cutTo(func(int64) int64 { return 8192 })},
	{"cut by a byte", cutTo(func(size int64) int64 { return max(0, size-1) })},
	{"zeroed at its start", zero(0, 1)},
	{"zeroed at its end", zero(12, 16)},
}

// indexFiles has a pattern for each kind of file in an index.
var indexFiles = []string{
	"store/journal", "store/*.pack", "closed",
	"messages.bleve/index_meta.json", "messages.bleve/store/root.bolt", "messages.bleve/store/*.zap",
	"details.bleve/index_meta.json", "details.bleve/store/root.bolt", "details.bleve/store/*.zap",
}

func (m *machine) inIndex(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(m.data, "cache/instances/*/index/v*", pattern))
	clitest.Must(m.t, err)
	return paths
}

func (m *machine) damage(pattern string, h harm) {
	paths := m.inIndex(pattern)
	if len(paths) == 0 {
		m.t.Fatalf("the index has no %s", pattern)
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil {
			err = h.do(path, info.Size())
		}
		if !os.IsNotExist(err) { // a segment may have been merged into another meanwhile
			clitest.Must(m.t, err)
		}
	}
}

// eachDamage runs a test for some harms to each file, so that every harm is done to some.
func eachDamage(t *testing.T, files []string, perFile int, test func(m *machine, pattern string, h harm)) {
	next := int(*seed)
	for _, pattern := range files {
		for range perFile {
			next++
			h := harms[next%len(harms)]
			t.Run(pattern+" "+h.name, func(t *testing.T) {
				t.Parallel()
				test(newMachine(t, scaled[int64](2e5, 1e6, 3e6)), pattern, h)
			})
		}
	}
}

// expectPlainWords allows silence, since some harm hits only bytes that are not in use.
func expectPlainWords(t *testing.T, said string) {
	t.Helper()
	if said != "" && said != damageNotice {
		t.Errorf("turnlog said:\n%s", said)
	}
}

func TestDamageWhileStopped(t *testing.T) {
	t.Parallel()
	eachDamage(t, indexFiles, scaled(1, 3, len(harms)), func(m *machine, pattern string, h harm) {
		first := m.serve().Indexed()
		want := m.answersOf(first)
		first.Stop(os.Interrupt)
		m.damage(pattern, h)
		server := m.serve()
		m.expectWhole(server, want)
		expectPlainWords(m.t, server.Stderr())
	})
}

func TestDamageWhileRunning(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("files that are in use cannot be changed")
	}
	files := slices.DeleteFunc(slices.Clone(indexFiles), func(name string) bool { return name == "closed" })
	eachDamage(t, files, scaled(1, 2, len(harms)), func(m *machine, pattern string, h harm) {
		server := m.serve().Indexed()
		before := m.answersOf(server)
		m.damage(pattern, h)
		for _, q := range queries {
			code, text := server.Ask(http.MethodGet, searchFor(q), "")
			honest := code == http.StatusServiceUnavailable || admitsGaps(text)
			if text != before[searchFor(q)] && !honest {
				m.t.Errorf("%s got a wrong answer: %d %s", q, code, difference(text, before[searchFor(q)]))
			}
		}
		awaitHits(m.t, server, m.addSession(), 1)
		want := m.fresh()
		m.expectWhole(server, want)
		said := server.Stop(os.Interrupt).Stderr
		again := m.serve()
		m.expectWhole(again, want)
		expectPlainWords(m.t, said+again.Stderr())
	})
}

func TestDamageJustBeforeStoppingIsNotTakenForWhole(t *testing.T) {
	t.Parallel()
	m := newMachine(t, 2e5)
	server := m.serve().Indexed()
	want := m.answersOf(server)
	m.damage("details.bleve/store/*.zap", harm{do: zero(2, 9)})
	server.Stop(os.Interrupt)
	m.expectWhole(m.serve(), want)
}

func TestACommandSaysOnceThatItRebuilds(t *testing.T) {
	t.Parallel()
	m := newMachine(t, 2e5)
	want := m.mustRun("search", "error", "--json")
	// The segment must still load. If it does not, Bleve may open an earlier state instead, which needs no rebuild.
	m.damage("messages.bleve/store/*.zap", harm{do: zero(1, 2)})
	for _, said := range []string{damageNotice, ""} {
		if got := m.run("search", "error", "--json"); got != (clitest.Result{Stdout: want, Stderr: said}) {
			t.Errorf("exit %d, said %q, %s", got.Code, got.Stderr, difference(got.Stdout, want))
		}
	}
	m.expectWhole(m.serve(), m.fresh())
}

func TestAnIndexOfAnotherVersion(t *testing.T) {
	t.Parallel()
	m := newMachine(t, 2e5)
	want := m.fresh()
	m.mustRun("index")
	for _, version := range []int{0, 9999} {
		folder := m.inIndex(".")[0]
		other := filepath.Join(filepath.Dir(folder), fmt.Sprintf("v%d-1", version))
		clitest.Must(t, os.Rename(folder, other))
		server := m.serve()
		m.expectWhole(server, want)
		if said := server.Stop(os.Interrupt).Stderr; said != "" || slices.Contains(m.inIndex("."), other) {
			t.Errorf("version %d: said %q, and left %v", version, said, m.inIndex("."))
		}
	}
}

// A cleaning tool takes the lock and the server's address along with the index.
func TestTheCacheIsDeletedWhileRunning(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("files that are in use cannot be deleted")
	}
	m := newMachine(t, 2e5)
	server := m.serve().Indexed()
	clitest.Must(t, os.Rename(filepath.Join(m.data, "cache"), filepath.Join(t.TempDir(), "bin")))
	awaitHits(t, server, m.addSession(), 1)
	clitest.Eventually(t, "the server's address", m.announced)
	second := m.StartCommand(m.serverCommand())
	if second.Address() != server.URL {
		t.Errorf("a second server shares the index: %s", second.Stdout())
	}
	m.expectWhole(server, m.fresh())
	expectPlainWords(t, server.Stderr())
}

func (m *machine) announced() bool {
	found, _ := filepath.Glob(filepath.Join(m.data, "cache/instances/*/server.json"))
	return len(found) > 0
}
