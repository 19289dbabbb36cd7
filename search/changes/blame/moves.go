package blame

import "slices"

// replacement is what one change of a hunk removed and added.
type replacement struct {
	removed []*node
	added   []line
}

// pairMoves finds the added lines that another hunk of the same edit removes, or
// else another edit of the same turn.
func pairMoves(edits [][]hunk) {
	var inTurn []replacement
	for _, hunks := range edits {
		var inEdit []replacement
		for _, h := range hunks {
			for _, c := range h.changes {
				inEdit = append(inEdit, replacement{c.removed, h.lines[c.from:c.to]})
			}
		}
		if len(hunks) > 1 {
			pairRuns(inEdit)
		}
		inTurn = append(inTurn, inEdit...)
	}
	if len(edits) > 1 {
		pairRuns(inTurn)
	}
}

// pairRuns links added lines to removed ones, where enough of them are alike.
func pairRuns(replacements []replacement) {
	removed := newLineList()
	var added []line
	var places []*line
	for _, r := range replacements {
		removed.appendAfterGap(slices.DeleteFunc(slices.Clone(r.removed), func(n *node) bool { return n.moved }))
		for i := range r.added {
			if r.added[i].was == nil {
				added, places = append(added, r.added[i]), append(places, &r.added[i])
			}
		}
		added, places = append(added, line{key: "\n"}), append(places, nil) // matches nothing
	}
	for _, r := range choose(removed.runs(added), func(r run) bool { return r.weight >= distinctive }, false) {
		for i, n := range r.nodes {
			places[r.from+i].was, n.moved = n, true
		}
	}
	for removed.end.next != removed.end {
		removed.remove(removed.end.next)
	}
}
