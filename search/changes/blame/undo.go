package blame

import "slices"

// undo credits the lines that a hunk added, and returns the list to how it
// was before.
func (s *lineList) undo(h hunk, author int, edit Edit) {
	matches := s.locate(h, edit.Fragment && !edit.Overwrites)
	for _, c := range h.changes {
		s.restoreRemoved(c, matches)
	}
	for i, m := range matches {
		switch l := h.lines[i]; {
		case m.node == nil || m.next == nil:
		case m.lone && m.claim == lone: // no better than the later edit's claim
		case !l.added: // so it is older than whoever has claimed it
			m.author, m.claim = Nobody, unclaimed
		case l.was != nil && l.was.source() != m.node:
			m.was = l.was
			s.remove(m.node)
		case edit.Overwrites:
			m.author, m.claim = author, overwritten
		case m.lone:
			m.author, m.claim = author, lone
		default:
			m.author = author
			s.remove(m.node)
		}
	}
}

// restoreRemoved restores the lines that a change removed. Older edits then find them
// there, rather than in some other line that reads the same.
func (s *lineList) restoreRemoved(c change, matches []match) {
	if len(c.removed) == 0 {
		return
	}
	place := placeOf(c, matches)
	if place != nil {
		s.insert(newGap(), place) // holds the place, since the line there may go
		place = place.prev
		defer s.remove(place)
	}
	for _, n := range c.removed {
		s.settleRewritten(n)
	}
	switch {
	case place != nil:
		for _, n := range c.removed {
			s.insert(n, place)
		}
	case slices.ContainsFunc(c.removed, func(n *node) bool { return n.moved }):
		s.appendAfterGap(c.removed)
	}
}

// placeOf returns the line before which a change's removed lines stood. It is
// nil if that is unknown, or if they stand there still: the change was reverted,
// or made in another checkout.
func placeOf(c change, matches []match) *node {
	present := func(m match) bool { return m.node != nil && m.next != nil }
	var before, after *node
	if c.from > 0 && present(matches[c.from-1]) {
		before = matches[c.from-1].node
	}
	if c.to < len(matches) && present(matches[c.to]) {
		after = matches[c.to].node
	}
	added := slices.IndexFunc(matches[c.from:c.to], present)
	switch {
	case added >= 0 && before != nil && !matches[c.from-1].lone:
		return before.next
	case added >= 0:
		return matches[c.from+added].node
	case before != nil && after != nil && before.next == after:
		return after
	case before != nil && before.next.key == c.removed[0].key, after != nil && after.prev.key == c.removed[len(c.removed)-1].key:
		return nil
	case before != nil:
		return before.next
	}
	return after
}

// settleRewritten leaves a line with the overwriting edit that claimed it, once it
// turns out that the file had lost that line before.
func (s *lineList) settleRewritten(removed *node) {
	if alike := s.byKey[removed.key]; len(alike) == 1 && alike[0].claim == overwritten && !removed.moved && removed.weight >= distinctive {
		s.remove(alike[0])
	}
}
