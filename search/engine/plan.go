package engine

import (
	"context"
	"runtime"
	"slices"

	"github.com/bits-and-blooms/bitset"
	"golang.org/x/sync/errgroup"

	"turnlog/search/index"
	"turnlog/search/marks"
	"turnlog/search/query"
	"turnlog/search/store"
	"turnlog/search/words"
)

// plan is a query, with what is known about each of its pieces.
type plan struct {
	*caches
	slots *index.Slots
	pool  *bitset.BitSet // the turns that are searched
	query *query.Query

	clauses []clause
	words   []word
	lines   []line
	makers  *bitset.BitSet // see findMakers
	// doubtful is the evidence that only reading can settle.
	doubtful []*evidence
}

type clause []condition

type condition struct {
	*evidence
	negated bool
	// excused has the turns that a negated condition cannot leave out. Optional.
	excused *bitset.BitSet
}

type word struct {
	query.Word
	*evidence
	synonyms []*termTurns // in the messages
}

type line struct {
	*evidence
	filters []clause
}

// holds decides the query for 64 turns, as far as the evidence goes. It also says
// which of the matches lack no word.
func (p *plan) holds(chunk int) (matches, complete verdicts) {
	var some, pasted verdicts
	all, optional, required := always, false, false
	for _, w := range p.words {
		switch w.Role {
		case query.Required:
			required = true
		case query.Optional:
			all = all.and(w.chunk(chunk))
			fallthrough
		case query.Piece:
			some, optional = some.or(w.chunk(chunk)), true
		}
	}
	if required || !optional {
		some = always
	}
	for _, l := range p.lines {
		pasted = pasted.or(l.chunk(chunk).and(allHold(l.filters, chunk)))
	}
	made := known(p.makers).chunk(chunk)
	some, all = some.or(made), all.or(made)
	pool, strict := known(p.pool).chunk(chunk), allHold(p.clauses, chunk)
	return strict.and(some).or(pasted).and(pool), strict.and(all).or(pasted).and(pool)
}

func allHold(clauses []clause, chunk int) verdicts {
	all := always
	for _, conditions := range clauses {
		var some verdicts
		for _, c := range conditions {
			v := c.chunk(chunk)
			if c.negated {
				v = v.not()
			}
			if c.excused != nil {
				v = v.or(known(c.excused).chunk(chunk))
			}
			some = some.or(v)
		}
		all = all.and(some)
	}
	return all
}

func (p *plan) none() *bitset.BitSet { return bitset.New(uint(len(p.slots.Turns))) }

type planner struct {
	plan
	ctx       context.Context
	terms     [2]*index.Terms
	marks     *marks.Marks
	redaction *redaction // nil for most searches
	byTerm    map[query.Term]*evidence
}

// withPlanner opens the terms of a view for the time of work.
func withPlanner(ctx context.Context, c *caches, r Request, m *marks.Marks, work func(*planner) error) (err error) {
	defer store.Guard(&err)()
	p := &planner{plan: plan{caches: c, slots: c.view.Slots(), query: r.Query}, ctx: ctx, marks: m, redaction: r.redaction, byTerm: map[query.Term]*evidence{}}
	p.pool = poolOf(p.slots, r)
	for _, part := range index.Parts {
		if p.terms[part], err = c.view.Terms(part); err != nil {
			return err
		}
		defer p.terms[part].Close()
	}
	return work(p)
}

func poolOf(slots *index.Slots, r Request) *bitset.BitSet {
	pool := bitset.New(uint(len(slots.Turns)))
	switch {
	case r.Within != nil:
		for number, s := range slots.Sessions {
			if (s.Version == nil || r.WithEarlier) && r.Within(s) {
				pool.FlipRange(slots.Range(number))
			}
		}
	case r.WithEarlier:
		pool.SetAll()
	default:
		pool.FlipRange(0, slots.FirstEarlier)
	}
	if r.Query != nil && !r.withUnlisted && !namesSession(r.Query) {
		for number, s := range slots.Sessions {
			if !s.Unlisted {
				continue
			}
			for slot, end := slots.Range(number); slot < end; slot++ {
				pool.Clear(slot)
			}
		}
	}
	return pool
}

// namesSession reports whether the query asks for sessions by id. Only then are the
// Unlisted ones searched, since they repeat what other sessions say.
func namesSession(q *query.Query) bool {
	return slices.ContainsFunc(slices.Concat(q.Clauses...), func(c query.Condition) bool {
		return c.Filter != nil && c.Filter.Name == "session" && !c.Negated
	})
}

func (p *planner) build() (err error) {
	if err := p.findMakers(); err != nil {
		return err
	}
	if err := p.lookUpWords(); err != nil {
		return err
	}
	if err := p.correctSpelling(); err != nil {
		return err
	}
	for _, w := range p.query.Words {
		e, err := p.termEvidence(w.Term, scopesOf(w, p.query), false)
		if err != nil {
			return err
		}
		added := word{Word: w, evidence: e}
		for _, synonym := range w.Synonyms() {
			turns, err := p.termTurns(p.ctx, p.terms[index.Messages], termsIn{synonym, p.query.Scopes & query.Messages})
			if err != nil {
				return err
			}
			added.synonyms = append(added.synonyms, turns)
		}
		p.words = append(p.words, added)
	}
	for _, l := range p.query.Lines {
		var added line
		if added.evidence, err = p.termEvidence(l.Term, l.Scopes, false); err != nil {
			return err
		}
		if added.filters, err = p.clausesOf(l.Filters); err != nil {
			return err
		}
		p.lines = append(p.lines, added)
	}
	p.clauses, err = p.clausesOf(p.query.Clauses)
	return err
}

// lookUpWords fills the cache on several cores.
func (p *planner) lookUpWords() error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	started := map[termsIn]bool{}
	start := func(terms words.Terms, scopes query.Scope, part index.Part) {
		if key := (termsIn{terms, scopes & part.Scopes()}); !started[key] && key.scopes != 0 && len(started) < cachedLookups {
			started[key] = true
			group.Go(func() (err error) {
				defer store.Guard(&err)()
				_, err = p.termTurns(p.ctx, p.terms[part], key)
				return err
			})
		}
	}
	for _, w := range p.query.Words {
		lookups, _ := w.Term.Lookups()
		for _, lookup := range lookups {
			start(lookup.Terms, scopesOf(w, p.query), index.Details)
			start(lookup.Terms, scopesOf(w, p.query), index.Messages)
		}
		for _, synonym := range w.Synonyms() {
			start(synonym, p.query.Scopes, index.Messages)
		}
	}
	return group.Wait()
}

func (p *planner) clausesOf(wanted []query.Clause) (clauses []clause, err error) {
	left := p.pool.Clone()
	for _, conditions := range wanted {
		if left.None() {
			break // nothing is left for the rest of a long paste to narrow
		}
		added := make(clause, len(conditions))
		for i, c := range conditions {
			if added[i].negated = c.Negated; c.Negated && p.redaction != nil {
				added[i].excused = p.redaction.excused(c)
			}
			if c.Filter != nil {
				added[i].evidence, err = p.filterEvidence(c.Filter)
			} else {
				added[i].evidence, err = p.termEvidence(c.Term, p.query.Scopes, c.Negated)
			}
			if err != nil {
				return nil, err
			}
		}
		clauses = append(clauses, added)
		for chunk := range left.Words() {
			left.Words()[chunk] &= allHold(clauses[len(clauses)-1:], chunk).may
		}
	}
	return clauses, nil
}
