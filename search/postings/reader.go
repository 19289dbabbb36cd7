package postings

import (
	"github.com/RoaringBitmap/roaring/v2"
	index "github.com/blevesearch/bleve_index_api"
	segment "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"

	"turnlog/search/store"
)

// Segment is a part of an index that never changes.
//
// Searches read Bleve's segments directly. A search needs every block that holds
// a term, and Bleve's own searchers would look up each one's id, and each term
// of a prefix in every segment.
type Segment struct {
	segment segment.Segment
	deleted *roaring.Bitmap
	table   *blockTable
}

// blockTable has the ordinals of the blocks of each of a segment's documents.
type blockTable struct {
	starts   []int32 // by document, with one more for the end
	ordinals []int32 // negative for a block that is not stored
	kinds    []byte  // by document

	generation int    // of the store.IDs that it was made with
	lastID     uint32 // in those
	beyond     bool   // some block is newer than those
}

func newBlockTable(s segment.Segment, ids store.IDs) (*blockTable, error) {
	table := &blockTable{starts: make([]int32, 1, s.Count()+1), generation: ids.Generation, lastID: lastOf(ids)}
	for number := range s.Count() {
		document, err := s.DocID(number)
		if err != nil {
			return nil, err
		}
		ordinal := -1
		for _, id := range blocksIn(document) {
			ordinal = ids.Ordinal(id, ordinal)
			table.ordinals, table.beyond = append(table.ordinals, int32(ordinal)), table.beyond || id > table.lastID
		}
		table.kinds = append(table.kinds, document[0])
		table.starts = append(table.starts, int32(len(table.ordinals)))
	}
	return table, nil
}

func lastOf(ids store.IDs) uint32 {
	if len(ids.List) == 0 {
		return 0
	}
	return ids.List[len(ids.List)-1]
}

func (t *blockTable) fits(ids store.IDs) bool {
	return t != nil && t.generation == ids.Generation && (!t.beyond || lastOf(ids) <= t.lastID)
}

// Segments returns the index as it is now, which names blocks by their ordinals
// among ids. The segments can be read until release is called.
func (x *Index) Segments(ids store.IDs) (segments []Segment, release func(), err error) {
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
	current := map[uint64]*blockTable{}
	for _, s := range snapshot.Segments() {
		table := x.tables[s.Id()]
		if !table.fits(ids) {
			if table, err = newBlockTable(s.Segment(), ids); err != nil {
				release()
				return nil, nil, err
			}
		}
		current[s.Id()], segments = table, append(segments, Segment{s.Segment(), s.Deleted(), table})
	}
	x.tables = current
	return segments, release, nil
}

// InMemory makes a segment of a batch that belongs to no Index, and empties the
// batch. The segment names blocks by their ordinals among ids.
func InMemory(b *Batch, ids store.IDs) (Segment, error) {
	var documents []index.Document
	for _, d := range b.takeDocuments() {
		d.AddIDField()
		d.VisitFields(index.Field.Analyze)
		documents = append(documents, d)
	}
	built, _, err := new(zap.ZapPlugin).New(documents)
	if err != nil {
		return Segment{}, err
	}
	table, err := newBlockTable(built, ids)
	return Segment{segment: built, table: table}, err
}
