package engine

import (
	"context"
	"slices"
	"sync"

	"turnlog/parse"
	"turnlog/search/index"
	"turnlog/search/query"
	"turnlog/search/results"
)

// verifier reads stored turns, to settle what the index left open and to find
// where a hit is. Each goroutine has its own.
type verifier struct {
	*executor
	passage query.Passage

	slot    uint
	loaded  [2]bool
	parts   [2][]parse.Item
	buffers [2]index.Buffer // which the items live in
	err     error
}

// idleVerifiers carry their buffers from one keystroke to the next.
var idleVerifiers = sync.Pool{New: func() any { return new(verifier) }}

func newVerifier(x *executor) *verifier {
	v := idleVerifiers.Get().(*verifier)
	v.executor = x
	return v
}

func (v *verifier) release() {
	v.executor, v.loaded, v.err = nil, [2]bool{}, nil
	idleVerifiers.Put(v)
}

func (v *verifier) turnTo(slot uint) {
	if slot != v.slot || v.err != nil {
		v.slot, v.loaded, v.err = slot, [2]bool{}, nil
	}
}

func (v *verifier) items(part index.Part) []parse.Item {
	if !v.loaded[part] && v.err == nil {
		v.parts[part], v.err = v.view.Items(v.slot, part, &v.buffers[part])
		v.loaded[part] = v.err == nil
	}
	if !v.loaded[part] {
		return nil
	}
	return v.parts[part]
}

// holds decides the query for the turn.
func (v *verifier) holds(t tier) bool {
	if v.tiers[t].sure.Test(v.slot) {
		return true
	}
	for _, clause := range v.clauses {
		if !slices.ContainsFunc(clause, func(s step) bool { return v.satisfies(&s, t) }) {
			return false
		}
	}
	return true
}

func (v *verifier) satisfies(s *step, t tier) bool {
	switch {
	case s.Filter != nil:
		return s.parts[index.Messages].sure.Test(v.slot) != s.Negated
	case s.Negated:
		return !v.has(s, anywhere) || v.pasted != nil && v.has(v.pasted, anywhere)
	}
	return v.has(s, t)
}

// has reports whether the step's term occurs in the turn.
func (v *verifier) has(s *step, t tier) bool {
	parts := s.parts[:t+1]
	if slices.ContainsFunc(parts, func(known estimate) bool { return known.sure.Test(v.slot) }) {
		return true
	}
	for part, known := range parts {
		if !known.may.Test(v.slot) {
			continue
		}
		items := v.items(index.Part(part))
		for i := range items {
			if v.query.Looks(&items[i]) {
				if v.passage.Set(&items[i]); len(s.Term.Find(v.ctx, &v.passage, 1)) > 0 {
					return true
				}
			}
		}
		if v.err == nil && v.ctx.Err() == nil {
			s.misses[part].add(v.slot)
		}
	}
	return false
}

// locate points a hit at the turn's best item: the first with the most of the wanted
// terms, or else one that a filter asks for, or else its first.
func (v *verifier) locate(hit *results.Hit, t tier) {
	if t == inMessages {
		hit.Score = float64(v.scores[v.slot])
	}
	best := v.richest(t)
	if best == nil {
		best = v.selected()
	}
	if best == nil {
		return
	}
	hit.Seq, hit.Role = best.Seq, parse.Type([]byte(best.Type)) // out of the buffer
	if !best.Timestamp.IsZero() {
		hit.Time = best.Timestamp
	}
	v.passage.Set(best)
	hit.Snippet = SnippetOf(v.ctx, &v.passage, v.wanted, query.ScopeOf(best)&(query.InAssistant|query.InThought) != 0)
}

func (v *verifier) richest(t tier) (best *parse.Item) {
	most := 0
	for part := range index.Part(t) + 1 {
		var possible []query.Term
		for _, clause := range v.clauses {
			for _, s := range clause {
				if s.Term != nil && !s.Negated && s.parts[part].may.Test(v.slot) {
					possible = append(possible, s.Term)
				}
			}
		}
		possible = possible[:min(len(possible), maxSnippetTerms)]
		if len(possible) <= most {
			continue
		}
		items := v.items(part)
		for i := 0; i < len(items) && most < len(possible); i++ {
			if !v.query.Looks(&items[i]) {
				continue
			}
			v.passage.Set(&items[i])
			if count := countFound(v.ctx, &v.passage, possible); count > most {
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

func (v *verifier) selected() (first *parse.Item) {
	filtered := slices.ContainsFunc(v.clauses, func(clause []step) bool {
		return slices.ContainsFunc(clause, func(s step) bool { return s.Filter != nil && s.Filter.On() == query.Facts })
	})
	for _, part := range index.Parts {
		items := v.items(part)
		for i := range items {
			if filtered && v.query.Selects(&items[i]) {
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
