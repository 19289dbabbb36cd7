package search

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/keep"
	"turnlog/search/postings"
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
	inTalk tier = iota // these hits come first
	anywhere
)

// step is a condition, with what is known about it in each half of the turns.
// A filter has its answer in the first.
type step struct {
	query.Condition
	halves [2]estimate
	absent [2]*absence // where the index leaves the term open
}

// plan is a query, and the turns that Bleve and the catalog propose for it.
type plan struct {
	query   *query.Query
	clauses [][]step
	pasted  *step
	tiers   [2]estimate
	scores  []float32 // by slot
	// partial says that many turns' work is not indexed, and was left out.
	partial bool
}

// maxTail is how many turns a search reads directly, rather than wait for them
// to be indexed.
const maxTail = 100

type planner struct {
	plan
	ctx      context.Context
	catalog  *catalog
	recall   *recall
	holdings *holdings
	readers  [2]*postings.Reader
	stars    []keep.Star
	pool     *bitset.BitSet // the turns that are searched
	tail     *bitset.BitSet // turns whose work is not indexed yet
}

func (x *index) plan(ctx context.Context, c *catalog, q *query.Query, within func(*Session) bool, stars []keep.Star) (result *plan, err error) {
	defer store.Guard(&err)()
	p := &planner{plan: plan{query: q, scores: make([]float32, len(c.turns))}, ctx: ctx, catalog: c, recall: &x.recall, holdings: &x.holdings, stars: stars}
	for i, h := range x.halves {
		if p.readers[i], err = h.Reader(); err != nil {
			return nil, err
		}
		defer p.readers[i].Close()
	}
	p.tail = p.none()
	first, _ := slices.BinarySearch(*x.revisions.Load(), p.readers[store.Work].Reached+1)
	if p.partial = len(c.turns)-first > maxTail; !p.partial && first < len(c.turns) {
		p.tail.FlipRange(uint(first), uint(len(c.turns)))
	}

	if p.pool = c.shown; within != nil {
		p.pool = p.none()
		for _, s := range c.sessions {
			if within(s) {
				s.addTo(p.pool)
			}
		}
	}
	p.tiers = [2]estimate{known(p.pool), known(p.pool)}
	for _, clause := range q.Clauses {
		if err := p.addClause(clause); err != nil {
			return nil, err
		}
	}
	return &p.plan, nil
}

func (p *planner) none() *bitset.BitSet { return bitset.New(uint(len(p.catalog.turns))) }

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
	e := s.halves[store.Talk]
	if s.Term != nil && (t == anywhere || s.Negated) {
		e = e.or(s.halves[store.Work])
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
		s.halves[store.Talk] = known(set)
		return s, err
	}
	var errs [2]error
	ask := func(half store.Half) {
		defer store.Guard(&errs[half])()
		e, err := p.term(c, half)
		if errs[half] = err; err == nil && !e.may.Equal(e.sure) {
			e.may = e.may.Clone()
			s.absent[half] = p.recall.start(c.Term, p.query.Scopes, half, e.may)
		}
		s.halves[half] = e
	}
	// Each half has its own index, and only the talk adds to the scores.
	var work sync.WaitGroup
	work.Go(func() { ask(store.Work) })
	ask(store.Talk)
	work.Wait()
	return s, errors.Join(errs[:]...)
}
