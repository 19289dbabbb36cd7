package engine

import (
	"context"
	"errors"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/index"
	"turnlog/search/marks"
	"turnlog/search/query"
	"turnlog/search/store"
)

// estimate is what the index can say about a condition without reading a turn.
// It surely holds for some turns and may hold for more; both are sets of slots.
type estimate struct{ sure, may *bitset.BitSet }

func known(set *bitset.BitSet) estimate { return estimate{set, set} }

func (e estimate) or(other estimate) estimate {
	return estimate{e.sure.Union(other.sure), e.may.Union(other.may)}
}

func (e estimate) and(other estimate) estimate {
	return estimate{e.sure.Intersection(other.sure), e.may.Intersection(other.may)}
}

func (e estimate) not() estimate { return estimate{e.may.Complement(), e.sure.Complement()} }

// tier says where a turn's wanted terms must be found. Exclusions always look
// at the whole turn.
type tier int

const (
	inMessages tier = iota // these hits come first
	anywhere
)

// step is a condition, with what is known about it in each part of the turns.
// A filter has its answer in the first.
type step struct {
	query.Condition
	parts  [2]estimate
	misses [2]*misses // where the index leaves the term open
}

// plan is a query, and the turns that Bleve and the catalog propose for it.
type plan struct {
	*caches
	slots   *index.Slots
	pool    *bitset.BitSet // the turns that are searched
	query   *query.Query
	clauses [][]step
	pasted  *step
	tiers   [2]estimate
	scores  []float32 // by slot
}

type planner struct {
	plan
	ctx   context.Context
	terms [2]*index.Terms
	marks *marks.Marks
}

func newPlan(ctx context.Context, c *caches, r Request, m *marks.Marks) (_ *plan, err error) {
	defer store.Guard(&err)()
	slots := c.view.Slots()
	p := &planner{plan: plan{caches: c, slots: slots, query: r.Query, scores: make([]float32, len(slots.Turns))}, ctx: ctx, marks: m}
	for _, part := range index.Parts {
		if p.terms[part], err = c.view.Terms(part); err != nil {
			return nil, err
		}
		defer p.terms[part].Close()
	}
	p.pool = p.poolOf(r)
	p.tiers = [2]estimate{known(p.pool), known(p.pool)}
	for _, clause := range r.Query.Clauses {
		if err := p.addClause(clause); err != nil {
			return nil, err
		}
	}
	return &p.plan, nil
}

func (p *plan) none() *bitset.BitSet { return bitset.New(uint(len(p.slots.Turns))) }

func (p *planner) poolOf(r Request) *bitset.BitSet {
	pool := p.none()
	switch {
	case r.Within != nil:
		for number, s := range p.slots.Sessions {
			if (s.Version == nil || r.WithEarlier) && r.Within(s) {
				p.addSession(pool, number)
			}
		}
	case r.WithEarlier:
		pool.SetAll()
	default:
		pool.FlipRange(0, p.slots.FirstEarlier)
	}
	return pool
}

func (p *planner) addClause(clause query.Clause) error {
	if p.tiers[anywhere].may.None() {
		return nil // nothing is left for the rest of a long paste to narrow
	}
	var steps []step
	holds := [2]estimate{known(p.none()), known(p.none())}
	for _, condition := range clause {
		s, err := p.step(condition)
		if err != nil {
			return err
		}
		steps = append(steps, s)
		for t := range holds {
			holds[t] = holds[t].or(s.within(tier(t)))
		}
		if s.Negated && s.Term != nil && p.query.Pasted != nil {
			if p.pasted == nil {
				pasted, err := p.step(query.Condition{Term: p.query.Pasted})
				if err != nil {
					return err
				}
				p.pasted = &pasted
			}
			for t := range holds {
				holds[t] = holds[t].or(p.pasted.within(anywhere))
			}
		}
	}
	p.clauses = append(p.clauses, steps)
	for t := range holds {
		p.tiers[t] = p.tiers[t].and(holds[t])
	}
	return nil
}

func (s *step) within(t tier) estimate {
	e := s.parts[index.Messages]
	if s.Term != nil && (t == anywhere || s.Negated) {
		e = e.or(s.parts[index.Details])
	}
	if s.Negated {
		return e.not()
	}
	return e
}

func (p *planner) step(c query.Condition) (step, error) {
	s := step{Condition: c}
	if c.Filter != nil {
		set, err := p.filter(c.Filter)
		s.parts[index.Messages] = known(set)
		return s, err
	}
	var errs [2]error
	ask := func(part index.Part) {
		defer store.Guard(&errs[part])()
		e, err := p.term(c, part)
		if errs[part] = err; err == nil && !e.may.Equal(e.sure) {
			e.may = e.may.Clone()
			s.misses[part] = p.misses.start(c.Term, p.query.Scopes, part, e.may)
		}
		s.parts[part] = e
	}
	// Each part has its own index, and only messages add to the scores.
	var details sync.WaitGroup
	details.Go(func() { ask(index.Details) })
	ask(index.Messages)
	details.Wait()
	return s, errors.Join(errs[:]...)
}
