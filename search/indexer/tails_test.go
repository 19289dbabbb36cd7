package indexer

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
	"turnlog/search/bench/corpus"
	"turnlog/search/catalog"
	"turnlog/search/index"
	"turnlog/search/projects"
	"turnlog/search/roots"
	"turnlog/search/status"
)

var appends = flag.Int("appends", 2000, "how many changes the test of memory makes")

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// stepper is a following loop that a test moves by hand, so that it knows what is read when.
type stepper struct {
	*loop
	t testing.TB
}

func newStepper(t testing.TB, dir string) stepper {
	all := []roots.Root{{Root: parse.Root{Name: "root", Dir: dir}, Main: true}}
	folder, _, err := index.OpenFolder(t.TempDir(), all, func() index.Overlay { return index.Overlay{} })
	must(t, err)
	l := newLoop(&Indexer{ctx: t.Context(), state: state{roots: all}, opts: Options{Folder: folder, Disk: projects.OpenDisk("", func() {}), Changed: new(status.Signal), OnPoll: func() {}}})
	l.follow(0)
	t.Cleanup(func() {
		l.follower.close()
		folder.Close()
	})
	must(t, l.scan(nil))
	for l.hasBackgroundWork() {
		must(t, l.workInBackground())
	}
	return stepper{l, t}
}

// read does what an event about the file leads to.
func (s stepper) read(path string) {
	s.t.Helper()
	r := s.newRun(s.folder.Writer())
	must(s.t, r.readSome([]string{path}))
	s.follower.noteRun(r)
}

func (s stepper) entry(path string) *index.Entry { return s.folder.Writer().Entry(path) }

// describe returns all that the index knows of a file's session, apart from when it learnt it.
func (s stepper) describe(path string) any {
	session := s.entry(path).Session()
	if session == nil {
		return nil
	}
	facts, err := s.folder.Reader().Facts(session)
	must(s.t, err)
	var responses []string
	for _, r := range facts.Responses {
		model := facts.Models[r.Model]
		r.Model = 0
		text, _ := json.Marshal(r)
		responses = append(responses, model+string(text))
	}
	var outline []catalog.Turn
	for _, turn := range session.Outline {
		turn.Revision = 0
		outline = append(outline, turn)
	}
	return []any{*session.Fields(), session.Source, session.Digest, session.Models(), outline, responses, fmt.Sprint(facts.Edits)}
}

func appendTo(t testing.TB, path, text string) {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	must(t, err)
	_, err = file.WriteString(text)
	must(t, err)
	must(t, file.Close())
}

// expectAsIfReadWhole compares the followed entry with what a reading without a tail makes of the file.
func expectAsIfReadWhole(t *testing.T, followed, plain stepper, path string) {
	t.Helper()
	followed.read(path)
	clear(plain.tails.byName)
	plain.read(path)
	if got, want := followed.describe(path), plain.describe(path); !reflect.DeepEqual(got, want) {
		t.Fatalf("%s, followed:\n%.3000s\nread whole:\n%.3000s", path, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func TestAppendsGiveTheEntryOfAWholeReading(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("../../testdata")))
	followed, plain := newStepper(t, dir), newStepper(t, dir)
	for path := range followed.listing.Files {
		if filepath.Ext(path) != ".jsonl" || parse.Ancestor(path, 2) == "goose" { // which never appended to its files
			continue
		}
		content, err := os.ReadFile(path)
		must(t, err)
		must(t, os.Truncate(path, 0))
		written := 0
		for _, cut := range append(parsetest.SomeCuts(rand.New(rand.NewPCG(1, 2)), string(content)), len(content)) {
			appendTo(t, path, string(content[written:cut]))
			written = cut
			expectAsIfReadWhole(t, followed, plain, path)
		}
		if isDump := strings.Contains(string(content[:min(len(content), 40)]), `Table":`); followed.tails.byName[path] == nil && !isDump { // which is read whole
			t.Errorf("%s has no tail", path)
		}
	}
}

func startLive(t testing.TB, dir string, size int64, calls int) *corpus.Live {
	live, err := corpus.StartSession(t.Context(), dir, 1, size)
	for i := 0; i < calls && err == nil; i++ {
		_, err = live.AppendCall()
	}
	must(t, err)
	t.Cleanup(func() { live.Close() })
	return live
}

func TestALongTurnGrowsBlockByBlock(t *testing.T) {
	dir := t.TempDir()
	live := startLive(t, dir, 0, 150)
	followed, plain := newStepper(t, dir), newStepper(t, dir)
	for i := range 80 {
		_, err := live.AppendCall()
		if must(t, err); i%25 == 0 {
			must(t, followed.save(followed.folder.Writer()))
		}
		expectAsIfReadWhole(t, followed, plain, live.Path)
	}
}

func prompt(n int, text string) string {
	return fmt.Sprintf(`{"type":"user","uuid":"u%d","parentUuid":"u%d","timestamp":"2026-03-01T12:00:00Z","message":{"role":"user","content":%q}}`+"\n", n, n-1, text)
}

// editWithAnAppend returns a large file whose middle has changed unnoticed from "apple" to "lemon".
func editWithAnAppend(t *testing.T) (s stepper, path string, middle func() string) {
	var text strings.Builder
	for n := range 300 {
		text.WriteString(prompt(n, fmt.Sprintf("apple%d %s", n, strings.Repeat("filler ", 1000))))
	}
	dir := t.TempDir()
	path = parsetest.Write(t, dir, "s.jsonl", text.String())
	s = newStepper(t, dir)
	parsetest.Write(t, dir, "s.jsonl", strings.Replace(text.String(), "apple150", "lemon150", 1)+prompt(300, "more"))
	s.read(path)
	middle = func() string {
		turn, err := s.folder.Reader().Turn(s.entry(path).Session(), 151)
		must(t, err)
		return turn.Items[0].Content[:5]
	}
	if e := s.entry(path); e.Session().Prompts() != 301 || middle() != "apple" || !e.Unverified {
		t.Fatalf("after the append: %d prompts, %s, unverified %v", e.Session().Prompts(), middle(), e.Unverified)
	}
	return s, path, middle
}

func TestAnEditInTheMiddleOfALargeFileIsFoundLater(t *testing.T) {
	t.Run("in the background, while the file goes on growing", func(t *testing.T) {
		defer func(usual time.Duration) { verifyAfter = usual }(verifyAfter)
		verifyAfter = 300 * time.Millisecond
		s, path, middle := editWithAnAppend(t)
		for n, deadline := 301, time.Now().Add(20*time.Second); middle() == "apple" && time.Now().Before(deadline); n++ {
			appendTo(t, path, prompt(n, "more"))
			s.read(path)
		}
		parsetest.Equal(t, "the middle", middle(), "lemon")
	})
	t.Run("in the background, when nothing else happens", func(t *testing.T) {
		s, path, middle := editWithAnAppend(t)
		must(t, s.scan(nil))
		parsetest.Equal(t, "after a routine scan, which leaves it for later", middle(), "apple")
		s.tails.byName[path].verifyAt, s.follower.nextPoll = time.Now(), time.Now()
		clear(s.follower.throttled)
		must(t, s.step())
		parsetest.Equal(t, "when its time has come", middle(), "lemon")
	})
	t.Run("when somebody asks for a scan", func(t *testing.T) {
		s, _, middle := editWithAnAppend(t)
		s.scanWaiters = append(s.scanWaiters, make(chan answer, 1))
		must(t, s.step())
		parsetest.Equal(t, "the middle", middle(), "lemon")
	})
	t.Run("when its tail is gone, as after a restart", func(t *testing.T) {
		s, _, middle := editWithAnAppend(t)
		clear(s.tails.byName)
		must(t, s.scan(nil))
		parsetest.Equal(t, "the middle", middle(), "lemon")
	})
}

func TestTailsAreFewAndGoWhenIdleOrWithTheirIndex(t *testing.T) {
	dir := t.TempDir()
	old := parsetest.Write(t, dir, "old.jsonl", prompt(0, "old"))
	must(t, os.Chtimes(old, time.Time{}, time.Now().Add(-time.Hour)))
	s := newStepper(t, dir)
	parsetest.Equal(t, "tails of old files", len(s.tails.byName), 0)
	var last string
	for n := range maxTails + 10 {
		last = parsetest.Write(t, dir, fmt.Sprint(n, ".jsonl"), prompt(0, "new"))
		s.read(last)
	}
	if len(s.tails.byName) != maxTails || s.tails.byName[last] == nil {
		t.Fatalf("%d tails", len(s.tails.byName))
	}
	s.tails.byName[last].used = time.Now().Add(-activeFor - time.Second)
	must(t, s.poll())
	parsetest.Equal(t, "tails after one went idle", len(s.tails.byName), maxTails-1)

	s.read(last)
	s.folder.Writer().Fail(index.ErrDamaged)
	s.opts.OnDamage = func() {}
	appendTo(t, last, prompt(1, "again"))
	must(t, s.scan(nil))
	parsetest.Equal(t, "prompts after the index was reopened", s.entry(last).Session().Prompts(), 2)
}

func heapBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// TestMemoryDoesNotGrowWithTheNumberOfChanges renames a session again and again, which adds no item.
func TestMemoryDoesNotGrowWithTheNumberOfChanges(t *testing.T) {
	dir := t.TempDir()
	path := parsetest.Write(t, dir, "s.jsonl", prompt(0, "Hello"))
	s := newStepper(t, dir)
	change := func(count int) int64 {
		for n := range count {
			appendTo(t, path, fmt.Sprintf(`{"type":"custom-title","customTitle":"Title %d","sessionId":"s"}`+"\n", n))
			s.read(path)
		}
		return heapBytes()
	}
	before := change(100)
	grown := change(*appends) - before
	if t.Logf("the heap grew by %d bytes", grown); grown > 50_000 {
		t.Errorf("%d changes took %d bytes", *appends, grown)
	}
	parsetest.Equal(t, "title", s.entry(path).Session().Title, fmt.Sprint("Title ", *appends-1))
}

func BenchmarkAppend(b *testing.B) {
	for name, c := range map[string]struct {
		size  int64
		calls int
	}{"small": {}, "500 MB": {size: 500e6}, "turn of 5000 calls": {calls: 5000}} {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			live := startLive(b, dir, c.size, c.calls)
			s, write := newStepper(b, dir), live.AppendLine
			if c.calls > 0 {
				write = live.AppendCall
			}
			for b.Loop() {
				_, err := write()
				must(b, err)
				s.read(live.Path)
			}
			with := heapBytes()
			clear(s.tails.byName)
			b.ReportMetric(float64(with-heapBytes())/1e6, "MB-held")
		})
	}
}
