// Package postings wraps a Bleve index of stored blocks, with their terms but
// not their text. It says which blocks hold a term.
//
// It uses Bleve below its documented search API. bleve_test.go has a test for
// each thing that it assumes, so that an upgrade which breaks one is noticed.
package postings

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/document"
	"github.com/blevesearch/bleve/v2/index/scorch"

	"turnlog/search/store"
)

// Index is safe for concurrent use.
type Index struct {
	dir   string
	bleve bleve.Index

	mu     sync.Mutex
	tables map[uint64]*documentTable // by segment
	loads  loadOrdinals              // of all those

	checking sync.Mutex
	seen     map[string]fs.FileInfo // the segments' files

	writeFailure, mergeFailure failures
	merged                     chan error    // of the merge that Reclaim has started, if any
	deleted                    int64         // documents, since Reclaim last merged all segments
	mergePause                 time.Duration // belongs to the goroutine that merges
	holds                      atomic.Int32  // on merging
	deferred                   atomic.Bool   // see DeferMerges
	closing                    chan struct{}
	crashed                    context.Context // ends if one of Bleve's goroutines dies
	crash                      context.CancelCauseFunc
}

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
		"scorchMergePlanOptions": map[string]any{"FloorSegmentSize": 400, "MaxSegmentsPerTier": 2, "TierGrowth": 10, "SegmentsPerMergeTask": segmentsPerMerge},
	}
}

// Open opens or creates an index.
func Open(dir string) (_ *Index, err error) {
	defer store.Guard(&err)()
	x := &Index{dir: dir, closing: make(chan struct{})}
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
	if err := x.Intact(); err != nil {
		return nil, errors.Join(err, x.Close())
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

// write waits until a change is on the disk, or an attempt to put it there has failed.
func (x *Index) write(documents []*document.Document, deleted []string) error {
	if err := x.Intact(); err != nil {
		return err
	}
	batch := x.bleve.NewBatch()
	for _, id := range deleted {
		x.deleted++
		batch.Delete(id)
	}
	for _, d := range documents {
		if err := batch.IndexAdvanced(d); err != nil {
			return err
		}
	}
	written, failed := make(chan error, 1), x.writeFailure.next()
	batch.SetPersistedCallback(func(err error) { written <- err })
	if err := x.bleve.Batch(batch); err != nil {
		return err
	}
	select {
	case err := <-written:
		return errors.Join(err, x.Intact())
	case <-failed.Done():
		return context.Cause(failed)
	case <-x.crashed.Done():
		return context.Cause(x.crashed)
	}
}

// eachDocument calls visit with the id of every document that is not deleted.
func (x *Index) eachDocument(visit func(id []byte)) (err error) {
	defer store.Guard(&err)()
	snapshot, err := snapshotOf(x.bleve)
	if err != nil {
		return err
	}
	defer snapshot.Close()
	for _, s := range snapshot.Segments() {
		for live := s.DocNumbersLive().Iterator(); live.HasNext(); {
			id, err := s.DocID(uint64(live.Next()))
			if err != nil {
				return err
			}
			visit(id)
		}
	}
	return nil
}

// Blocks lists the blocks that have been committed, in order.
func (x *Index) Blocks() (ids []uint32, err error) {
	err = x.eachDocument(func(document []byte) {
		if document[0] == loadDocument {
			_, _, blocks := parseID(document)
			ids = append(ids, blocks...)
		}
	})
	slices.Sort(ids)
	return slices.Compact(ids), err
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
