package parse

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"
)

// shown is the turns that the last Update was made from, less those released since.
type shown struct {
	items    []Item
	slots    []slot // one for each of items
	turns    []Turn
	counting counting
	branch   string // the session's, if no item has its own

	spare [2][]slot // buffers
}

// totals is what the turns of a session say about it as a whole.
type totals struct {
	prompts, typed   int
	usage            *Usage
	outcomes         Outcomes
	branches         []string
	started, updated time.Time
	titleCandidates  titleCandidates
}

func (t *totals) add(turn *Turn) {
	if turn.Items[0].StartsTurn() {
		t.prompts++
	}
	if turn.Items[0].Typed() {
		t.typed++
	}
	t.titleCandidates.add(turn)
	t.started = cmp.Or(t.started, turn.StartedAt)
	t.outcomes.Add(turn)
	for i := range turn.Items {
		item := &turn.Items[i]
		if item.isOwnCount() {
			t.usage = t.usage.add(item.Usage)
		}
		if item.Branch != "" && !slices.Contains(t.branches, item.Branch) {
			t.branches = append(slices.Clip(t.branches), item.Branch)
		}
		if item.Timestamp.After(t.updated) {
			t.updated = item.Timestamp
		}
	}
}

func (b *Builder) cellAt(index int) *cell { return &b.cells[index-b.released.items] }

// assemble makes the session from what has been added. It leaves out the turns
// that are the same as the last time.
func (b *Builder) assemble() Update {
	last := &b.shown
	last.spare[0] = b.listItems(last.spare[0][:0])
	slots, counting := b.arrangeCounts(last.spare[0], slices.Grow(last.spare[1][:0], len(last.spare[0])))
	b.checkReleased(slots, counting)
	b.deriveOutcomes(slots)

	same := b.showItems(slots)
	update := Update{Unchanged: b.released.turns}
	turns := b.cutTurns(slots)
	changed := turns
	for i := 0; i < min(len(turns), len(last.turns)); i++ {
		now, was := &turns[i], &last.turns[i]
		if now.Withdrawn != was.Withdrawn || now.StartedAt != was.StartedAt {
			break
		} else if len(now.Items) != len(was.Items) || len(now.Items) > same {
			update.UnchangedItems = min(same, len(now.Items), len(was.Items))
			break
		}
		same, changed, update.Unchanged = same-len(now.Items), changed[1:], update.Unchanged+1
	}
	last.spare[1], last.slots, last.turns, last.counting = last.slots, slots, turns, counting
	for i := range b.cells {
		b.cells[i].changed = false
	}
	update.Session = b.describe(turns)
	update.Turns = changed
	return update
}

// listItems appends the items that have not been dropped, each as its OnFinish leaves it.
func (b *Builder) listItems(slots []slot) []slot {
	slots = slices.Grow(slots, len(b.cells))
	for i := range b.cells {
		c := &b.cells[i]
		if c.changed {
			if c.completed = c.item; c.complete != nil && c.item.Type != "" {
				c.completed = c.item.clone()
				c.complete(c.completed)
			}
		}
		if c.completed.Type != "" {
			slots = append(slots, slot{c.completed, b.released.items + i})
		}
	}
	return slots
}

// showItems brings shown.items up to date, and returns how many at the start stay as they were.
func (b *Builder) showItems(slots []slot) (same int) {
	last, seq, branch := &b.shown, 0, ""
	if last.branch != b.soleBranch() {
		b.Reread("the session's branch has changed")
		last.branch = b.soleBranch()
	}
	kept := min(len(last.items), len(slots))
	clear(last.items[kept:])
	last.items = slices.Grow(last.items[:kept], len(slots)-kept)[:len(slots)]
	for i, s := range slots {
		if seq++; s.StartsTurn() {
			seq, branch = 1, ""
		}
		newBranch := branchChange(s.Type, cmp.Or(s.Branch, last.branch), &branch)
		comparable := i == same && i < kept
		if comparable && s.index == last.slots[i].index && !b.mayHaveChanged(s.index) {
			same++
		} else if item := b.finalItem(s, seq, newBranch); comparable && reflect.DeepEqual(item, last.items[i]) {
			same++
		} else {
			last.items[i] = item
		}
	}
	return same
}

func (b *Builder) mayHaveChanged(index int) bool {
	if index == noCell {
		return true
	}
	c := b.cellAt(index)
	return c.changed || c.call != noCall && b.cellAt(c.call).changed
}

// finalItem makes an item agree with what later records said about its call.
func (b *Builder) finalItem(s slot, seq int, branch string) Item {
	item := *s.Item
	if item.Seq, item.Branch = seq, branch; s.index == noCell {
		return item
	}
	if b.tail != nil {
		item = *item.clone() // so that the next change shows as a difference
	}
	c := b.cellAt(s.index)
	c.derived.addTo(&item)
	item.Failed = item.Failed || c.call != noCall && b.cellAt(c.call).item.Failed
	for i := range item.Edits {
		switch edit := &item.Edits[i]; {
		case edit.Status != "":
		case item.Failed:
			edit.Status = EditFailed
		case c.unanswered:
			edit.Status = EditWaiting
		}
	}
	return item
}

// cutTurns divides shown.items into turns.
func (b *Builder) cutTurns(slots []slot) []Turn {
	items, turns := b.shown.items, make([]Turn, 0, len(b.shown.turns)+1)
	start, id := 0, b.released.totals.prompts
	for i, s := range slots {
		if s.StartsTurn() {
			id++
		}
		if s.StartsTurn() || i == 0 {
			start, turns = i, append(turns, Turn{ID: id})
		}
		turn := &turns[len(turns)-1]
		turn.Items = items[start : i+1 : i+1]
		turn.Withdrawn = turn.Withdrawn || id > 0 && s.index != noCell && b.cellAt(s.index).withdrawn
		if turn.StartedAt.IsZero() {
			turn.StartedAt = s.Timestamp
		}
	}
	return turns
}

// describe returns the session's own fields.
func (b *Builder) describe(turns []Turn) *Session {
	const maxTitleRunes = 200
	s, total := b.Session, b.released.totals
	total.usage = (*Usage)(nil).add(total.usage)
	for i := range turns {
		total.add(&turns[i])
	}
	s.ID, s.Unknown = cmp.Or(s.ID, Stem(b.src.Path)), maps.Clone(s.Unknown)
	if s.Usage = s.Usage.Plus(total.usage); !s.Usage.HasCounts() {
		s.Usage = nil
	}
	s.Repository = WithoutCredentials(s.Repository)
	if s.Branches = total.branches; s.Branches == nil && s.Branch != "" {
		s.Branches = []string{s.Branch}
	}
	if i := slices.Index(s.Folders, s.Cwd); i >= 0 { // it was added before the Cwd was known
		s.Folders = slices.Concat(s.Folders[:i], s.Folders[i+1:])
	}
	s.StartedAt, s.Outcomes = cmp.Or(s.StartedAt, total.started), total.outcomes
	s.UpdatedAt = slices.MaxFunc([]time.Time{s.UpdatedAt, total.updated, s.StartedAt}, time.Time.Compare)
	if s.Title = Excerpt(s.Title, maxTitleRunes); s.Title == "" {
		s.Title, s.Untitled = total.titleCandidates.title(), true
	}
	s.Preview, s.TypedPrompts = total.titleCandidates.preview(), total.typed
	s.Pending = b.pending(turns, s.Cwd)
	s.Errors = slices.SortedStableFunc(slices.Values(s.Errors), func(a, b Error) int { return cmp.Compare(a.Line, b.Line) })
	if b.unlisted > 0 {
		s.Errors = append(s.Errors, Error{Message: fmt.Sprintf("%d more lines are broken", b.unlisted)})
	}
	return &s
}

// pending fills in each wait from its item.
func (b *Builder) pending(turns []Turn, cwd string) (all []Pending) {
	if len(b.waits) == 0 {
		return nil
	}
	type place struct{ turn, seq int }
	places, slots := map[int]place{}, b.shown.slots
	for _, w := range b.waits {
		places[w.at.index] = place{}
	}
	for _, turn := range turns {
		for i, s := range slots[:len(turn.Items)] {
			if _, waits := places[s.index]; waits {
				places[s.index] = place{turn.ID, i + 1}
			}
		}
		slots = slots[len(turn.Items):]
	}
	var items []*Item
	for _, w := range b.waits {
		p, at := w.Pending, b.cellAt(w.at.index).completed
		p.CallID, p.Tool = cmp.Or(p.CallID, at.CallID), cmp.Or(p.Tool, at.Name)
		p.Command, p.Cwd, p.Since = cmp.Or(p.Command, at.Command), cmp.Or(p.Cwd, cwd), cmp.Or(p.Since, at.Timestamp)
		p.Turn, p.Seq = places[w.at.index].turn, places[w.at.index].seq
		all, items = append(all, p), append(items, at)
	}
	markLikelyWait(all, items)
	return all
}
