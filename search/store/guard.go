package store

import (
	"fmt"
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

func (s *Store) view(read func(*bbolt.Tx) error) error { return s.transact(false, read) }

func (s *Store) update(write func(*bbolt.Tx) error) error { return s.transact(true, write) }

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
