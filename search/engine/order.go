package engine

import (
	"slices"

	"turnlog/search/catalog"
)

// turnsInOrder returns the best matches. Among the good ones, and again among the weak,
// a session's further hits wait until the other sessions have had their first few.
func (x *executor) turnsInOrder(limit int) (found []candidate) {
	var waiting []candidate
	perSession, weak := map[int]int{}, false
	for c := range x.bestFirst(x.pool.Clone(), nil) {
		if !weak && x.isWeak(c) {
			found, waiting, weak = append(found, waiting...), nil, true
			clear(perSession)
		}
		session := x.sessionOf(uint(c.slot))
		if perSession[session]++; perSession[session] > hitsPerSession && !x.query.Newest {
			waiting = append(waiting, c)
		} else {
			found = append(found, c)
		}
		if len(found) >= limit {
			break
		}
	}
	found = append(found, waiting...)
	return found[:min(limit, len(found))]
}

// sessionsInOrder returns the best match of each session.
func (x *executor) sessionsInOrder(limit int) (found []candidate) {
	seen := make([]bool, len(x.slots.Sessions))
	for c := range x.bestFirst(x.pool.Clone(), func(slot uint) bool { return seen[x.sessionOf(slot)] }) {
		if found = append(found, c); len(found) >= limit {
			break
		}
		seen[x.sessionOf(uint(c.slot))] = true
	}
	return found
}

// bestOf returns the matches that a session shows, and whether it has more. Beside
// a good hit, those that are weak and lack a word would only be clutter.
func (x *executor) bestOf(s *catalog.Session, first candidate) (shown []candidate, more bool) {
	own := x.own.ClearAll()
	x.addWithVersions(own, s)
	shown = []candidate{first}
	for c := range x.bestFirst(own.Clear(uint(first.slot)), nil) {
		if len(shown) == hitsPerSession || x.isWeak(c) && !x.complete.may.Test(uint(c.slot)) {
			return shown, true
		}
		shown = append(shown, c)
	}
	return slices.Clip(shown), false
}
