package parse

import "slices"

// Ref names an item of a Builder, so that a later record can amend it. The zero
// Ref names none. A reader keeps Refs and never an *Item: through them the Builder
// learns what has changed, and can release the old items of a growing log.
type Ref struct {
	b     *Builder
	index int
}

// cell is an item, with what the Builder knows about it.
type cell struct {
	item *Item
	call int // the index of an output's call, or noCall

	complete  func(*Item) // see Ref.OnFinish
	completed *Item       // a copy of item, as that left it

	derived   *derived // of a call
	execution int      // see Builder.executions

	changed    bool // it may differ from what the last Update showed
	unanswered bool
	withdrawn  bool
	trailing   bool // a token count that goes at the end of its turn
	// provisional says that the current Reader.Finish has used it, so its turn cannot be released.
	provisional bool
}

const noCall = -1

// Exists reports whether the Ref names an item.
func (r Ref) Exists() bool { return r.b != nil }

// Item returns the item, to be read or changed until the end of the current record.
// If it has been released, the whole log is read again.
func (r Ref) Item() *Item { return r.cell().item }

func (r Ref) cell() *cell {
	b, i := r.b, r.index-r.b.released.items
	if i < 0 {
		panic(errReleased)
	}
	c := &b.cells[i]
	if c.changed = true; b.undo != nil && r.index < b.finishAt && !c.provisional {
		was := *c
		b.undo = append(b.undo, func() { b.cells[i] = was })
		c.item, c.provisional = c.item.clone(), true
	}
	return c
}

// clone shares nothing with the item that a reader may change in place.
func (it Item) clone() *Item {
	it.Images, it.Paths, it.Edits, it.Plan = slices.Clone(it.Images), slices.Clone(it.Paths), slices.Clone(it.Edits), slices.Clone(it.Plan)
	it.Questions = slices.Clone(it.Questions)
	if it.Proposal != nil {
		it.Proposal = new(*it.Proposal)
	}
	if it.Usage != nil {
		it.Usage = new(*it.Usage)
	}
	return &it
}

// Drop takes back an item that a later record shows to be a copy.
func (r Ref) Drop() { r.Item().Type = "" }

// SetWithdrawn marks the turn that holds the item as rewound or rolled back, or takes that mark off.
func (r Ref) SetWithdrawn(withdrawn bool) { r.cell().withdrawn = withdrawn }

// Wait records that the session ends with this call or question unanswered.
// The call's id, tool, command and time, and the session's directory, fill in
// what p leaves empty.
func (r Ref) Wait(p Pending) {
	r.cell()
	r.b.waits = append(r.b.waits, wait{p, r})
}

// WaitAtUnanswered records a wait at each of the calls that has no result.
func WaitAtUnanswered(calls []Ref, describe func(call *Item) Pending) {
	for _, call := range calls {
		if !call.Answered() {
			call.Wait(describe(call.Item()))
		}
	}
}

// Answered reports whether a call of AddCall has its result.
func (r Ref) Answered() bool {
	if i := r.index - r.b.released.items; i >= 0 {
		return !r.b.cells[i].unanswered
	}
	return !r.b.released.unanswered[r.index]
}

// MarkAnswered is for a call whose result is no output item.
func (r Ref) MarkAnswered() { r.cell().unanswered = false }

// OnFinish delays work on an item that a later record usually makes unnecessary. Complete
// is given the item as it is about to be shown, and may change it or empty its
// Type. It is called again, on a fresh copy, after each later use of the Ref, so use
// the Ref whenever anything changes that complete reads. A nil function cancels it.
func (r Ref) OnFinish(complete func(*Item)) { r.cell().complete = complete }
