// Package store keeps parsed turns and the catalog's records in one bbolt file,
// so that no page or search has to read a transcript.
//
// A stored turn never changes. It has a revision, a number that only rises; a
// turn that changes in its transcript is stored again under a new one.
package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"
)

var (
	recordsBucket = []byte("records")
	ledgersBucket = []byte("ledgers")
	halfBuckets   = [...][]byte{Talk: []byte("talk"), Work: []byte("work")}
)

// Errors of the store.
var (
	ErrMissing = errors.New("no such turn in the store")
	ErrDamaged = errors.New("the index is damaged")
	ErrInUse   = errors.New("another process is using it")
)

// Store is safe for concurrent use.
type Store struct {
	db   *bbolt.DB
	file *os.File

	// A panic inside bbolt can leave its locks held, so after one it is never
	// called again.
	beginning sync.Mutex
	broken    atomic.Bool

	writing sync.Mutex
	seen    fs.FileInfo // the file after the last write
}

// Open opens or creates a store.
func Open(path string) (_ *Store, err error) {
	defer Guard(&err)()
	s := &Store{}
	open := func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		s.file, err = os.OpenFile(name, flag, mode)
		return s.file, err
	}
	s.db, err = bbolt.Open(path, 0o600, &bbolt.Options{
		Timeout: time.Second, FreelistType: bbolt.FreelistMapType, OpenFile: open,
		PageSize: 1024, // a value is padded to whole pages
	})
	if errors.Is(err, berrors.ErrTimeout) {
		return nil, ErrInUse
	}
	if err != nil {
		return nil, err
	}
	s.seen, _ = Unchanged(path, nil)
	var empty bool
	if err = s.view(func(tx *bbolt.Tx) error { empty = tx.Bucket(recordsBucket) == nil; return nil }); err == nil && empty {
		err = s.update(func(tx *bbolt.Tx) error {
			for _, name := range append(halfBuckets[:], recordsBucket, ledgersBucket) {
				if _, err := tx.CreateBucket(name); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close closes the file.
func (s *Store) Close() error {
	if s.broken.Load() {
		return errors.Join(ErrDamaged, s.file.Close())
	}
	return s.db.Close()
}

// Change is a set of writes that happen together or not at all.
type Change struct {
	Records map[string][]byte // by name; nil deletes
	Ledgers map[string][]byte // encoded, by their record's name, with which they are deleted
	Turns   []Turn            // in order of revision
	Retired []uint32          // revisions to delete
}

// Turn is a packed turn.
type Turn struct {
	Revision uint32
	Halves   [2][]byte
}

// Write applies a change.
func (s *Store) Write(change Change) error {
	return s.update(func(tx *bbolt.Tx) error {
		var errs []error
		records, ledgers := tx.Bucket(recordsBucket), tx.Bucket(ledgersBucket)
		for name, record := range change.Records {
			if record == nil {
				errs = append(errs, records.Delete([]byte(name)), ledgers.Delete([]byte(name)))
			} else {
				errs = append(errs, records.Put([]byte(name), withSum(record)))
			}
		}
		for name, ledger := range change.Ledgers {
			errs = append(errs, ledgers.Put([]byte(name), ledger))
		}
		for half, name := range halfBuckets {
			bucket := tx.Bucket(name)
			bucket.FillPercent = 1 // keys only ever come at the end
			for _, turn := range change.Turns {
				errs = append(errs, bucket.Put(keyOf(turn.Revision), turn.Halves[half]), bucket.SetSequence(uint64(turn.Revision)))
			}
			for _, revision := range change.Retired {
				errs = append(errs, bucket.Delete(keyOf(revision)))
			}
		}
		return errors.Join(errs...)
	})
}

// Section reads half of a turn into a buffer.
func (s *Store) Section(revision uint32, half Half, buffer *Buffer) (section *Section, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		value := tx.Bucket(halfBuckets[half]).Get(keyOf(revision))
		if value == nil {
			return ErrMissing
		}
		packed, err := withoutSum(value)
		if err == nil {
			section, err = buffer.unpack(packed)
		}
		return err
	})
	return section, err
}

// Has reports whether a turn is stored. If that cannot be told, it may be.
func (s *Store) Has(revision uint32) bool {
	missing := false
	_ = s.view(func(tx *bbolt.Tx) error {
		missing = tx.Bucket(halfBuckets[Talk]).Get(keyOf(revision)) == nil
		return nil
	})
	return !missing
}

// Records calls each for every record. Its bytes are valid during the call only.
func (s *Store) Records(each func(name string, record []byte) error) error {
	return s.view(func(tx *bbolt.Tx) error {
		return tx.Bucket(recordsBucket).ForEach(func(name, value []byte) error {
			record, err := withoutSum(value)
			if err != nil {
				return err
			}
			return each(string(name), record)
		})
	})
}

// Revisions lists the stored turns in order, and the last revision ever used.
func (s *Store) Revisions() (revisions []uint32, last uint32, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		bucket := tx.Bucket(halfBuckets[Talk])
		last = uint32(bucket.Sequence())
		return bucket.ForEach(func(key, _ []byte) error {
			revisions = append(revisions, binary.BigEndian.Uint32(key))
			return nil
		})
	})
	return revisions, last, err
}

// Verify reads every turn and ledger, and reports ErrDamaged if one is not as it was written.
func (s *Store) Verify() error {
	return s.view(func(tx *bbolt.Tx) error {
		var keys [len(halfBuckets)][]uint32
		for half, name := range halfBuckets {
			if err := tx.Bucket(name).ForEach(func(key, value []byte) error {
				keys[half] = append(keys[half], binary.BigEndian.Uint32(key))
				_, err := withoutSum(value)
				return err
			}); err != nil {
				return err
			}
		}
		if !slices.Equal(keys[Talk], keys[Work]) {
			return fmt.Errorf("%w: half of a turn is missing", ErrDamaged)
		}
		return tx.Bucket(ledgersBucket).ForEach(func(_, value []byte) error {
			_, err := withoutSum(value)
			return err
		})
	})
}

func keyOf(revision uint32) []byte { return binary.BigEndian.AppendUint32(nil, revision) }

// withSum adds the checksum that bbolt does not keep.
func withSum(value []byte) []byte {
	return binary.BigEndian.AppendUint32(value, crc32.ChecksumIEEE(value))
}

func withoutSum(value []byte) ([]byte, error) {
	end := len(value) - crc32.Size
	if end <= 0 || crc32.ChecksumIEEE(value[:end]) != binary.BigEndian.Uint32(value[end:]) {
		return nil, fmt.Errorf("%w: a checksum does not match", ErrDamaged)
	}
	return value[:end], nil
}
