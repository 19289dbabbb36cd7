package postings

import (
	"context"
	"math/bits"

	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// Scan names the terms of a field from From up to Before.
type Scan struct {
	Field, From, Before string
	// Takes narrows the terms further. Optional.
	Takes func(term string) bool
}

// Posting says that a block holds a term.
type Posting struct {
	Ordinal int32
	Whole   bool // the term is Scan.From itself
	// These are known only in a counted field.
	Count uint32  // of the term in the block
	Norm  float32 // one over the square root of the field's length in the block
}

// Scan calls visit for the postings of the terms. In a field that is not counted,
// a block with several of the terms may be visited only once.
func (s Segment) Scan(ctx context.Context, scan Scan, visit func(Posting)) error {
	dictionary, err := s.segment.Dictionary(scan.Field)
	if err != nil {
		return err
	}
	r := scanner{Segment: s, visit: visit}
	var list segment.PostingsList
	var postings segment.PostingsIterator
	for terms := termsOf(dictionary, scan); ctx.Err() == nil; {
		entry, err := terms.Next()
		if entry == nil || err != nil {
			r.visitGroups()
			return err
		}
		if scan.Takes != nil && !scan.Takes(entry.Term) {
			continue
		}
		if list, err = dictionary.PostingsList([]byte(entry.Term), s.deleted, list); err != nil {
			return err
		}
		postings = list.Iterator(true, true, false, postings)
		if err := r.visitPostings(postings, entry.Term == scan.From); err != nil {
			return err
		}
	}
	return ctx.Err()
}

type scanner struct {
	Segment
	visit func(Posting)
	// groups has the bits of each group's blocks, by document. The many words of
	// a prefix name the same blocks, which are then looked up only once.
	groups []uint32
}

func (r *scanner) visitPostings(postings segment.PostingsIterator, whole bool) error {
	starts := r.table.starts
	for {
		posting, err := postings.Next()
		if posting == nil || err != nil {
			return err
		}
		number := posting.Number()
		if starts[number+1]-starts[number] > 1 {
			if r.groups == nil {
				r.groups = make([]uint32, len(starts))
			}
			r.groups[number] |= uint32(posting.Frequency())
		} else if ordinal := r.table.ordinals[starts[number]]; ordinal >= 0 {
			r.visit(Posting{ordinal, whole, uint32(posting.Frequency()), float32(posting.Norm())})
		}
	}
}

func (r *scanner) visitGroups() {
	for number, blocks := range r.groups {
		for ; blocks != 0; blocks &= blocks - 1 {
			if ordinal := r.table.ordinals[int(r.table.starts[number])+bits.TrailingZeros32(blocks)]; ordinal >= 0 {
				r.visit(Posting{Ordinal: ordinal})
			}
		}
	}
}

// lazyDictionary can list terms without counting their postings, which is several times faster.
type lazyDictionary interface {
	AutomatonIteratorOmitCount(segment.Automaton, []byte, []byte) segment.DictionaryIterator
}

func termsOf(dictionary segment.TermDictionary, scan Scan) segment.DictionaryIterator {
	iterate := dictionary.AutomatonIterator
	if lazy, ok := dictionary.(lazyDictionary); ok {
		iterate = lazy.AutomatonIteratorOmitCount
	}
	return iterate(nil, []byte(scan.From), []byte(scan.Before))
}
