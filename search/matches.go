package search

import (
	"context"
	"errors"
	"slices"

	"turnlog/search/query"
	"turnlog/search/store"
)

// ErrTimedOut comes with the matches that were found before the Deadline.
var ErrTimedOut = errors.New("the search took too long and was stopped")

// Matches lists the items of a session in which any wanted term occurs. For a
// query of filters alone, it lists the items that those ask for.
func (l *Library) Matches(ctx context.Context, s *Session, q *query.Query) ([]Match, error) {
	var byTurn [][]Match
	timedOut, err := l.find(ctx, q.AnyWanted(), nil, func(f *finder) {
		if s = f.catalog.byKey[s.Key]; s == nil {
			return
		}
		byTurn = make([][]Match, len(s.slots))
		f.inParallel(len(s.slots), func(e *examiner, i int) {
			if slot := uint(s.slots[i]); f.partial || f.tiers[anywhere].may.Test(slot) {
				e.turnTo(slot)
				byTurn[i] = e.matchingItems(s.Outline[i].ID)
			}
		})
	})
	if err == nil && timedOut {
		err = ErrTimedOut
	}
	return slices.Concat(byTurn...), err
}

func (e *examiner) matchingItems(turn int) []Match {
	var matches []Match
	for _, half := range []store.Half{store.Talk, store.Work} {
		if len(e.wanted) > 0 && !e.partial && !slices.ContainsFunc(e.clauses[0], func(s step) bool { return s.halves[half].may.Test(e.slot) }) {
			continue
		}
		items := e.items(half)
		for i := range items {
			item, count := &items[i], 0
			switch {
			case item.Type == query.Title:
			case len(e.wanted) == 0 && e.query.Selects(item):
				count = 1
			case len(e.wanted) > 0 && e.query.Looks(item):
				e.passage.Set(item)
				count = len(e.query.FindIn(e.ctx, &e.passage))
			}
			if count > 0 {
				matches = append(matches, Match{turn, item.Seq, count})
			}
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return a.Seq - b.Seq })
	return matches
}
