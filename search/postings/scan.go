package postings

import (
	"context"
	"math/bits"

	"turnlog/search/words"

	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// Scan names the terms of a field from From up to Before.
type Scan struct {
	Field, From, Before string
	// Form classifies each of them. Those that are unrelated are passed over.
	Form func(term string) words.Form
	// Only narrows the terms, far faster than Form could. Optional.
	Only segment.Automaton
}

// Posting says that a block holds a term.
type Posting struct {
	Ordinal int32
	Form    words.Form
	Count   uint32 // of the term in the block, in a counted field only
}

// Scan calls visit for the postings of the terms. In a field that is not counted,
// a block with several terms of one form may be visited only once for them.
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
		form := scan.Form(entry.Term)
		if form == words.Unrelated {
			continue
		}
		if list, err = dictionary.PostingsList([]byte(entry.Term), s.deleted, list); err != nil {
			return err
		}
		postings = list.Iterator(true, true, false, postings)
		if err := r.visitPostings(postings, form); err != nil {
			return err
		}
	}
	return ctx.Err()
}

type scanner struct {
	Segment
	visit func(Posting)
	// groups has the bits of each group's blocks, by form and document. The many
	// words of a prefix name the same blocks, which are then looked up only once.
	groups [words.Same + 1][]uint32
}

func (r *scanner) visitPostings(postings segment.PostingsIterator, form words.Form) error {
	starts := r.table.starts
	for {
		posting, err := postings.Next()
		if posting == nil || err != nil {
			return err
		}
		number := posting.Number()
		if starts[number+1]-starts[number] > 1 {
			if r.groups[form] == nil {
				r.groups[form] = make([]uint32, len(starts))
			}
			r.groups[form][number] |= uint32(posting.Frequency())
		} else if ordinal := r.table.ordinals[starts[number]]; ordinal >= 0 {
			r.visit(Posting{ordinal, form, uint32(posting.Frequency())})
		}
	}
}

func (r *scanner) visitGroups() {
	for form, groups := range r.groups {
		for number, blocks := range groups {
			for ; blocks != 0; blocks &= blocks - 1 {
				if ordinal := r.table.ordinals[int(r.table.starts[number])+bits.TrailingZeros32(blocks)]; ordinal >= 0 {
					r.visit(Posting{Ordinal: ordinal, Form: words.Form(form)})
				}
			}
		}
	}
}

// Joining calls visit for each block that is wanted and may have all the joins.
func (s Segment) Joining(joins []words.Join, wanted func(ordinal int32) bool, visit func(ordinal int32)) error {
	starts := s.table.starts
	var ordinal int32
	check := func(field string, _ byte, value []byte, _ []uint64) bool {
		if field == joinsField && words.JoinFilter(value).MayHave(joins) {
			visit(ordinal)
		}
		return true
	}
	for number := range len(starts) - 1 {
		if starts[number+1]-starts[number] != 1 {
			continue
		}
		if ordinal = s.table.ordinals[starts[number]]; ordinal >= 0 && wanted(ordinal) {
			if err := s.segment.VisitStoredFields(uint64(number), check); err != nil {
				return err
			}
		}
	}
	return nil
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
	return iterate(scan.Only, []byte(scan.From), []byte(scan.Before))
}
