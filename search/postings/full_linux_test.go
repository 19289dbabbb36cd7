package postings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/bits-and-blooms/bitset"
	"time"
)

// limitFileSize makes this process's writes fail past a size, as on a full disk.
func limitFileSize(t *testing.T, bytes uint64) (lift func()) {
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: bytes, Max: usual.Max}))
	lift = func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }
	t.Cleanup(lift)
	return lift
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openIn(t *testing.T, dir string) *Index {
	x, err := Open(dir, func(revision uint32) int32 { return int32(revision) })
	must(t, err)
	return x
}

// addTurn adds a segment of several hundred KB.
func addTurn(x *Index, revision uint32) error {
	batch := x.NewBatch()
	batch.StartTurn(revision)
	field := batch.Field("text", false)
	field.Add([]byte("common"))
	for n := range uint64(20_000) {
		field.Add(fmt.Appendf(nil, "%x", (uint64(revision)<<20+n)*0x9e3779b97f4a7c15))
	}
	batch.EndTurn()
	return x.Add(batch)
}

func expectTurns(t *testing.T, x *Index, least int) {
	t.Helper()
	reader, err := x.Reader()
	must(t, err)
	defer reader.Close()
	holders := Holders{Turns: bitset.New(1 << 16)}
	must(t, reader.Gather(t.Context(), Scan{Field: "text", From: "common", Before: "commoo"}, &holders))
	if found := int(holders.Turns.Count()); found < least {
		t.Errorf("found %d turns of %d", found, least)
	}
}

func TestAFailedWriteLeavesTheIndexReadable(t *testing.T) {
	x := openIn(t, filepath.Join(t.TempDir(), "index"))
	defer x.Close()
	must(t, addTurn(x, 1))
	limitFileSize(t, 200_000)
	if err := addTurn(x, 2); err == nil || !strings.HasSuffix(err.Error(), syscall.EFBIG.Error()) || x.Reached() != 1 {
		t.Errorf("got %v, and reached %d", err, x.Reached())
	}
	expectTurns(t, x, 1)
}

func TestAMergeThatDoesNotFitCostsNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "index")
	x := openIn(t, dir)
	await := func(counter string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); engineOf(x.bleve).StatsMap()[counter] == uint64(0); time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%s stayed 0", counter)
			}
		}
	}
	const turns = 12
	must(t, addTurn(x, 1))
	files, err := segmentFiles(x.bleve)
	must(t, err)
	first, err := os.Stat(files[0])
	must(t, err)
	lift := limitFileSize(t, uint64(first.Size())*3/2)
	for revision := uint32(2); revision <= turns; revision++ {
		must(t, addTurn(x, revision))
	}
	await("TotFileMergeLoopErr")
	expectTurns(t, x, turns)
	lift()
	await("TotFileMergeIntroductionsDone")
	must(t, x.Close())

	must(t, Verify(dir))
	x = openIn(t, dir)
	defer x.Close()
	expectTurns(t, x, turns)
}
