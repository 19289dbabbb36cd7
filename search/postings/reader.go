package postings

import (
	"maps"

	"github.com/RoaringBitmap/roaring/v2"
	segment "github.com/blevesearch/scorch_segment_api/v2"

	"turnlog/search/store"
)

// Reader is an index at one moment. It names blocks by their ordinals among the store's ids.
//
// It reads Bleve's segments directly. A search needs every block that holds
// a term, and Bleve's own searchers would look up each one's id, and each term
// of a prefix in every segment.
type Reader struct {
	segments []readSegment
	loads    loadOrdinals
}

type readSegment struct {
	segment.Segment
	deleted *roaring.Bitmap
	table   *documentTable
}

// loadOrdinals has the blocks of each committed load, by its serial. One that is not stored is negative.
type loadOrdinals map[uint64][]int32

// documentTable says what each of a segment's documents stands for.
type documentTable struct {
	serials  map[uint64]uint64 // of the documents of terms
	ordinals []int32           // by document: negative unless it is that of a stored block
	loads    loadOrdinals

	generation int    // of the store.IDs that it was made with
	lastID     uint32 // in those
	beyond     bool   // some block is newer than those
}

func newDocumentTable(s segment.Segment, ids store.IDs) (*documentTable, error) {
	t := &documentTable{serials: map[uint64]uint64{}, ordinals: make([]int32, s.Count()), loads: loadOrdinals{}, generation: ids.Generation, lastID: lastOf(ids)}
	last := -1
	ordinalOf := func(id uint32) int32 {
		last, t.beyond = ids.Ordinal(id, last), t.beyond || id > t.lastID
		return int32(last)
	}
	for number := range s.Count() {
		id, err := s.DocID(number)
		if err != nil {
			return nil, err
		}
		t.ordinals[number] = -1
		switch kind, serial, blocks := parseID(id); kind {
		case termsDocument:
			t.serials[number] = serial
		case blockDocument:
			t.ordinals[number] = ordinalOf(blocks[0])
		case loadDocument:
			ordinals := make([]int32, len(blocks))
			for i, block := range blocks {
				ordinals[i] = ordinalOf(block)
			}
			t.loads[serial] = ordinals
		}
	}
	return t, nil
}

func lastOf(ids store.IDs) uint32 {
	if len(ids.List) == 0 {
		return 0
	}
	return ids.List[len(ids.List)-1]
}

func (t *documentTable) fits(ids store.IDs) bool {
	return t != nil && t.generation == ids.Generation && (!t.beyond || lastOf(ids) <= t.lastID)
}

// Reader returns the index as it is now. It can be read until release is called.
func (x *Index) Reader(ids store.IDs) (r *Reader, release func(), err error) {
	if err := x.Intact(); err != nil {
		return nil, nil, err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	snapshot, err := snapshotOf(x.bleve)
	if err != nil {
		return nil, nil, err
	}
	release = func() { _ = snapshot.Close() } // it fails only to unmap a file
	r = &Reader{loads: x.loads}
	current := map[uint64]*documentTable{}
	for _, s := range snapshot.Segments() {
		table := x.tables[s.Id()]
		if !table.fits(ids) {
			if table, err = newDocumentTable(s.Segment(), ids); err != nil {
				release()
				return nil, nil, err
			}
		}
		current[s.Id()], r.segments = table, append(r.segments, readSegment{s.Segment(), s.Deleted(), table})
	}
	if !maps.Equal(current, x.tables) {
		r.loads = loadOrdinals{}
		for _, table := range current {
			maps.Copy(r.loads, table.loads)
		}
	}
	x.tables, x.loads = current, r.loads
	return r, release, nil
}
