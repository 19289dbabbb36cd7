// Package index holds everything that is derived from the transcripts: their
// turns in a store, the terms of those in two Bleve indexes, and the catalog.
//
// Writes go in that order, and each step can be redone from the one before, so
// a crash loses only time. One goroutine writes, through a Writer. Any number
// read, through a View or a Reader.
package index

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"turnlog/search/postings"
	"turnlog/search/store"
)

// Index is one index on the disk, opened.
type Index struct {
	dir   string
	epoch uint64
	store *store.Store
	terms [len(Parts)]*postings.Index
	view  atomic.Pointer[View]

	// use is held for reading by whoever reads the files, and for writing by whoever closes them.
	use    sync.RWMutex
	closed bool

	failure   atomic.Pointer[error]
	onFailure func()
}

var termsFolders = [...]string{Messages: "messages.bleve", Details: "details.bleve"}

// ErrDamaged says that a read met damage in the index, which is being repaired.
var ErrDamaged = store.ErrDamaged

// open opens or creates the index in dir. Unless it was closed cleanly, all of
// it is read first, to find damage.
func open(dir string, closedAs cleanState) (_ *Writer, err error) {
	x := &Index{dir: dir, epoch: closedAs.epoch, onFailure: func() {}}
	defer func() {
		if err != nil {
			_ = x.close() // the first error says more
		}
	}()
	defer store.Guard(&err)()

	var records []store.Record
	if x.store, records, err = store.Open(filepath.Join(dir, "store")); err != nil {
		return nil, err
	}
	if !closedAs.clean {
		if err := x.verify(); err != nil {
			return nil, err
		}
	}
	for part, name := range termsFolders {
		if x.terms[part], err = postings.Open(filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	w, live, err := newWriter(x, records)
	if err != nil || closedAs.complete {
		return w, err
	}
	for _, part := range Parts {
		indexed, err := x.terms[part].Blocks()
		if err != nil {
			return nil, err
		}
		if n := len(indexed); n > 0 && indexed[n-1] > x.store.LastID() {
			return nil, fmt.Errorf("%w: %s is ahead of the store", ErrDamaged, termsFolders[part])
		}
		w.unindexed[part].ids = slices.DeleteFunc(slices.Clone(live), func(id uint32) bool {
			_, found := slices.BinarySearch(indexed, id)
			return found
		})
	}
	return w, nil
}

func (x *Index) verify() error {
	if err := x.store.Verify(); err != nil {
		return err
	}
	for _, name := range termsFolders {
		if err := postings.Verify(filepath.Join(x.dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// View returns what was last published.
func (x *Index) View() *View { return x.view.Load() }

// Failure returns why the index has to be reopened, if it has to.
func (x *Index) Failure() error {
	if err := x.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Fail records that the index has to be reopened.
func (x *Index) Fail(cause error) {
	if x.failure.CompareAndSwap(nil, &cause) {
		x.onFailure()
	}
}

// Damaged has the index repaired after a failed read, and words the error for the reader.
func (x *Index) Damaged(cause error) error {
	if !errors.Is(cause, ErrDamaged) {
		cause = fmt.Errorf("%w: %w", ErrDamaged, cause)
	}
	x.Fail(cause)
	return fmt.Errorf("%w; it is being repaired, so try again in a moment", cause)
}

// close waits for the readers.
func (x *Index) close() error {
	x.use.Lock()
	defer x.use.Unlock()
	return x.closeLocked()
}

func (x *Index) closeLocked() error {
	if x.closed {
		return nil
	}
	x.closed = true
	var errs []error
	for _, terms := range x.terms {
		if terms != nil {
			errs = append(errs, terms.Close())
		}
	}
	if x.store != nil {
		errs = append(errs, x.store.Close())
	}
	return errors.Join(errs...)
}
