package postings

import (
	"context"
	"encoding/binary"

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
	slots    [][]int32 // by segment and document
}

// Reader returns a snapshot, which must be closed.
func (x *Index) Reader() (*Reader, error) {
	r := &Reader{Reached: x.Reached()}
	x.mu.Lock()
	defer x.mu.Unlock()
	var err error
	if r.snapshot, err = snapshotOf(x.bleve); err != nil {
		return nil, err
	}
	current := map[uint64][]int32{}
	for _, s := range r.snapshot.Segments() {
		slots, known := x.slots[s.Id()]
		if !known {
			slots = make([]int32, s.Segment().Count())
			for number := range slots {
				id, err := s.DocID(uint64(number))
				if err != nil {
					r.Close()
					return nil, err
				}
				slots[number] = x.slotOf(binary.BigEndian.Uint32(id))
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
	for _, slots := range r.slots {
		for _, slot := range slots {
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
	// Weighed asks for each posting's weight, in a counted field.
	Weighed bool
}

// Each calls visit for every turn that holds a term of the scan, once per term.
// The weight is the term's count over the square root of the field's length.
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
			postings = list.Iterator(scan.Weighed, scan.Weighed, false, postings)
			for {
				posting, err := postings.Next()
				if err != nil {
					return err
				}
				if posting == nil {
					break
				}
				var weight float32
				if scan.Weighed {
					weight = float32(posting.Frequency()) * float32(posting.Norm())
				}
				if slot := r.slots[i][posting.Number()]; slot >= 0 {
					visit(entry.Term, slot, weight)
				}
			}
		}
	}
	return nil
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
