package postings

import (
	"github.com/blevesearch/bleve/v2/index/scorch"
)

// Reader is a snapshot of an index, for one goroutine.
//
// It reads Bleve's segments directly. A search needs every turn that holds a
// term, and Bleve's own searchers would look up each one's id, and each term
// of a prefix in every segment.
type Reader struct {
	// Reached is the revision up to which the snapshot is complete.
	Reached  uint32
	snapshot *scorch.IndexSnapshot
	slots    []*slotTable // by segment
}

// slotTable has the slots of each of a segment's documents.
type slotTable struct {
	starts []int32 // by document, with one more for the end
	slots  []int32
}

func (x *Index) newSlotTable(s *scorch.SegmentSnapshot) (*slotTable, error) {
	table := &slotTable{starts: []int32{0}}
	for number := range s.Segment().Count() {
		id, err := s.DocID(number)
		if err != nil {
			return nil, err
		}
		for _, revision := range revisionsIn(id) {
			table.slots = append(table.slots, x.slotOf(revision))
		}
		table.starts = append(table.starts, int32(len(table.slots)))
	}
	return table, nil
}

// Reader returns a snapshot, which must be closed.
func (x *Index) Reader() (*Reader, error) {
	if err := x.Intact(); err != nil {
		return nil, err
	}
	r := &Reader{Reached: x.Reached()}
	x.mu.Lock()
	defer x.mu.Unlock()
	var err error
	if r.snapshot, err = snapshotOf(x.bleve); err != nil {
		return nil, err
	}
	current := map[uint64]*slotTable{}
	for _, s := range r.snapshot.Segments() {
		slots, known := x.slots[s.Id()]
		if !known {
			if slots, err = x.newSlotTable(s); err != nil {
				r.Close()
				return nil, err
			}
		}
		current[s.Id()] = slots
		r.slots = append(r.slots, slots)
	}
	x.slots = current
	return r, nil
}

// Close releases the snapshot.
func (r *Reader) Close() { _ = r.snapshot.Close() } // it fails only to unmap a file

// Slots yields every turn in the snapshot.
func (r *Reader) Slots(yield func(slot int32) bool) {
	for _, table := range r.slots {
		for _, slot := range table.slots {
			if slot >= 0 && !yield(slot) {
				return
			}
		}
	}
}
