package search

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"turnlog/search/postings"
	"turnlog/search/store"
)

// index is everything that is derived from the transcripts: the store, a Bleve
// index for each half of a turn, and the catalog. Writes go in that order, and
// each step can be redone from the one before, so a crash loses only time.
type index struct {
	dir    string
	epoch  uint64
	store  *store.Store
	halves [2]*half

	// use is held for reading by whoever touches the files, and for writing by
	// whoever closes them.
	use    sync.RWMutex
	closed bool
	// caughtUp says that the work half has had every turn since it last fell
	// far behind.
	caughtUp atomic.Bool

	recall   recall
	holdings holdings
	catalog  atomic.Pointer[catalog]
	// revisions maps slots to revisions. It only grows.
	revisions atomic.Pointer[[]uint32]

	// These belong to whoever holds Library.writing.
	entries      map[string]*entry
	lastRevision uint32
	retired      []retired
}

var halfFolders = [...]string{store.Talk: "talk.bleve", store.Work: "work.bleve"}

// retired turns are out of the catalog, but stay stored for a while for the
// readers that still hold an older one.
type retired struct {
	revisions []uint32
	since     time.Time
}

// openIndex opens or creates the index in dir. With verify it reads all of it
// first, to find damage.
func openIndex(dir string, epoch uint64, verify bool) (x *index, err error) {
	x = &index{dir: dir, epoch: epoch, entries: map[string]*entry{}}
	defer func(opening *index) {
		if err != nil {
			opening.close()
		}
	}(x)
	defer store.Guard(&err)()

	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if x.store, err = store.Open(filepath.Join(dir, "turns.db")); err != nil {
		return nil, err
	}
	if verify {
		if err := x.store.Verify(); err != nil {
			return nil, err
		}
	}
	if err := x.load(); err != nil {
		return nil, err
	}
	for which, name := range halfFolders {
		if verify {
			if err := postings.Verify(filepath.Join(dir, name)); err != nil {
				return nil, err
			}
		}
		opened, err := postings.Open(filepath.Join(dir, name), x.slotOf)
		if err != nil {
			return nil, err
		}
		x.halves[which] = &half{Index: opened, which: store.Half(which), prepared: opened.Reached()}
		if err := x.checkAgreement(x.halves[which]); err != nil {
			return nil, err
		}
	}
	return x, nil
}

func (x *index) load() error {
	revisions, last, err := x.store.Revisions()
	if err != nil {
		return err
	}
	x.revisions.Store(&revisions)
	x.lastRevision = last
	if err := x.loadEntries(); err != nil {
		return err
	}
	unused := slices.Clone(revisions)
	for _, e := range x.entries {
		for _, slot := range e.slots {
			unused[slot] = 0
		}
	}
	if unused = slices.DeleteFunc(unused, func(revision uint32) bool { return revision == 0 }); len(unused) > 0 {
		x.retired = []retired{{revisions: unused}}
	}
	return nil
}

// loadEntries decodes on every core, since that is the longest step of a command
// with no server.
func (x *index) loadEntries() error {
	var decoders errgroup.Group
	decoders.SetLimit(16 * runtime.GOMAXPROCS(0)) // enough waiting that no core idles
	var entering sync.Mutex
	err := x.store.Records(func(path string, record []byte) error {
		record = bytes.Clone(record)
		decoders.Go(func() error {
			e, err := x.admit(record)
			if err != nil {
				return err
			}
			entering.Lock()
			defer entering.Unlock()
			x.entries[path] = e
			return nil
		})
		return nil
	})
	return cmp.Or(err, decoders.Wait())
}

// checkAgreement finds a Bleve index that lacks turns it claims to have, or is
// ahead of the store. Bleve itself opens such an index without complaint.
func (x *index) checkAgreement(h *half) error {
	reader, err := h.Reader()
	if err != nil {
		return err
	}
	defer reader.Close()
	indexed := make([]bool, len(*x.revisions.Load()))
	for slot := range reader.Slots {
		indexed[slot] = true
	}
	agree := reader.Reached <= x.lastRevision
	for _, e := range x.entries {
		for i, turn := range e.outline() {
			agree = agree && (indexed[e.slots[i]] || turn.Revision > reader.Reached)
		}
	}
	if !agree {
		return fmt.Errorf("%w: %s does not agree with the store", store.ErrDamaged, halfFolders[h.which])
	}
	return nil
}

// slotOf returns -1 for a revision that the store did not hold when it was
// opened, and has not been given since.
func (x *index) slotOf(revision uint32) int32 {
	slot, ok := slices.BinarySearch(*x.revisions.Load(), revision)
	if !ok {
		return -1
	}
	return int32(slot)
}

// intact reports ErrDamaged if something else has changed the open index's files.
func (x *index) intact() error {
	return errors.Join(x.store.Intact(), x.halves[store.Talk].Intact(), x.halves[store.Work].Intact())
}

func (x *index) close() error {
	if x.closed {
		return nil
	}
	x.closed = true
	var errs []error
	for _, h := range x.halves {
		if h != nil {
			errs = append(errs, h.Close())
		}
	}
	if x.store != nil {
		errs = append(errs, x.store.Close())
	}
	return errors.Join(errs...)
}
