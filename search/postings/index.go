// Package postings wraps a Bleve index of stored turns, with their terms but
// neither text nor positions. It says which turns hold a term.
package postings

import (
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"

	"turnlog/search/store"
)

// Index is safe for concurrent use.
type Index struct {
	dir     string
	bleve   bleve.Index
	reached atomic.Uint32
	slotOf  func(revision uint32) int32

	mu    sync.Mutex
	slots map[uint64]*slotTable // by segment

	checking sync.Mutex
	seen     map[string]fs.FileInfo // the segments' files

	writing     sync.Mutex
	writeFailed chan error
	mergePause  time.Duration // belongs to the goroutine that merges
	closing     chan struct{}
	crashed     context.Context // ends if one of Bleve's goroutines dies
	crash       context.CancelCauseFunc
}

var reachedKey = []byte("reached")

func config(readOnly bool) map[string]any {
	return map[string]any{
		"read_only":              readOnly,
		"asyncErrorCallbackName": callbackName,
		"eventCallbackName":      callbackName,
		// A batch that Bleve itself waits for is freed if it cannot be written,
		// and yet stays in the index, where it breaks every search. See write.
		"unsafe_batch": true,
		"bolt_timeout": "1s",
		// The default floor treats every batch as tiny, and merges the same
		// documents over and over. Few segments matter too: half of a small one
		// is terms that the others have as well.
		"scorchMergePlanOptions": map[string]any{"FloorSegmentSize": 400, "MaxSegmentsPerTier": 4, "TierGrowth": 7},
	}
}

// Open opens or creates an index. Readers name turns by what slotOf says of
// their revisions, which must never change; a negative slot hides a turn.
func Open(dir string, slotOf func(revision uint32) int32) (_ *Index, err error) {
	defer store.Guard(&err)()
	x := &Index{dir: dir, slotOf: slotOf, writeFailed: make(chan error, 1), closing: make(chan struct{})}
	x.crashed, x.crash = context.WithCancelCause(context.Background())
	watched.Store(segmentsDir(dir), x)
	if _, statErr := os.Stat(dir); errors.Is(statErr, fs.ErrNotExist) {
		x.bleve, err = bleve.NewUsing(dir, bleve.NewIndexMapping(), scorch.Name, scorch.Name, config(false))
		_ = os.Chmod(filepath.Join(dir, "index_meta.json"), 0o600) // the one file that Bleve leaves readable
	} else {
		x.bleve, err = bleve.OpenUsing(dir, config(false))
	}
	if err != nil {
		watched.Delete(segmentsDir(dir))
		return nil, err
	}
	watched.Store(engineOf(x.bleve), x)
	reached, err := x.bleve.GetInternal(reachedKey)
	if err = errors.Join(err, x.Intact()); err != nil {
		return nil, errors.Join(err, x.Close())
	}
	if len(reached) > 0 {
		x.reached.Store(binary.BigEndian.Uint32(reached))
	}
	return x, nil
}

// Close closes the index. A goroutine that died may have left Bleve's locks held:
// the files then stay open, and the error is ErrDamaged.
func (x *Index) Close() error {
	defer watched.Delete(segmentsDir(x.dir))
	defer watched.Delete(engineOf(x.bleve))
	close(x.closing)
	closed := make(chan error, 1)
	go func() {
		var err error
		defer func() { closed <- err }()
		defer store.Guard(&err)()
		err = x.bleve.Close()
	}()
	select {
	case err := <-closed:
		return errors.Join(err, context.Cause(x.crashed))
	case <-x.crashed.Done():
		return context.Cause(x.crashed)
	}
}

// Reached returns the revision up to which turns have been added.
func (x *Index) Reached() uint32 { return x.reached.Load() }

// Add indexes a batch, and empties it. Its turns and the new value of Reached
// get to the disk together, so that work resumes rightly after a crash.
func (x *Index) Add(b *Batch) (err error) {
	defer store.Guard(&err)()
	if b.err != nil {
		return b.err
	}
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
	if err := x.write(batch); err != nil {
		return err
	}
	x.reached.Store(reached)
	return nil
}

// write waits until a batch is on the disk, or an attempt to put it there has failed.
func (x *Index) write(batch *bleve.Batch) error {
	x.writing.Lock()
	defer x.writing.Unlock()
	if err := x.Intact(); err != nil {
		return err
	}
	select {
	case <-x.writeFailed: // old news; if it still holds, it comes again
	default:
	}
	written := make(chan error, 1)
	batch.SetPersistedCallback(func(err error) { written <- err })
	if err := x.bleve.Batch(batch); err != nil {
		return err
	}
	select {
	case err := <-written:
		return errors.Join(err, x.Intact())
	case err := <-x.writeFailed:
		return err
	case <-x.crashed.Done():
		return context.Cause(x.crashed)
	}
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
	return x.write(batch)
}

func engineOf(opened bleve.Index) *scorch.Scorch {
	engine, _ := opened.Advanced() // it never fails
	return engine.(*scorch.Scorch)
}

func snapshotOf(opened bleve.Index) (*scorch.IndexSnapshot, error) {
	reader, err := engineOf(opened).Reader()
	if err != nil {
		return nil, err
	}
	return reader.(*scorch.IndexSnapshot), nil
}
