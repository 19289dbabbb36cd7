// Package store keeps the index's data on disk: numbered blobs that never
// change, and named records that do.
//
// Blobs are appended to pack files: first to drafts, and later, recompressed, to final
// packs. A journal lists where each one is, and holds the records. Nothing is overwritten
// in place, so a crash can only cut off the last change. Unlike a database with free pages,
// the store gives space back and keeps no trace of a blob once its pack has been rewritten.
package store

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"
)

// Errors of the store.
var (
	ErrMissing = errors.New("no such blob in the store")
	ErrDamaged = errors.New("the index is damaged")
	ErrInUse   = errors.New("another process is using it")
)

// Store can be read by any goroutine, and written by one.
type Store struct {
	dir     string
	lock    *flock.Flock
	journal *file
	lastID  uint32
	// active has the packs that take the next blobs, which need not exist yet.
	active      [packKinds]packID
	writeBuffer []byte

	mu        sync.RWMutex
	ids       IDs
	locations []location // in the order of ids
	packs     map[packID]*file
}

// IDs lists the stored blobs in order. A blob's index in the list is its ordinal.
type IDs struct {
	List []uint32
	// Generation rises when blobs are dropped. Until then the list only grows, so ordinals stay the same.
	Generation int
}

// Ordinal returns -1 for a blob that is not in the list. Blobs are mostly asked
// for in order, so the place after the last answer is tried first.
func (ids IDs) Ordinal(id uint32, last int) int {
	if next := last + 1; next < len(ids.List) && ids.List[next] == id {
		return next
	}
	if i, found := slices.BinarySearch(ids.List, id); found {
		return i
	}
	return -1
}

// Blob is two parts that can be read apart. Each is empty, or comes from a Compressor.
type Blob struct {
	ID    uint32
	Parts [2][]byte
}

// Change is a set of writes that happen together or not at all.
type Change struct {
	Blobs   []Blob            // in order of ID, and above all that are stored
	Records map[string]string // by name; an empty one deletes
	LastID  uint32            // the highest number that the caller has used for anything
}

// Open opens or creates the store in a folder, and returns its records. They are in the order
// in which they lie in memory, which makes going through them much quicker than any other.
func Open(dir string) (_ *Store, records []Record, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, err
	}
	s := &Store{dir: dir, lock: flock.New(filepath.Join(dir, "lock")), packs: map[packID]*file{}}
	if locked, err := s.lock.TryLock(); !locked {
		return nil, nil, cmp.Or(err, ErrInUse)
	}
	if records, err = s.replayJournal(); err == nil {
		err = s.openPacks()
	}
	if err != nil {
		return nil, nil, errors.Join(err, s.Close())
	}
	return s, records, nil
}

// Close closes the files.
func (s *Store) Close() error {
	errs := []error{s.journal.close()}
	for _, pack := range s.packs {
		errs = append(errs, pack.close())
	}
	return errors.Join(append(errs, s.lock.Close())...)
}

// IDs lists the blobs that are stored now.
func (s *Store) IDs() IDs {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.ids
}

// LastID returns the highest Change.LastID that was written.
func (s *Store) LastID() uint32 { return s.lastID }

// Write applies a change.
func (s *Store) Write(change Change) error {
	placed, err := s.appendBlobs(change.Blobs, draftPack)
	if err != nil {
		return err
	}
	e := &entry{lastID: max(s.lastID, change.LastID), placed: placed}
	for name, value := range change.Records {
		e.records = append(e.records, Record{name, value})
	}
	return s.commit(e)
}

// Read returns one part of a blob, for AppendData. It reuses the buffer if that is large enough.
func (s *Store) Read(id uint32, part int, buffer []byte) ([]byte, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	i, found := slices.BinarySearch(s.ids.List, id)
	if !found {
		return nil, ErrMissing
	}
	return readPart(s.packs[s.locations[i].pack], s.locations[i], part, buffer)
}

// Size returns the bytes that a blob takes on the disk, or 0 if it is not stored.
func (s *Store) Size(id uint32) int64 {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if i, found := slices.BinarySearch(s.ids.List, id); found {
		return s.locations[i].size()
	}
	return 0
}

// Bytes returns the size of the store's files.
func (s *Store) Bytes() int64 {
	total := s.journal.size
	for _, pack := range s.packs {
		total += pack.size
	}
	return total
}

// JournalBytes returns the size of the journal alone.
func (s *Store) JournalBytes() int64 { return s.journal.size }

// Verify reads every blob, and reports ErrDamaged if one is not as it was written.
func (s *Store) Verify() (err error) {
	var buffer []byte
	for _, at := range s.locations {
		for part := range at.sizes {
			if buffer, err = readPart(s.packs[at.pack], at, part, buffer); err != nil {
				return err
			}
		}
	}
	return nil
}

// Intact reports ErrDamaged if something else has changed the store's files.
func (s *Store) Intact() error {
	errs := []error{s.journal.intact()}
	for _, pack := range s.packs {
		errs = append(errs, pack.intact())
	}
	return cmp.Or(errs...)
}
