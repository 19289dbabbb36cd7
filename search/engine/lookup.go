package engine

import (
	"cmp"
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

func (p *planner) termEvidence(term query.Term, scopes query.Scope, negated bool) (*evidence, error) {
	if e := p.byTerm[term]; e != nil {
		return e, nil
	}
	e := &evidence{term: term, scopes: scopes}
	for _, part := range index.Parts {
		if err := p.lookUp(e, part); err != nil {
			return nil, err
		}
		found := &e.parts[part]
		readsAll := part == index.Details && p.view.Partial && negated && scopes&query.Details != 0
		if readsAll {
			found.may = p.pool // this is slow, but shows no turn that has the excluded word
		}
		if found.may.Equal(found.sure) {
			continue
		}
		found.sure, found.may = found.sure.Clone(), found.may.Clone()
		e.misses[part] = p.misses.start(term, scopes, part, found.may)
		if joins := query.JoinsOf(term); part == index.Details && len(joins) > 0 && !p.view.Partial {
			joining, err := p.terms[part].Joining(joins, found.may)
			if err != nil {
				return nil, err
			}
			e.misses[part].addAll(found.may.Difference(joining))
			found.may = joining
		}
	}
	if p.byTerm[term] = e; e.inDoubt() {
		p.doubtful = append(p.doubtful, e)
	}
	return e, nil
}

// lookUp fills in what the index says about one part.
func (p *planner) lookUp(e *evidence, part index.Part) error {
	scopes, found := e.scopes&part.Scopes(), &e.parts[part]
	if *found = known(p.none()); scopes == 0 {
		return nil
	}
	found.may = p.pool
	lookups, exact := e.term.Lookups()
	for _, lookup := range lookups {
		turns, err := p.termTurns(p.ctx, p.terms[part], termsIn{lookup.Terms, scopes})
		if err != nil {
			return err
		}
		if exact {
			found.sure = turns.turns.Intersection(p.pool)
		}
		if lookup.Or != "" {
			others, err := p.termTurns(p.ctx, p.terms[part], termsIn{words.Whole(lookup.Or).Terms, scopes})
			if err != nil {
				return err
			}
			turns = turns.or(others)
		}
		e.lookups[part] = append(e.lookups[part], turns)
		if found.may = found.may.Intersection(turns.turns); found.may.None() && part == index.Details {
			break // all those of the messages are needed for the term's rarity
		}
	}
	return nil
}

// or adds the turns that have only the other terms.
func (t *termTurns) or(other *termTurns) *termTurns {
	either := newFrequencies(t.turns.Union(other.turns), func(slot uint) float32 { return cmp.Or(t.at(slot), other.at(slot)) })
	return &termTurns{either, t.withWord}
}

func (p *planner) filterEvidence(f *query.Filter) (*evidence, error) {
	set, err := p.filter(f)
	return &evidence{parts: [2]estimate{known(set), known(p.none())}}, err
}

func (p *planner) filter(f *query.Filter) (*bitset.BitSet, error) {
	set := p.none()
	switch f.On() {
	case query.Times:
		for slot, turn := range p.slots.Turns {
			set.SetTo(uint(slot), f.HoldsAt(turn.Unix))
		}
	case query.Sessions:
		for _, holds := range f.SessionTests() {
			for number, s := range p.slots.Sessions {
				if holds(s) && p.redaction.agrees(holds, s) {
					p.addSession(set, number)
				}
			}
			if set.IntersectionCardinality(p.pool) > 0 {
				break
			}
		}
	case query.Stars:
		for _, star := range p.marks.Stars {
			p.addStarred(set, star)
		}
	case query.Facts:
		from, before := f.FactRange()
		scan := postings.Scan{Field: index.FactsField, From: from, Before: before, Form: func(fact string) words.Form {
			if f.HoldsForFact(fact) {
				return words.Same
			}
			return words.Unrelated
		}}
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
