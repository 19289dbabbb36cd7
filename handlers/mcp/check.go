package mcp

import (
	"context"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/mask"
	"turnlog/search/engine"
	"turnlog/search/marks"
	"turnlog/search/query"
)

// The index holds secrets as they were written, so its hits would let an agent
// spell one out, a guess at a time. It therefore only proposes turns, and a
// check decides the query again on their masked text.

// forIndex drops the clauses by which a secret could keep a turn from being proposed.
func forIndex(q *query.Query) *query.Query {
	excludes := func(c query.Condition) bool { return c.Negated && (c.Term != nil || c.Filter.On() == query.Facts) }
	clauses := slices.DeleteFunc(slices.Clone(q.Clauses), func(clause query.Clause) bool { return slices.ContainsFunc(clause, excludes) })
	return &query.Query{Text: q.Text, Clauses: clauses, Scopes: q.Scopes}
}

// rankTells reports whether the ranking could give a secret away. With
// alternatives, a turn may match by one and rank higher for a right guess in another.
func rankTells(q *query.Query) bool {
	return q.IsRegexp() || slices.ContainsFunc(q.Clauses, func(clause query.Clause) bool { return len(clause) > 1 })
}

// check decides a query for one masked turn.
type check struct {
	ctx     context.Context
	query   *query.Query
	session *masked
	turn    *parse.Turn
}

func (c *check) holds() bool {
	for _, clause := range c.query.Clauses {
		if !slices.ContainsFunc(clause, c.satisfies) {
			return false
		}
	}
	return true
}

func (c *check) satisfies(condition query.Condition) bool {
	switch {
	case condition.Filter != nil:
		return c.passes(condition.Filter) != condition.Negated
	case condition.Negated:
		return !c.has(condition.Term) || c.query.Pasted != nil && c.has(c.query.Pasted)
	}
	return c.has(condition.Term)
}

func (c *check) passes(f *query.Filter) bool {
	s := c.session.entry
	switch f.On() {
	case query.Sessions:
		return f.HoldsForSession(f.SessionValue(&c.session.facts, s.Root))
	case query.Times:
		i, _ := s.Turn(c.turn.ID)
		return f.HoldsAt(s.Outline[i].Unix)
	case query.Stars:
		m, snapshot := c.session.lib.Marks(), c.session.lib.Snapshot()
		return m.Starred(snapshot, s, marks.WholeSession) || m.Starred(snapshot, s, c.turn.ID)
	}
	return slices.ContainsFunc(c.turn.Items, func(item parse.Item) bool {
		return slices.ContainsFunc(query.FactsOf(&item), func(fact string) bool {
			return !strings.Contains(fact, mask.Placeholder) && f.HoldsForFact(fact)
		})
	})
}

func (c *check) has(term query.Term) bool {
	var passage query.Passage
	for i := range c.turn.Items {
		if item := &c.turn.Items[i]; c.query.Looks(item) {
			if passage.Set(item); c.occurs(term, &passage) {
				return true
			}
		}
	}
	return false
}

// occurs passes over matches that touch a placeholder. The original text does
// not have those, so `masked OR guess` would be proposed only for a right guess.
func (c *check) occurs(term query.Term, p *query.Passage) bool {
	const reach = len(mask.Placeholder)
	return slices.ContainsFunc(term.Find(c.ctx, p, query.MaxMarks), func(match [2]int) bool {
		return !strings.Contains(p.Text[max(match[0]-reach, 0):min(match[1]+reach, len(p.Text))], mask.Placeholder)
	})
}

// best returns the item with the most of the wanted terms, and its snippet.
// Of equals, it prefers one that a filter asks for, and then a message.
func (c *check) best() (best *parse.Item, snippet string) {
	var passage query.Passage
	most, wanted := -1, c.query.Wanted()
	for i := range c.turn.Items {
		item, score := &c.turn.Items[i], 0
		if c.query.Looks(item) {
			passage.Set(item)
			for _, term := range wanted {
				if c.occurs(term, &passage) {
					score += 4
				}
			}
		}
		if c.query.Selects(item) {
			score += 2
		}
		if query.ScopeOf(item)&query.Messages != 0 {
			score++
		}
		if score > most {
			best, most = item, score
		}
	}
	passage.Set(best)
	return best, engine.SnippetOf(c.ctx, &passage, wanted, false).Text
}
