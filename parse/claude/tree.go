package claude

import (
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// tree follows the parentUuid links, which alone show a rewind: the next prompt
// hangs from the same point as the abandoned one. Parallel calls and progress
// ticks branch too, so only branches that begin with a prompt count.
type tree struct {
	places   *parse.Table[place] // by uuid
	missing  map[string]place    // parents on a broken line, or in another file
	turns    []branch
	points   int
	branched bool // some turn since markRewound does not follow the one before it
}

// place is where a record stands in the conversation.
type place struct {
	turn int // counts from 1; 0 is before any prompt
	// point numbers the last thing said on the way here. Records that the client
	// slips in between, such as attachments, share the point of their parent.
	point int
	// thread is the call that an inline sub-agent runs in, or empty.
	thread string
}

// branch is a turn, and the place that its prompt hangs from.
type branch struct {
	prompt    parse.Ref
	from      place
	abandoned bool
}

// locate returns the place of a record's parent.
func (t *tree) locate(link lazyjson.Value) place {
	if link == "null" {
		return place{}
	}
	parent := link.Text()
	if t.places.Has(parent) {
		return t.places.Get(parent)
	}
	if at, found := t.missing[parent]; found {
		return at
	}
	at := t.end()
	if parent != "" {
		t.missing[strings.Clone(parent)] = at
	}
	return at
}

// end returns a new place in the latest turn, which no other record shares.
func (t *tree) end() place {
	t.points++
	return place{turn: len(t.turns), point: t.points}
}

// advance notes that something was said, so that a prompt after this record
// does not count as a rewind of a prompt after its parent.
func (t *tree) advance(rec *record) {
	t.points++
	rec.place.point = t.points
}

// continueChain is advance for a record that may have no parent and still continues
// the conversation, as a compaction does.
func (t *tree) continueChain(rec *record) {
	if rec.place.turn == 0 {
		rec.place.turn = len(t.turns)
	}
	t.advance(rec)
}

func (t *tree) startTurn(rec *record, prompt parse.Ref) {
	t.branched = t.branched || rec.place.turn != len(t.turns)
	t.turns = append(t.turns, branch{prompt: prompt, from: rec.place})
	rec.place.turn = len(t.turns)
	t.advance(rec)
}

// markRewound withdraws the abandoned turns. Of the branches from one
// point, the live one is that which was last added to.
func (t *tree) markRewound() {
	if !t.branched {
		return
	}
	t.branched = false
	latest := make([]int, len(t.turns)+1) // the last turn at or below each turn
	live := map[int]int{}                 // the last turn below each point
	for turn := len(t.turns); turn > 0; turn-- {
		from := t.turns[turn-1].from
		latest[turn] = max(latest[turn], turn)
		latest[from.turn] = max(latest[from.turn], latest[turn])
		live[from.point] = max(live[from.point], latest[turn])
	}
	for i := range t.turns {
		b := &t.turns[i]
		abandoned := b.from.turn > 0 && t.turns[b.from.turn-1].abandoned || latest[i+1] < live[b.from.point]
		if abandoned != b.abandoned {
			b.abandoned = abandoned
			b.prompt.SetWithdrawn(abandoned)
		}
	}
}
