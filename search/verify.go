package search

import (
	"context"
	"slices"
	"sync"

	"turnlog/parse"
	"turnlog/search/query"
	"turnlog/search/store"
)

// examiner reads stored turns, to settle what the index left open and to find
// where a hit is. Each goroutine has its own.
type examiner struct {
	*finder
	passage query.Passage

	slot     uint
	sections [2]*store.Section
	buffers  [2]store.Buffer // which the sections live in
	err      error
}

// idleExaminers carry their buffers from one keystroke to the next.
var idleExaminers = sync.Pool{New: func() any { return new(examiner) }}

func newExaminer(f *finder) *examiner {
	e := idleExaminers.Get().(*examiner)
	e.finder = f
	return e
}

func (e *examiner) release() {
	e.finder, e.sections, e.err = nil, [2]*store.Section{}, nil
	idleExaminers.Put(e)
}

func (e *examiner) turnTo(slot uint) {
	if slot != e.slot || e.err != nil {
		e.slot, e.sections, e.err = slot, [2]*store.Section{}, nil
	}
}

func (e *examiner) items(half store.Half) []parse.Item {
	if e.sections[half] == nil && e.err == nil {
		e.sections[half], e.err = e.library.section(e.index, e.catalog.turns[e.slot].revision, half, &e.buffers[half])
	}
	if e.sections[half] == nil {
		return nil
	}
	return e.sections[half].Items
}

// holds decides the query for the turn.
func (e *examiner) holds(t tier) bool {
	if e.tiers[t].sure.Test(e.slot) {
		return true
	}
	for _, clause := range e.clauses {
		if !slices.ContainsFunc(clause, func(s step) bool { return e.satisfies(&s, t) }) {
			return false
		}
	}
	return true
}

func (e *examiner) satisfies(s *step, t tier) bool {
	switch {
	case s.Filter != nil:
		return s.halves[store.Talk].sure.Test(e.slot) != s.Negated
	case s.Negated:
		return !e.has(s, anywhere) || e.pasted != nil && e.has(e.pasted, anywhere)
	}
	return e.has(s, t)
}

// has reports whether the step's term occurs in the turn.
func (e *examiner) has(s *step, t tier) bool {
	halves := s.halves[:t+1]
	if slices.ContainsFunc(halves, func(known estimate) bool { return known.sure.Test(e.slot) }) {
		return true
	}
	for half, known := range halves {
		if !known.may.Test(e.slot) {
			continue
		}
		items := e.items(store.Half(half))
		for i := range items {
			if e.query.Looks(&items[i]) {
				if e.passage.Set(&items[i]); len(s.Term.Find(e.ctx, &e.passage, 1)) > 0 {
					return true
				}
			}
		}
		if e.err == nil && e.ctx.Err() == nil {
			s.absent[half].add(e.slot)
		}
	}
	return false
}

// locate points a hit at the turn's best item: the first with the most of the wanted
// terms, or else one that a filter asks for, or else its first.
func (e *examiner) locate(hit *Hit, t tier) {
	if t == inTalk {
		hit.Score = float64(e.scores[e.slot])
	}
	best := e.richest(t)
	if best == nil {
		best = e.selected()
	}
	if best == nil {
		return
	}
	hit.Seq, hit.Role = best.Seq, parse.Type([]byte(best.Type)) // out of the buffer
	if !best.Timestamp.IsZero() {
		hit.Time = best.Timestamp
	}
	e.passage.Set(best)
	hit.Snippet = SnippetOf(e.ctx, &e.passage, e.wanted, query.ScopeOf(best)&(query.InAssistant|query.InThought) != 0)
}

func (e *examiner) richest(t tier) (best *parse.Item) {
	most := 0
	for half := range store.Half(t) + 1 {
		var possible []query.Term
		for _, clause := range e.clauses {
			for _, s := range clause {
				if s.Term != nil && !s.Negated && s.halves[half].may.Test(e.slot) {
					possible = append(possible, s.Term)
				}
			}
		}
		possible = possible[:min(len(possible), maxSnippetTerms)]
		if len(possible) <= most {
			continue
		}
		items := e.items(half)
		for i := 0; i < len(items) && most < len(possible); i++ {
			if !e.query.Looks(&items[i]) {
				continue
			}
			e.passage.Set(&items[i])
			if count := countFound(e.ctx, &e.passage, possible); count > most {
				best, most = &items[i], count
			}
		}
	}
	return best
}

func countFound(ctx context.Context, p *query.Passage, terms []query.Term) (count int) {
	for _, term := range terms {
		count += len(term.Find(ctx, p, 1))
	}
	return count
}

func (e *examiner) selected() (first *parse.Item) {
	filtered := slices.ContainsFunc(e.clauses, func(clause []step) bool {
		return slices.ContainsFunc(clause, func(s step) bool { return s.Filter != nil && s.Filter.On() == query.Facts })
	})
	for _, half := range []store.Half{store.Talk, store.Work} {
		items := e.items(half)
		for i := range items {
			if filtered && e.query.Selects(&items[i]) {
				return &items[i]
			}
			if first == nil && items[i].Type != query.Title {
				first = &items[i]
			}
		}
		if first != nil && !filtered {
			break
		}
	}
	return first
}
