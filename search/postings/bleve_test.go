package postings

// Each test here holds one thing that this package assumes of Bleve and that its
// API does not promise. full_linux_test.go has those about the errors of a full disk.

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blevesearch/bleve/v2/index/scorch"

	"turnlog/search/store"
	"turnlog/search/words"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openIn(t *testing.T, dir string) *Index {
	x, err := Open(dir)
	must(t, err)
	return x
}

func newIndex(t *testing.T) *Index {
	x := openIn(t, filepath.Join(t.TempDir(), "index"))
	t.Cleanup(func() { x.Close() })
	return x
}

// loadOf adds a block for each text, with ids from first.
func loadOf(l *Load, counted bool, first uint32, texts ...string) *Load {
	b := l.NewBatch()
	for i, text := range texts {
		b.StartBlock(first + uint32(i))
		field := b.Field("text", counted)
		for word := range strings.FieldsSeq(text) {
			field.Add([]byte(word))
		}
		b.EndBlock(nil)
	}
	if err := b.Flush(); err != nil {
		panic(err)
	}
	return l
}

// allIDs makes each block's ordinal its id.
var allIDs = func() (ids store.IDs) {
	for id := range uint32(1000) {
		ids.List = append(ids.List, id)
	}
	return ids
}()

func scanAll(t *testing.T, r *Reader, word string, counted bool) (found []Posting) {
	t.Helper()
	must(t, r.Scan(t.Context(), Scan{Field: "text", Counted: counted, From: word, Before: word + "\x00", Form: words.Whole(word).FormOf}, func(p Posting) { found = append(found, p) }))
	slices.SortFunc(found, func(a, b Posting) int { return int(a.Ordinal - b.Ordinal) })
	return found
}

func postingsOf(t *testing.T, x *Index, word string) []Posting {
	t.Helper()
	r, release, err := x.Reader(allIDs)
	must(t, err)
	defer release()
	return scanAll(t, r, word, false)
}

func expectIn(t *testing.T, x *Index, word string, want ...int32) {
	t.Helper()
	var got []int32
	for _, p := range postingsOf(t, x, word) {
		got = append(got, p.Ordinal)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s is in %v, want %v", word, got, want)
	}
}

func mergeAll(t *testing.T, x *Index) {
	must(t, engineOf(x.bleve).ForceMerge(t.Context(), nil))
	must(t, x.awaitOldFiles(t.Context()))
}

func TestFrequenciesAndLocationsKeepAllTheirNumbers(t *testing.T) {
	d := rand.New(rand.NewPCG(1, 2))
	for _, counted := range []bool{false, true} {
		// Terms are in one block, in a few, or in most, and may be too frequent to be packed.
		texts, want := make([]string, 900), map[string][]Posting{}
		for term := range 60 {
			word := fmt.Sprint("w", term)
			for _, block := range slices.Sorted(slices.Values(d.Perm(len(texts))[:1+term*term*term/250])) {
				count := []int{1, 1, 1, 1, 1, 1, 2, 3}[d.IntN(8)]
				if term == 3 {
					count = 40_000
				}
				texts[block] += strings.Repeat(word+" ", count)
				want[word] = append(want[word], Posting{Ordinal: int32(block), Form: words.Same, Count: map[bool]uint32{true: uint32(count)}[counted]})
			}
		}
		x := newIndex(t)
		must(t, loadOf(x.NewLoad(), counted, 0, texts[:899]...).Commit(t.Context()))
		must(t, loadOf(x.NewLoad(), counted, 899, texts[899]).Commit(t.Context()))
		inMemory, err := InMemory(loadOf(&Load{}, counted, 0, texts...), allIDs)
		must(t, err)
		for range 2 {
			r, release, err := x.Reader(allIDs)
			must(t, err)
			for word, want := range want {
				if stored, unsaved := scanAll(t, r, word, counted), scanAll(t, inMemory, word, counted); !slices.Equal(stored, want) || !slices.Equal(unsaved, want) {
					t.Fatalf("%s is at %v on the disk and %v in memory, want %v", word, stored, unsaved, want)
				}
			}
			release()
			mergeAll(t, x)
		}
	}
}

func TestMergesCanBeHeldBack(t *testing.T) {
	x := newIndex(t)
	release := x.holdMerges()
	segments := func() int {
		count, _, _, err := x.count()
		must(t, err)
		return count
	}
	const loads = 23
	for id := range uint32(loads) {
		must(t, loadOf(x.NewLoad(), false, id, "word").Commit(t.Context()))
	}
	if segments() != loads {
		t.Fatalf("%d segments are left", segments())
	}
	release()
	for deadline := time.Now().Add(time.Minute); segments() > 2; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("they were never merged")
		}
	}
}

func TestDeferredMergesCanBeAwaited(t *testing.T) {
	x := newIndex(t)
	x.DeferMerges(true)
	const loads = 20
	for id := range uint32(loads) {
		must(t, loadOf(x.NewLoad(), false, id, "word").Commit(t.Context()))
	}
	if segments, _, _, err := x.count(); segments != loads || err != nil {
		t.Fatalf("%d segments are left, %v", segments, err)
	}
	x.DeferMerges(false)
	must(t, x.AwaitMerges(t.Context()))
	if files, _ := filepath.Glob(filepath.Join(segmentsDir(x.dir), "*.zap")); len(files) > 2 {
		t.Errorf("%d files are left", len(files))
	}
}

func TestJoinsAreStoredThroughAMerge(t *testing.T) {
	x := newIndex(t)
	for id, text := range []string{"exit code", "code exit"} {
		var prepared words.Text
		var joins words.JoinFilter
		prepared.Set(text)
		joins.Reset(len(text))
		l := x.NewLoad()
		b := l.NewBatch()
		b.StartBlock(uint32(id))
		prepared.Terms(b.Field("text", false).Add, joins)
		must(t, errors.Join(b.EndBlock(joins.Shrunk()), b.Flush(), l.Commit(t.Context())))
	}
	for range 2 {
		r, release, err := x.Reader(allIDs)
		must(t, err)
		var found []int32
		must(t, r.Joining([]words.Join{words.JoinOf([]byte("code"), []byte("exit"))}, func(int32) bool { return true }, func(ordinal int32) { found = append(found, ordinal) }))
		if release(); !slices.Equal(found, []int32{1}) {
			t.Errorf("the join is in %v", found)
		}
		mergeAll(t, x)
	}
}

func TestADictionaryCanLeaveOutCounts(t *testing.T) {
	s, err := InMemory(loadOf(&Load{}, false, 1, "a"), allIDs)
	must(t, err)
	dictionary, err := s.segments[0].Dictionary("text")
	if _, lazy := dictionary.(lazyDictionary); !lazy || err != nil {
		t.Errorf("a %T is no lazyDictionary (%v), so prefixes have become slow", dictionary, err)
	}
}

func TestOneLargeDocumentDoesNotInflateTheNextSegment(t *testing.T) {
	var text strings.Builder
	for n := range 50_000 {
		fmt.Fprintf(&text, "%x ", uint64(n)*0x9e3779b97f4a7c15)
	}
	for range 5 { // Bleve remembers the size in a pool, which may have dropped it
		_, err := InMemory(loadOf(&Load{}, false, 1, text.String()), allIDs)
		must(t, err)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err = InMemory(loadOf(&Load{}, false, 1, "a"), allIDs)
		must(t, err)
		runtime.ReadMemStats(&after)
		if after.TotalAlloc-before.TotalAlloc > 50<<20 {
			t.Fatalf("a segment of one word took %d bytes", after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestASegmentEndsInAChecksumOfItself(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "index")
	x := openIn(t, dir)
	must(t, loadOf(x.NewLoad(), false, 1, "quince").Commit(t.Context()))
	files, err := segmentFiles(x.bleve)
	must(t, errors.Join(err, x.Close(), Verify(dir)))
	content, err := os.ReadFile(files[0])
	must(t, err)
	content[0] ^= 1
	must(t, os.WriteFile(files[0], content, 0o600))
	if err := Verify(dir); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("a changed bit gave %v", err)
	}
}

func TestBleveAsksBeforeItMergesAndNamesItsFolder(t *testing.T) {
	dir, asked := filepath.Join(t.TempDir(), "index"), make(chan *scorch.Scorch, 100)
	usual := scorch.RegistryEventCallbacks[callbackName]
	scorch.RegistryEventCallbacks[callbackName] = func(event scorch.Event) bool {
		if event.Kind == scorch.EventKindPreMergeCheck && len(asked) < cap(asked) {
			asked <- event.Scorch
		}
		return usual(event)
	}
	x := openIn(t, dir)
	scorch.RegistryEventCallbacks[callbackName] = usual
	defer x.Close()
	must(t, loadOf(x.NewLoad(), false, 1, "a").Commit(t.Context()))
	mergeAll(t, x)
	if len(asked) == 0 {
		t.Fatal("a damaged segment could be merged unchecked")
	}
	files, err := segmentFiles(x.bleve)
	must(t, err)
	byEngine, _ := watched.Load(<-asked)
	byFolder, _ := watched.Load(filepath.Dir(files[0]))
	if byEngine != x || byFolder != x {
		t.Error("the callbacks cannot find the index")
	}
}

func TestReclaimLeavesNoTraceAndKeepsTheRest(t *testing.T) {
	for _, segments := range []int{1, 2} {
		x := newIndex(t)
		texts := []string{"shared", "shared secretword", "secretword", "shared own"}
		must(t, loadOf(x.NewLoad(), false, 1, texts...).Commit(t.Context()))
		if segments == 2 {
			must(t, loadOf(x.NewLoad(), false, 10, "shared").Commit(t.Context()))
		}
		stale, err := x.FindStale(func(id uint32) bool { return id == 2 || id == 3 })
		must(t, err)
		load := x.NewLoad()
		for _, document := range stale {
			load.Replace(document)
			for _, id := range document.Staying {
				loadOf(load, false, id, texts[id-1])
			}
		}
		must(t, load.Commit(t.Context()))
		expectIn(t, x, "shared", []int32{1, 4, 10}[:1+segments]...)
		must(t, x.Reclaim(t.Context()))
		expectIn(t, x, "shared", []int32{1, 4, 10}[:1+segments]...)
		if blocks, err := x.Blocks(); !slices.Equal(blocks, []uint32{1, 4, 10}[:1+segments]) || err != nil {
			t.Errorf("the blocks are %v, %v", blocks, err)
		}
		files, _ := filepath.Glob(filepath.Join(segmentsDir(x.dir), "*"))
		if hasTerm(t, x, "secretword") {
			t.Errorf("with %d segments, the word is still in the index", segments)
		}
		if current, _ := segmentFiles(x.bleve); len(files) != len(current)+1 {
			t.Errorf("the files are %v, and the segments %v", files, current)
		}
	}
}

// hasTerm looks in the dictionaries, which keep the terms of deleted documents.
func hasTerm(t *testing.T, x *Index, word string) bool {
	r, release, err := x.Reader(allIDs)
	must(t, err)
	defer release()
	return slices.ContainsFunc(r.segments, func(s readSegment) bool {
		dictionary, err := s.Dictionary("text")
		must(t, err)
		found, err := dictionary.Contains([]byte(word))
		must(t, err)
		return found
	})
}
