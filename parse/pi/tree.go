package pi

import "turnlog/parse"

// tree follows the parentId links between entries. The conversation is the path from the last
// entry up, and a turn whose prompt is not on it was abandoned. Version 1 has no links.
type tree struct {
	turnOf *parse.Table[int] // by entry id
	turns  []turn
	// current is the turn of the latest entry. Turns count from 1, and 0 is before any prompt.
	current int
	moved   bool // since markAbandoned, an entry did not follow the one before it
}

type turn struct {
	prompt    parse.Ref
	parent    int
	abandoned bool
}

// enter goes to an entry's parent. One that is unknown was on a broken line, and is taken for the latest entry.
func (t *tree) enter(line *parse.Record) {
	was := t.current
	if parent := line.Get("parentId"); parent == "null" {
		t.current = 0
	} else if t.turnOf.Has(parent.Text()) {
		t.current = t.turnOf.Get(parent.Text())
	}
	t.moved = t.moved || t.current != was
}

func (t *tree) startTurn(prompt parse.Ref) {
	t.turns = append(t.turns, turn{prompt: prompt, parent: t.current})
	t.current = len(t.turns)
}

// leave remembers the turn of an entry that has been read.
func (t *tree) leave(line *parse.Record) { t.turnOf.Put(line.Raw.Get("id").Text(), t.current) }

// markAbandoned also takes the mark off a turn that a later entry has returned to.
func (t *tree) markAbandoned() {
	if !t.moved {
		return
	}
	t.moved = false
	for number, live := len(t.turns), t.current; number > 0; number-- {
		turn, abandoned := &t.turns[number-1], number != live
		if !abandoned {
			live = turn.parent
		}
		if turn.abandoned != abandoned {
			turn.abandoned = abandoned
			turn.prompt.SetWithdrawn(abandoned)
		}
	}
}
