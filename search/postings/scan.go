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
func (r *Reader) Scan(ctx context.Context, scan Scan, visit func(Posting)) error {
	s := scanner{Scan: scan, loads: r.loads, visit: visit, closest: map[uint64][]words.Form{}}
	for _, segment := range r.segments {
		if err := s.readSegment(ctx, segment); err != nil {
			return err
		}
	}
	for serial, forms := range s.closest {
		for place, ordinal := range r.loads[serial] {
			if forms[place] != words.Unrelated && ordinal >= 0 {
				visit(Posting{Ordinal: ordinal, Form: forms[place]})
			}
		}
	}
	return nil
}

type scanner struct {
	Scan
	loads   loadOrdinals
	visit   func(Posting)
	closest map[uint64][]words.Form // by load, and by a block's place in it
	buffer  [packedNumbers]uint64
}

func (s *scanner) readSegment(ctx context.Context, from readSegment) error {
	dictionary, err := from.Dictionary(s.Field)
	if err != nil {
		return err
	}
	var list segment.PostingsList
	var postings segment.PostingsIterator
	for terms := termsOf(dictionary, s.Scan); ctx.Err() == nil; {
		entry, err := terms.Next()
		if entry == nil || err != nil {
			return err
		}
		form := s.Form(entry.Term)
		if form == words.Unrelated {
			continue
		}
		if list, err = dictionary.PostingsList([]byte(entry.Term), from.deleted, list); err != nil {
			return err
		}
		for postings = list.Iterator(true, true, true, postings); ; {
			posting, err := postings.Next()
			if err != nil {
				return err
			} else if posting == nil {
				break
			}
			s.readPositions(from.table.serials[posting.Number()], positionsOf(posting, s.buffer[:0]), form)
		}
	}
	return ctx.Err()
}

func (s *scanner) readPositions(serial uint64, numbers []uint64, form words.Form) {
	ordinals, place := s.loads[serial], -1
	if ordinals == nil {
		return
	}
	if !s.Counted {
		closest := s.closest[serial]
		if closest == nil {
			closest = make([]words.Form, len(ordinals))
			s.closest[serial] = closest
		}
		for _, step := range numbers {
			place += int(step)
			closest[place] = max(closest[place], form)
		}
		return
	}
	for i := 0; i < len(numbers); i++ {
		count := uint64(1)
		if place += int(numbers[i] / 2); numbers[i]%2 == 1 {
			i++
			count = numbers[i]
		}
		if ordinals[place] >= 0 {
			s.visit(Posting{ordinals[place], form, uint32(count)})
		}
	}
}

// Joining calls visit for each block that is wanted and may have all the joins.
func (r *Reader) Joining(joins []words.Join, wanted func(ordinal int32) bool, visit func(ordinal int32)) error {
	var ordinal int32
	check := func(field string, _ byte, value []byte, _ []uint64) bool {
		if field == joinsField && words.JoinFilter(value).MayHave(joins) {
			visit(ordinal)
		}
		return true
	}
	for _, s := range r.segments {
		for number := range s.table.ordinals {
			if ordinal = s.table.ordinals[number]; ordinal >= 0 && wanted(ordinal) {
				if err := s.VisitStoredFields(uint64(number), check); err != nil {
					return err
				}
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
