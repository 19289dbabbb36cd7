package store

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"turnlog/search/codec"
	"turnlog/search/userfile"
)

// entry is one change in the journal. On the disk it has its length before it,
// and its checksum after it.
type entry struct {
	lastID  uint32
	placed  []placedBlob // new or moved, in order of id
	dropped []uint32     // in order
	records []Record
}

// Record is a named value. In the journal, an empty one deletes the record.
type Record struct{ Name, Value string }

const lengthBytes = 4

func (e *entry) code(c *codec.Codec) {
	codec.Number(c, &e.lastID)
	codec.List(c, &e.placed, func(b *placedBlob) {
		codec.Number(c, &b.pack)
		for _, n := range [...]*uint32{&b.id, &b.offset, &b.sizes[0], &b.sizes[1]} {
			codec.Number(c, n)
		}
	})
	codec.List(c, &e.dropped, func(id *uint32) { codec.Number(c, id) })
	codec.List(c, &e.records, func(r *Record) { c.Texts(&r.Name, &r.Value) })
}

func (e *entry) encode() []byte {
	size := 32 * (1 + len(e.placed))
	for _, r := range e.records {
		size += len(r.Name) + len(r.Value) + 8
	}
	c := codec.Writer(make([]byte, lengthBytes, size))
	e.code(c)
	encoded := c.Bytes()
	binary.BigEndian.PutUint32(encoded, uint32(len(encoded)-lengthBytes))
	return binary.BigEndian.AppendUint32(encoded, checksum(encoded[lengthBytes:]))
}

func (s *Store) journalPath() string { return filepath.Join(s.dir, "journal") }

// replayJournal stops at the first entry that is not whole, and cuts the journal
// there. What is left is an earlier state of the store.
func (s *Store) replayJournal() (records []Record, err error) {
	if s.journal, err = openFile(s.journalPath(), os.O_CREATE); err != nil {
		return nil, err
	}
	// Growing bit by bit would take five times the memory. These suit many short sessions.
	const usualRecordBytes, usualBlobs, mostExpected = 550, 2, 1 << 17
	expected := min(s.journal.size/usualRecordBytes, mostExpected)
	records, places := make([]Record, 0, expected), make(map[string]int, expected)
	s.ids.List, s.locations = make([]uint32, 0, usualBlobs*expected), make([]location, 0, usualBlobs*expected)
	r, end := bufio.NewReaderSize(s.journal, 64<<10), int64(0)
	var e entry
	for s.journal.size-end > lengthBytes {
		var length uint32
		if err := binary.Read(r, binary.BigEndian, &length); err != nil {
			return nil, err
		}
		size := int64(length) + crc32.Size
		if size > s.journal.size-end-lengthBytes {
			break
		}
		// The records point into this. Those that are written together are mostly replaced together, or never.
		buffer := make([]byte, size)
		if _, err := io.ReadFull(r, buffer); err != nil {
			return nil, err
		}
		encoded, ok := withoutSum(buffer)
		if !ok {
			break
		}
		e = entry{placed: e.placed[:0], records: e.records[:0]}
		e.code(codec.Reader(unsafe.String(unsafe.SliceData(encoded), len(encoded))))
		for _, r := range e.records {
			if place, known := places[r.Name]; known {
				records[place] = r
			} else {
				places[r.Name], records = len(records), append(records, r)
			}
		}
		s.apply(&e)
		end += lengthBytes + size
	}
	if end < s.journal.size {
		err = s.journal.cut(end)
	}
	return slices.DeleteFunc(records, func(r Record) bool { return r.Value == "" }), err
}

// commit returns once a change is on the disk. Its blobs get there before the journal names them.
func (s *Store) commit(e *entry) error {
	for _, pack := range s.packs {
		if err := pack.sync(); err != nil {
			return err
		}
	}
	if err := s.journal.append(e.encode()); err != nil {
		return err
	}
	if err := s.journal.sync(); err != nil {
		return err
	}
	s.apply(e)
	return nil
}

func (s *Store) apply(e *entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastID = e.lastID
	for _, blob := range e.placed {
		if n := len(s.ids.List); n == 0 || s.ids.List[n-1] < blob.id {
			s.ids.List, s.locations = append(s.ids.List, blob.id), append(s.locations, blob.location)
		} else if i, found := slices.BinarySearch(s.ids.List, blob.id); found {
			s.locations[i] = blob.location
		}
	}
	if len(e.dropped) == 0 {
		return
	}
	// The old list stays as it is, for those who hold it.
	ids, locations := make([]uint32, 0, len(s.ids.List)-len(e.dropped)), s.locations[:0]
	for i, id := range s.ids.List {
		if _, dropped := slices.BinarySearch(e.dropped, id); !dropped {
			ids, locations = append(ids, id), append(locations, s.locations[i])
		}
	}
	s.ids, s.locations = IDs{ids, s.ids.Generation + 1}, locations
}

// RewriteJournal replaces the journal with one that has only these records, so
// that no trace of earlier ones is left.
func (s *Store) RewriteJournal(records iter.Seq2[string, string]) error {
	if err := errors.Join(s.journal.intact(), s.journal.close()); err != nil { // Windows cannot replace an open file
		return err
	}
	err := userfile.Replace(s.journalPath(), func(w io.Writer) error {
		const recordsPerEntry = 1000
		e := &entry{lastID: s.lastID}
		for i, id := range s.ids.List {
			e.placed = append(e.placed, placedBlob{id, s.locations[i]})
		}
		for name, record := range records {
			if e.records = append(e.records, Record{name, record}); len(e.records) == recordsPerEntry {
				if _, err := w.Write(e.encode()); err != nil {
					return err
				}
				e = &entry{lastID: s.lastID}
			}
		}
		_, err := w.Write(e.encode())
		return err
	})
	reopened, openErr := openFile(s.journalPath(), 0)
	if openErr == nil {
		s.journal = reopened
	}
	return errors.Join(err, openErr)
}
