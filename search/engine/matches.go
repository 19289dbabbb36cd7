package engine

import (
	"context"
	"errors"
	"slices"

	"turnlog/search/catalog"
	"turnlog/search/index"
	"turnlog/search/query"
	"turnlog/search/results"
)

// ErrTimedOut comes with the matches that were found before the Deadline.
var ErrTimedOut = errors.New("the search took too long and was stopped")

// Matches lists the items of a session in which any wanted term occurs. For a
// query of filters alone, it lists the items that those ask for.
func (e *Engine) Matches(ctx context.Context, s *catalog.Session, q *query.Query) ([]results.Match, error) {
	var byTurn [][]results.Match
	timedOut, err := e.execute(ctx, Request{Query: q.AnyWanted(), WithEarlier: true}, func(x *executor) {
		if s = x.view.Catalog.SessionOrVersion(s.Key); s == nil {
			return
		}
		first, _ := x.slots.Range(x.slots.Number(s))
		byTurn = make([][]results.Match, len(s.Outline))
		x.inParallel(len(s.Outline), func(v *verifier, i int) {
			if slot := first + uint(i); x.view.Partial || x.tiers[anywhere].may.Test(slot) {
				v.turnTo(slot)
				byTurn[i] = v.matchingItems(s.Outline[i].ID)
			}
		})
	})
	if err == nil && timedOut {
		err = ErrTimedOut
	}
	return slices.Concat(byTurn...), err
}

func (v *verifier) matchingItems(turn int) []results.Match {
	var matches []results.Match
	for _, part := range index.Parts {
		if len(v.wanted) > 0 && !v.view.Partial && !slices.ContainsFunc(v.clauses[0], func(s step) bool { return s.parts[part].may.Test(v.slot) }) {
			continue
		}
		items := v.items(part)
		for i := range items {
			item, count := &items[i], 0
			switch {
			case item.Type == query.Title:
			case len(v.wanted) == 0 && v.query.Selects(item):
				count = 1
			case len(v.wanted) > 0 && v.query.Looks(item):
				v.passage.Set(item)
				count = len(v.query.FindIn(v.ctx, &v.passage))
			}
			if count > 0 {
				matches = append(matches, results.Match{Turn: turn, Seq: item.Seq, Count: count})
			}
		}
	}
	slices.SortFunc(matches, func(a, b results.Match) int { return a.Seq - b.Seq })
	return matches
}
