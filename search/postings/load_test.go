package postings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"turnlog/search/words"
)

// numberedWords returns w0 to w<count-1>.
func numberedWords(count int) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, "w%d ", n)
	}
	return text.String()
}

func TestALoadOfSeveralSegmentsFindsEachBlockOnce(t *testing.T) {
	x := newIndex(t)
	defer x.holdMerges()()
	must(t, loadOf(x.NewLoad(), false, 1, "w7", numberedWords(3*segmentTerms), "w9999 zebra").Commit(t.Context()))
	expectIn(t, x, "w7", 1, 2)
	expectIn(t, x, "w9999", 2, 3)
	r, release, err := x.Reader(allIDs)
	must(t, err)
	defer release()
	var found []int32
	must(t, r.Scan(t.Context(), Scan{Field: "text", From: "w", Before: "x", Form: func(string) words.Form { return words.Longer }}, func(p Posting) { found = append(found, p.Ordinal) }))
	if !slices.Equal(found, []int32{1, 2, 3}) {
		t.Errorf("a prefix over %d segments is in %v", len(r.segments), found)
	}
}

func TestABlockWithMoreTermsThanABatchKeepsThemAll(t *testing.T) {
	x := newIndex(t)
	must(t, loadOf(x.NewLoad(), false, 1, "w0", numberedWords(mostBatchTerms+10), "w1").Commit(t.Context()))
	expectIn(t, x, "w0", 1, 2)
	expectIn(t, x, "w1", 2, 3)
	expectIn(t, x, fmt.Sprint("w", mostBatchTerms+9), 2)
	if blocks, err := x.Blocks(); !slices.Equal(blocks, []uint32{1, 2, 3}) || err != nil {
		t.Errorf("the blocks are %v, %v", blocks, err)
	}
}

func TestTermsThatWentAheadCountOnlyOnceCommitted(t *testing.T) {
	x := newIndex(t)
	load := loadOf(x.NewLoad(), false, 1, "both early")
	must(t, load.write(t.Context(), false))
	expectIn(t, x, "early")
	must(t, loadOf(load, false, 2, "both late").Commit(t.Context()))
	expectIn(t, x, "early", 1)
	expectIn(t, x, "late", 2)
	expectIn(t, x, "both", 1, 2)
}

func TestALoadThatWasNeverCommittedIsIgnoredAndThenErased(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "index")
	x := openIn(t, dir)
	must(t, loadOf(x.NewLoad(), true, 1, "shared", "secretword").write(t.Context(), false))
	must(t, x.Close())

	x = openIn(t, dir)
	defer x.Close()
	if blocks, err := x.Blocks(); len(blocks) > 0 || err != nil {
		t.Fatalf("the blocks are %v, %v", blocks, err)
	}
	must(t, loadOf(x.NewLoad(), false, 1, "shared").Commit(t.Context()))
	expectIn(t, x, "shared", 1)
	expectIn(t, x, "secretword")

	stale, err := x.FindStale(func(id uint32) bool { return id == 2 })
	must(t, err)
	load := x.NewLoad()
	for _, s := range stale {
		load.Replace(s)
	}
	must(t, load.Commit(t.Context()))
	must(t, x.Reclaim(t.Context()))
	if expectIn(t, x, "shared", 1); hasTerm(t, x, "secretword") {
		t.Error("the word is still in the index")
	}
}
