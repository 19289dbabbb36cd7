// Package postings wraps a Bleve index of stored turns, with their terms but
// neither text nor positions. It says which turns hold a term.
package postings

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"
	segment "github.com/blevesearch/scorch_segment_api/v2"

	"turnlog/search/store"
)

// Index is safe for concurrent use.
type Index struct {
	bleve   bleve.Index
	reached atomic.Uint32
	slotOf  func(revision uint32) int32

	mu    sync.Mutex
	slots map[uint64]*slotTable // by segment
}

var reachedKey = []byte("reached")

// Bleve retries a failed write at once, which on a full disk would take a core.
// The failure itself reaches us from Add.
const pauseAfterError = "pause"

func init() {
	scorch.RegistryAsyncErrorCallbacks[pauseAfterError] = func(error, string) { time.Sleep(300 * time.Millisecond) }
}

func config(readOnly bool) map[string]any {
	return map[string]any{
		"read_only":              readOnly,
		"asyncErrorCallbackName": pauseAfterError,
		"bolt_timeout":           "1s",
		// The default floor treats every batch as tiny, and merges the same
		// documents over and over. Few segments matter too: half of a small one
		// is terms that the others have as well.
		"scorchMergePlanOptions": map[string]any{"FloorSegmentSize": 400, "MaxSegmentsPerTier": 4, "TierGrowth": 7},
	}
}

// Open opens or creates an index. Readers name turns by what slotOf says of
// their revisions, which must never change; a negative slot hides a turn.
func Open(dir string, slotOf func(revision uint32) int32) (x *Index, err error) {
	defer store.Guard(&err)()
	x = &Index{slotOf: slotOf}
	if _, statErr := os.Stat(dir); errors.Is(statErr, fs.ErrNotExist) {
		x.bleve, err = bleve.NewUsing(dir, bleve.NewIndexMapping(), scorch.Name, scorch.Name, config(false))
		_ = os.Chmod(filepath.Join(dir, "index_meta.json"), 0o600) // the one file that Bleve leaves readable
	} else {
		x.bleve, err = bleve.OpenUsing(dir, config(false))
	}
	if err != nil {
		return nil, err
	}
	reached, err := x.bleve.GetInternal(reachedKey)
	if err != nil {
		return nil, errors.Join(err, x.Close())
	}
	if len(reached) > 0 {
		x.reached.Store(binary.BigEndian.Uint32(reached))
	}
	return x, nil
}

// Close closes the index.
func (x *Index) Close() error { return x.bleve.Close() }

// Reached returns the revision up to which turns have been added.
func (x *Index) Reached() uint32 { return x.reached.Load() }

// Add indexes a batch, and empties it. Its turns and the new value of Reached
// get to the disk together, so that work resumes rightly after a crash.
func (x *Index) Add(b *Batch) (err error) {
	defer store.Guard(&err)()
	b.endGroup()
	batch := x.bleve.NewBatch()
	for _, d := range b.documents {
		if err := batch.IndexAdvanced(d); err != nil {
			return err
		}
	}
	reached := b.last
	*b = Batch{} // Bleve has all it needs, and is about to take much memory itself
	batch.SetInternal(reachedKey, binary.BigEndian.AppendUint32(nil, reached))
	if err := x.bleve.Batch(batch); err != nil {
		return err
	}
	x.reached.Store(reached)
	return nil
}

// Delete removes turns. The document of a group goes with the last of its
// turns, so stays says whether some other revision is still stored.
func (x *Index) Delete(revisions []uint32, stays func(revision uint32) bool) (err error) {
	defer store.Guard(&err)()
	snapshot, err := snapshotOf(x.bleve)
	if err != nil {
		return err
	}
	defer snapshot.Close()
	sorted := slices.Sorted(slices.Values(revisions))
	goes := func(revision uint32) bool { _, found := slices.BinarySearch(sorted, revision); return found }
	batch := x.bleve.NewBatch()
	for _, s := range snapshot.Segments() {
		for number := range s.Segment().Count() {
			id, err := s.DocID(number)
			if err != nil {
				return err
			}
			turns := revisionsIn(id)
			if slices.ContainsFunc(turns, goes) && !slices.ContainsFunc(slices.DeleteFunc(turns, goes), stays) {
				batch.Delete(string(id))
			}
		}
	}
	return x.bleve.Batch(batch)
}

// Verify checks a closed index against the checksums in its segments, which
// Bleve writes but never reads. It opens the index without its background
// merging, which damage could crash beyond recovery.
func Verify(dir string) (err error) {
	defer store.Guard(&err)()
	opened, err := bleve.OpenUsing(dir, config(true))
	if err != nil {
		return err
	}
	defer opened.Close()
	snapshot, err := snapshotOf(opened)
	if err != nil {
		return err
	}
	defer snapshot.Close()
	for _, s := range snapshot.Segments() {
		if err := verifySegment(s.Segment().(segment.PersistedSegment).Path()); err != nil {
			return err
		}
	}
	return nil
}

func verifySegment(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	var written uint32
	if _, err := io.CopyN(sum, file, info.Size()-crc32.Size); err != nil {
		return err
	}
	if err := binary.Read(file, binary.BigEndian, &written); err != nil || written != sum.Sum32() {
		return fmt.Errorf("%w: the checksum of %s does not match", store.ErrDamaged, path)
	}
	return nil
}

func snapshotOf(opened bleve.Index) (*scorch.IndexSnapshot, error) {
	advanced, err := opened.Advanced()
	if err != nil {
		return nil, err
	}
	reader, err := advanced.Reader()
	if err != nil {
		return nil, err
	}
	return reader.(*scorch.IndexSnapshot), nil
}
