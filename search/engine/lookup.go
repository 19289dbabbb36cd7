package engine

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/catalog"
	"turnlog/search/index"
	"turnlog/search/marks"
	"turnlog/search/postings"
	"turnlog/search/query"
	"turnlog/search/words"
)

// The planner's questions to Bleve and the catalog, one term or filter at a time.

func (p *planner) term(c query.Condition, part index.Part) (estimate, error) {
	scopes := p.query.Scopes & part.Scopes()
	if scopes == 0 {
		return known(p.none()), nil
	}
	lookups, exact := c.Term.Lookups()
	sure, may := p.none(), p.pool
	scored := part == index.Messages && !c.Negated
	for _, lookup := range lookups {
		turns, err := p.lookUp(lookup, part, scopes, scored)
		if err != nil {
			return estimate{}, err
		}
		if exact {
			sure = may.Intersection(turns)
		}
		if lookup.Or != "" {
			others, err := p.lookUp(words.Whole(lookup.Or), part, scopes, scored)
			if err != nil {
				return estimate{}, err
			}
			turns = turns.Union(others)
		}
		if may = may.Intersection(turns); may.None() {
			break
		}
	}
	if part == index.Details && p.view.Partial && c.Negated {
		may = p.pool // reading every turn is slow, but shows none that has the excluded word
	}
	return estimate{sure, may}, nil
}

// lookUp returns the turns that hold a term of the lookup, in a set that must not
// be changed. If scored, it adds to their scores.
func (p *planner) lookUp(lookup words.Lookup, part index.Part, scopes query.Scope, scored bool) (*bitset.BitSet, error) {
	found, err := p.postings.get(p.ctx, p.terms[part], len(p.scores), termRange{lookup.From, lookup.Before, scopes})
	if err != nil {
		return nil, err
	}
	if scored {
		p.addScores(found)
	}
	return found.turns, nil
}

func (p *planner) filter(f *query.Filter) (*bitset.BitSet, error) {
	set := p.none()
	switch f.On() {
	case query.Times:
		for slot, turn := range p.slots.Turns {
			set.SetTo(uint(slot), f.HoldsAt(turn.Unix))
		}
	case query.Sessions:
		verdicts := map[string]bool{} // sessions share a few values
		for number, s := range p.slots.Sessions {
			value := f.SessionValue(&s.Session, s.Root)
			holds, seen := verdicts[value]
			if !seen {
				holds = f.HoldsForSession(value)
				verdicts[value] = holds
			}
			if holds {
				p.addSession(set, number)
			}
		}
	case query.Stars:
		for _, star := range p.marks.Stars {
			p.addStarred(set, star)
		}
	case query.Facts:
		scan := postings.Scan{Field: index.FactsField, From: f.Name + ":", Before: f.Name + ";", Takes: f.HoldsForFact}
		return set, p.terms[index.Messages].Scan(p.ctx, scan, func(slot uint, _ postings.Posting) { set.Set(slot) })
	}
	return set, nil
}

// addStarred adds each version of the turn that a star is on.
func (p *planner) addStarred(set *bitset.BitSet, star marks.Star) {
	s := p.view.Catalog.Session(star.Session)
	if s == nil {
		return
	}
	if star.Turn == marks.WholeSession {
		p.addWithVersions(set, s)
		return
	}
	holder, starred := star.Locate(s)
	for _, version := range append([]*catalog.Session{s}, s.Earlier...) {
		if i := slices.IndexFunc(version.Outline, func(t catalog.Turn) bool { return t.Anchor == starred.Anchor }); i >= 0 && holder != nil {
			first, _ := p.slots.Range(p.slots.Number(version))
			set.Set(first + uint(i))
		}
	}
}
