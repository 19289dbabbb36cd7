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
			holders.InPlaceUnion(others)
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

// scopeWeights rank a hit in a title above one in a prompt above one in a reply.
var scopeWeights = map[query.Scope]float32{query.InTitle: 3, query.InUser: 1.5, query.InAssistant: 1}

// lookUp returns the turns that hold a term of the lookup. If scored, it adds to
// their scores: a rare word counts more than a common one, a whole word more
// than any number of prefixes, and repeats less and less.
func (p *planner) lookUp(lookup words.Lookup, half store.Half, scopes query.Scope, scored bool) (*bitset.BitSet, error) {
	holders, whole := p.none(), p.none()
	var density []float32
	if scored {
		density = make([]float32, len(p.scores))
	}
	for scope := range scopes.Each {
		scan := postings.Scan{Field: scope.String(), From: lookup.From, Before: lookup.Before}
		scopeWeight := scopeWeights[scope]
		err := p.readers[half].Each(p.ctx, scan, func(term string, slot int32, weight float32) {
			if int(slot) >= len(p.scores) { // newer than the catalog
				return
			}
			holders.Set(uint(slot))
			if scored {
				density[slot] += scopeWeight * weight
				if len(term) == len(lookup.From) {
					whole.Set(uint(slot))
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if scored {
		holders.InPlaceIntersection(p.pool)
		const halfway = 0.3 // the density that earns half of what repeats can
		rarity := float32(math.Log(1 + float64(p.pool.Count())/float64(1+holders.Count())))
		for slot := range holders.EachSet() {
			p.scores[slot] += rarity * density[slot] / (density[slot] + halfway)
			if whole.Test(slot) {
				p.scores[slot] += rarity
			}
		}
	}
	return holders, nil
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
		return set, p.readers[store.Talk].Each(p.ctx, scan, func(_ string, slot int32, _ float32) {
			if int(slot) < len(p.scores) {
				set.Set(uint(slot))
			}
		})
	}
	return set, nil
}

func (s *Session) addTo(set *bitset.BitSet) {
	for _, slot := range s.slots {
		set.Set(uint(slot))
	}
}
