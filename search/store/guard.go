package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"

	"go.etcd.io/bbolt"
)

// Guard turns a panic into ErrDamaged, and so too the fault from reading a
// mapped file that was cut short. Use it as `defer Guard(&err)()`.
func Guard(err *error) func() {
	before := debug.SetPanicOnFault(true)
	return func() {
		debug.SetPanicOnFault(before)
		if cause := recover(); cause != nil {
			*err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}
}

// Unchanged looks at a file, and reports ErrDamaged if it is gone, or is not as it
// was seen before. Damage that leaves no such trace is for checksums to find.
func Unchanged(path string, seen fs.FileInfo) (fs.FileInfo, error) {
	now, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return seen, fmt.Errorf("%w: %s is gone", ErrDamaged, path)
	case err != nil:
		return seen, nil
	case seen == nil || runtime.GOOS == "windows": // which updates the time of an open file when it likes
	case !os.SameFile(now, seen) || now.Size() != seen.Size() || !now.ModTime().Equal(seen.ModTime()):
		return seen, fmt.Errorf("%w: something else has changed %s", ErrDamaged, path)
	}
	return now, nil
}

// Intact reports ErrDamaged if something else has changed the store's file.
func (s *Store) Intact() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err := Unchanged(s.file.Name(), s.seen)
	return err
}

func (s *Store) view(read func(*bbolt.Tx) error) error { return s.transact(false, read) }

func (s *Store) update(write func(*bbolt.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	// Afterwards, damage could not be told from this write.
	if _, err := Unchanged(s.file.Name(), s.seen); err != nil {
		return err
	}
	defer func() { s.seen, _ = Unchanged(s.file.Name(), nil) }()
	return s.transact(true, write)
}

// transact is bbolt's View and Update, which clean up after a panic by reading
// the damaged file again.
func (s *Store) transact(writable bool, work func(*bbolt.Tx) error) (err error) {
	defer Guard(&err)()
	tx, err := s.begin(writable)
	if err != nil {
		return err
	}
	panicked := true
	defer func() { s.broken.CompareAndSwap(false, panicked) }()
	if err = work(tx); err == nil && writable {
		err = tx.Commit()
	} else if !s.broken.Load() {
		_ = tx.Rollback() // it fails only on a closed transaction
	}
	panicked = false
	return err
}

func (s *Store) begin(writable bool) (*bbolt.Tx, error) {
	s.beginning.Lock()
	defer s.beginning.Unlock()
	if s.broken.Load() {
		return nil, ErrDamaged
	}
	panicked := true
	defer func() { s.broken.CompareAndSwap(false, panicked) }()
	tx, err := s.db.Begin(writable)
	panicked = false
	return tx, err
}
