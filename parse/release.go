package parse

import "slices"

// released is what a Builder remembers of the old turns of a growing log, whose items it has let go.
type released struct {
	items, turns int
	totals       totals
	unanswered   map[int]bool // by index

	// These tell whether a later token count would change the marks of arrangeCounts.
	counting   counting // as it was when the last of them was released
	hasCounts  bool
	uncounted  bool // one has a reply and no count, and no released sum covers it
	lostCounts int  // how many of the Builder's have been marked in them
}

// checkReleased has the log read again if the released turns would now be shown otherwise.
func (b *Builder) checkReleased(slots []slot, now counting) {
	switch r := &b.released; {
	case r.items == 0:
	case len(slots) == 0 || !slots[0].StartsTurn():
		panic(errReleased)
	case now.known != r.counting.known || r.uncounted && now.summed != r.counting.summed:
		b.Reread("a token count changes earlier turns")
	}
}

// releasable returns how many of the shown turns are older than the window, and
// than every item that Reader.Finish has added or used.
func (b *Builder) releasable(window Window) int {
	firstProvisional := b.finishAt
	if i := slices.IndexFunc(b.cells, func(c cell) bool { return c.provisional }); i >= 0 {
		firstProvisional = b.released.items + i
	}
	turns, end, bytes := b.shown.turns, len(b.shown.slots), 0
	for count := len(turns) - 1; count > 0; count-- {
		end, bytes = end-len(turns[count].Items), bytes+textBytes(turns[count].Items)
		enough := len(turns)-count >= window.Turns && (len(b.shown.slots)-end >= window.Items || bytes >= window.Bytes)
		// The first turn that stays must have a prompt that stays as it is.
		if enough && b.shown.slots[end].index < firstProvisional {
			return count
		}
	}
	return 0
}

func textBytes(items []Item) (size int) {
	for i := range items {
		item := &items[i]
		size += len(item.Content) + len(item.Command) + len(item.Raw)
		if item.Proposal != nil {
			size += len(item.Proposal.Text)
		}
		for _, edit := range item.Edits {
			size += len(edit.Diff)
		}
		for _, image := range item.Images {
			size += len(image.Data)
		}
	}
	return size
}

// release lets go of the first turns that are shown. An Update may still point to their items.
func (b *Builder) release(count int) {
	if count == 0 {
		return
	}
	r, last, shownItems := &b.released, &b.shown, 0
	for i := range count {
		turn := &last.turns[i]
		r.addTurn(turn, last.slots[shownItems:])
		shownItems += len(turn.Items)
		for nextLine := last.items[shownItems].Line; r.lostCounts < len(b.lostCounts) && b.lostCounts[r.lostCounts] < nextLine; {
			r.lostCounts++
		}
	}
	first := last.slots[shownItems].index
	for i := range b.cells {
		switch c, index := &b.cells[i], r.items+i; {
		case index < first && c.unanswered:
			if r.unanswered == nil {
				r.unanswered = map[int]bool{}
			}
			r.unanswered[index] = true
		case index >= first && c.call != noCall && c.call < first: // an output that outlives its call
			c.item.Failed = c.item.Failed || b.cellAt(c.call).item.Failed
			c.call, c.changed = noCall, true
		}
	}
	b.cells, r.items, r.turns = dropFirst(b.cells, first-r.items), first, r.turns+count
	r.counting = counting{last.counting.known, slices.ContainsFunc(last.slots[shownItems:], func(s slot) bool { return s.Summed })}
	*last = shown{branch: last.branch, items: slices.Clone(last.items[shownItems:]), slots: slices.Clone(last.slots[shownItems:]), turns: slices.Clone(last.turns[count:])}
	for i, items := 0, last.items; i < len(last.turns); i++ {
		length := len(last.turns[i].Items)
		last.turns[i].Items, items = items[:length], items[length:]
	}
	b.memory = memoryFor(int64(textBytes(last.items)), int64(len(b.cells)), 0)
	for _, table := range b.tables {
		table.forget(first)
	}
}

// addTurn takes in a turn, whose slots come first in the given ones.
func (r *released) addTurn(turn *Turn, slots []slot) {
	r.totals.add(turn)
	replied, counted := false, false
	for _, s := range slots[:len(turn.Items)] {
		if s.index != noCell {
			r.hasCounts, r.uncounted = r.hasCounts || s.Usage.HasCounts(), r.uncounted && !s.Summed
			replied, counted = replied || s.Type == Assistant, counted || s.isOwnCount()
		}
	}
	r.uncounted = r.uncounted || replied && !counted
}
