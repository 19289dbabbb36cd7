package search

import (
	"math"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/keep"
	"turnlog/search/postings"
	"turnlog/search/query"
	"turnlog/search/store"
	"turnlog/search/words"
)

// The planner's questions to Bleve and the catalog, one term or filter at a time.

var halfScopes = [...]query.Scope{store.Talk: query.Talk, store.Work: query.Work}

func (p *planner) term(c query.Condition, half store.Half) (estimate, error) {
	scopes := p.query.Scopes & halfScopes[half]
	if scopes == 0 {
		return known(p.none()), nil
	}
	lookups, exact := c.Term.Lookups()
	sure, may := p.none(), p.pool
	scored := half == store.Talk && !c.Negated
	for _, lookup := range lookups {
		holders, err := p.lookUp(lookup, half, scopes, scored)
		if err != nil {
			return estimate{}, err
		}
		if exact {
			sure = may.Intersection(holders)
		}
		if lookup.Or != "" {
			others, err := p.lookUp(words.Whole(lookup.Or), half, scopes, scored)
			if err != nil {
				return estimate{}, err
			}
			holders = holders.Union(others)
		}
		if may = may.Intersection(holders); may.None() {
			break
		}
	}
	e := estimate{sure, may}
	if half == store.Work {
		e.may = may.Union(p.tail)
		if p.partial && c.Negated {
			e.may = p.pool // better slow than a turn that has the word
		}
	}
	return e, nil
}

// lookUp returns the turns that hold a term of the lookup, in a set that must not
// be changed. If scored, it adds to their scores, the more so for a rare word.
func (p *planner) lookUp(lookup words.Lookup, half store.Half, scopes query.Scope, scored bool) (*bitset.BitSet, error) {
	reader := p.readers[half]
	held, err := p.holdings.get(p.ctx, reader, question{lookup.From, lookup.Before, scopes, reader.Reached, len(p.scores)})
	if err != nil {
		return nil, err
	}
	if scored {
		rarity := float32(math.Log(1 + float64(p.pool.Count())/float64(1+held.turns.IntersectionCardinality(p.pool))))
		worth := held.worth
		for slot := range held.turns.EachSet() {
			p.scores[slot] += rarity * worth[0]
			worth = worth[1:]
		}
	}
	return held.turns, nil
}

func (p *planner) filter(f *query.Filter) (*bitset.BitSet, error) {
	set := p.none()
	switch f.On() {
	case query.Times:
		for slot := range p.catalog.turns {
			set.SetTo(uint(slot), f.HoldsAt(p.catalog.turns[slot].unix))
		}
	case query.Sessions:
		verdicts := map[string]bool{} // sessions share a few values
		for _, s := range p.catalog.sessions {
			value := f.SessionValue(&s.Session, s.Root)
			holds, seen := verdicts[value]
			if !seen {
				holds = f.HoldsForSession(value)
				verdicts[value] = holds
			}
			if holds {
				s.addTo(set)
			}
		}
	case query.Stars:
		for _, star := range p.stars {
			s := p.catalog.byKey[star.Session]
			if s != nil && star.Turn == keep.WholeSession {
				s.addTo(set)
			} else if s != nil {
				if i, ok := s.Turn(star.Turn); ok {
					set.Set(uint(s.slots[i]))
				}
			}
		}
	case query.Facts:
		scan := postings.Scan{Field: factsField, From: f.Name + ":", Before: f.Name + ";", Takes: f.HoldsForFact}
		return set, p.readers[store.Talk].Gather(p.ctx, scan, &postings.Holders{Turns: set})
	}
	return set, nil
}

func (s *Session) addTo(set *bitset.BitSet) {
	for _, slot := range s.slots {
		set.Set(uint(slot))
	}
}
