package engine

import (
	"context"
	"errors"
	"slices"

	"turnlog/parse"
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
	either := q.AnyMarked()
	timedOut, err := e.execute(ctx, Request{Query: either, WithEarlier: true, withUnlisted: true}, func(x *executor) {
		if s = x.view.Catalog.SessionOrVersion(s.Key); s == nil {
			return
		}
		first, _ := x.slots.Range(x.slots.Number(s))
		byTurn = make([][]results.Match, len(s.Outline))
		x.inParallel(len(s.Outline), func(v *verifier, i int) {
			if slot := first + uint(i); x.view.Partial || x.matches.may.Test(slot) {
				byTurn[i] = v.matchingItems(q, slot, s.Outline[i].ID)
			}
		})
	})
	if err == nil && timedOut {
		err = ErrTimedOut
	}
	return slices.Concat(byTurn...), err
}

func (v *verifier) matchingItems(q *query.Query, slot uint, turn int) []results.Match {
	var matches []results.Match
	hasWords := len(q.Words) > 0
	for _, part := range index.Parts {
		mayHave := func(c condition) bool { return c.parts[part].may.Test(slot) }
		if hasWords && !v.view.Partial && v.pastedIn(slot) == nil && !slices.ContainsFunc(v.clauses[0], mayHave) {
			continue
		}
		items := v.items(slot, part)
		for i := range items {
			item, count := &items[i], 0
			if item.Type == query.Title || item.Type == query.Note { // which are no items of the page
				continue
			}
			marker := q.Marker(v.ctx, item)
			if q.Looks(item) && (hasWords || marker.Pasted) {
				count = v.countMarks(marker, item)
			}
			if count == 0 && !hasWords && q.Selects(item) {
				count = 1
			}
			if count > 0 {
				matches = append(matches, results.Match{Turn: turn, Seq: item.Seq, Count: count, Pasted: marker.Pasted})
			}
		}
	}
	slices.SortFunc(matches, func(a, b results.Match) int { return a.Seq - b.Seq })
	return matches
}

// countMarks leaves out a call's arguments if its command or diffs match, since
// they repeat those and a page folds them away.
func (v *verifier) countMarks(marker query.Marker, item *parse.Item) int {
	count := func(item *parse.Item) int {
		v.passage.Set(item)
		return len(marker.FindIn(v.ctx, &v.passage).Ranges)
	}
	if item.Type == parse.ToolCall {
		shown := count(&parse.Item{Content: item.Command})
		for _, edit := range item.Edits {
			shown += count(&parse.Item{Content: edit.Diff})
		}
		if shown > 0 {
			return shown
		}
	}
	return count(item)
}
