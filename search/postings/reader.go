package postings

import (
	"context"
	"math/bits"

	"github.com/blevesearch/bleve/v2/index/scorch"
	segment "github.com/blevesearch/scorch_segment_api/v2"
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

// Scan names the terms of a field from From up to Before.
type Scan struct {
	Field, From, Before string
	// Takes narrows the terms further. Optional.
	Takes func(term string) bool
}

// Each calls visit for every turn that holds a term of the scan, once per term.
// In a counted field, the weight is the term's count over the square root of
// the field's length.
func (r *Reader) Each(ctx context.Context, scan Scan, visit func(term string, slot int32, weight float32)) error {
	var list segment.PostingsList
	var postings segment.PostingsIterator
	for i, s := range r.snapshot.Segments() {
		dictionary, err := s.Segment().Dictionary(scan.Field)
		if err != nil {
			return err
		}
		terms := termsOf(dictionary, scan)
		for {
			entry, err := terms.Next()
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				return err
			}
			if entry == nil {
				break
			}
			if scan.Takes != nil && !scan.Takes(entry.Term) {
				continue
			}
			// Deleted turns need no filter here: they have left the catalog before.
			if list, err = dictionary.PostingsList([]byte(entry.Term), nil, list); err != nil {
				return err
			}
			postings = list.Iterator(true, true, false, postings)
			if err := r.slots[i].each(postings, func(slot int32, weight float32) { visit(entry.Term, slot, weight) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *slotTable) each(postings segment.PostingsIterator, visit func(slot int32, weight float32)) error {
	for {
		posting, err := postings.Next()
		if posting == nil || err != nil {
			return err
		}
		number, frequency := posting.Number(), posting.Frequency()
		slots := t.slots[t.starts[number]:t.starts[number+1]]
		if len(slots) == 1 {
			if slots[0] >= 0 {
				visit(slots[0], float32(frequency)*float32(posting.Norm()))
			}
			continue
		}
		for turns := frequency; turns != 0; turns &= turns - 1 {
			if slot := slots[bits.TrailingZeros64(turns)]; slot >= 0 {
				visit(slot, 0)
			}
		}
	}
}

// termsOf spares the dictionary from counting each term's postings, if it can.
func termsOf(dictionary segment.TermDictionary, scan Scan) segment.DictionaryIterator {
	iterate := dictionary.AutomatonIterator
	if lazy, ok := dictionary.(interface {
		AutomatonIteratorOmitCount(segment.Automaton, []byte, []byte) segment.DictionaryIterator
	}); ok {
		iterate = lazy.AutomatonIteratorOmitCount
	}
	return iterate(nil, []byte(scan.From), []byte(scan.Before))
}
