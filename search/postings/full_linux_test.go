package postings

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// ranAlone runs the test in a process of its own, unless this is that process. The one that
// go test starts keeps a log of the files that it opens, which limitFileSize would break.
func ranAlone(t *testing.T) bool {
	const marker = "POSTINGS_TEST_ALONE"
	if os.Getenv(marker) != "" {
		return false
	}
	alone := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
	alone.Env = append(os.Environ(), marker+"=1")
	if output, err := alone.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return true
}

// limitFileSize makes this process's writes fail past a size, as on a full disk.
func limitFileSize(t *testing.T, bytes uint64) (lift func()) {
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: bytes, Max: usual.Max}))
	lift = func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }
	t.Cleanup(lift)
	return lift
}

// addLarge adds a segment of several hundred KB.
func addLarge(x *Index, id uint32) error {
	words := []string{"common"}
	for n := range uint64(segmentTerms - 1) {
		words = append(words, fmt.Sprintf("%x", (uint64(id)<<20+n)*0x9e3779b97f4a7c15))
	}
	return loadOf(x.NewLoad(), false, id, strings.Join(words, " ")).Commit(context.Background())
}

func expectBlocks(t *testing.T, x *Index, least int) {
	t.Helper()
	if found := len(postingsOf(t, x, "common")); found < least {
		t.Errorf("found %d blocks of %d", found, least)
	}
}

func TestAFailedWriteLeavesTheIndexReadable(t *testing.T) {
	if ranAlone(t) {
		return
	}
	x := openIn(t, filepath.Join(t.TempDir(), "index"))
	defer x.Close()
	must(t, addLarge(x, 1))
	limitFileSize(t, 200_000)
	if err := addLarge(x, 2); err == nil || !strings.HasSuffix(err.Error(), syscall.EFBIG.Error()) {
		t.Errorf("got %v", err)
	}
	expectBlocks(t, x, 1)
}

func TestAMergeThatDoesNotFitCostsNothing(t *testing.T) {
	if ranAlone(t) {
		return
	}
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
	const blocks = 12
	must(t, addLarge(x, 1))
	files, err := segmentFiles(x.bleve)
	must(t, err)
	first, err := os.Stat(files[0])
	must(t, err)
	lift := limitFileSize(t, uint64(first.Size())*3/2)
	for id := uint32(2); id <= blocks; id++ {
		must(t, addLarge(x, id))
	}
	await("TotFileMergeLoopErr")
	expectBlocks(t, x, blocks)
	lift()
	await("TotFileMergeIntroductionsDone")
	must(t, x.Close())

	must(t, Verify(dir))
	x = openIn(t, dir)
	defer x.Close()
	expectBlocks(t, x, blocks)
}
