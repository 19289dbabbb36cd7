package postings

import (
	"context"

	"turnlog/search/words"

	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// Scan names the terms of a field from From up to Before.
type Scan struct {
	Field, From, Before string
	Counted             bool // as the field was when it was added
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
// a block with several of the terms is visited once, for the closest form.
func (s Segment) Scan(ctx context.Context, scan Scan, visit func(Posting)) error {
	dictionary, err := s.segment.Dictionary(scan.Field)
	if err != nil {
		return err
	}
	r := scanner{Segment: s, counted: scan.Counted, visit: visit}
	var list segment.PostingsList
	var postings segment.PostingsIterator
	for terms := termsOf(dictionary, scan); ctx.Err() == nil; {
		entry, err := terms.Next()
		if entry == nil || err != nil {
			r.visitClosest()
			return err
		}
		form := scan.Form(entry.Term)
		if form == words.Unrelated {
			continue
		}
		if list, err = dictionary.PostingsList([]byte(entry.Term), s.deleted, list); err != nil {
			return err
		}
		postings = list.Iterator(true, true, true, postings)
		if err := r.readPostings(postings, form); err != nil {
			return err
		}
	}
	return ctx.Err()
}

type scanner struct {
	Segment
	counted bool
	visit   func(Posting)
	closest []words.Form // by place in the table's ordinals
	buffer  [packedNumbers]uint64
}

func (r *scanner) readPostings(postings segment.PostingsIterator, form words.Form) error {
	if r.closest == nil && !r.counted {
		r.closest = make([]words.Form, len(r.table.ordinals))
	}
	for {
		posting, err := postings.Next()
		if posting == nil || err != nil {
			return err
		}
		place, numbers := int(r.table.starts[posting.Number()])-1, positionsOf(posting, r.buffer[:0])
		if !r.counted {
			for _, step := range numbers {
				place += int(step)
				r.closest[place] = max(r.closest[place], form)
			}
			continue
		}
		for i := 0; i < len(numbers); i++ {
			count := uint64(1)
			if place += int(numbers[i] / 2); numbers[i]%2 == 1 {
				i++
				count = numbers[i]
			}
			if ordinal := r.table.ordinals[place]; ordinal >= 0 {
				r.visit(Posting{ordinal, form, uint32(count)})
			}
		}
	}
}

func (r *scanner) visitClosest() {
	for place, form := range r.closest {
		if form != words.Unrelated && r.table.ordinals[place] >= 0 {
			r.visit(Posting{Ordinal: r.table.ordinals[place], Form: form})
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
	for number, kind := range s.table.kinds {
		if kind != blockDocument {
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
