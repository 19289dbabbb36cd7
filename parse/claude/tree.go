package claude

import (
	"strings"

	"turnlog/parse"
)

// tree follows the parentUuid links, which alone show a rewind: the next prompt
// hangs from the same point as the abandoned one. Parallel calls and progress
// ticks branch too, so only branches that begin with a prompt count.
type tree struct {
	places  map[string]place // by uuid
	missing map[string]place // parents on a broken line, or in another file
	turns   []branch
	points  int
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
	prompt *parse.Item
	from   place
}

func (t *tree) has(uuid string) bool {
	_, found := t.places[uuid]
	return found
}

func (t *tree) add(uuid string, at place) {
	if uuid != "" {
		t.places[strings.Clone(uuid)] = at
	}
}

// locate returns the place of a record's parent.
func (t *tree) locate(rec *record) place {
	link := rec.Get("parentUuid")
	if link == "null" {
		return place{}
	}
	parent := link.Text()
	if at, found := t.places[parent]; found {
		return at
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

// advance notes that something was said, so that what hangs from this record is
// no rival of what hangs from its parent.
func (t *tree) advance(rec *record) {
	t.points++
	rec.place.point = t.points
}

// carryOn is advance for a record that may have no parent and still continues
// the conversation, as a compaction does.
func (t *tree) carryOn(rec *record) {
	if rec.place.turn == 0 {
		rec.place.turn = len(t.turns)
	}
	t.advance(rec)
}

func (t *tree) startTurn(rec *record, prompt *parse.Item) {
	t.turns = append(t.turns, branch{prompt, rec.place})
	rec.place.turn = len(t.turns)
	t.advance(rec)
}

// rewound returns the prompts of the abandoned turns. Of the branches from one
// point, the live one is that which was last added to.
func (t *tree) rewound() []*parse.Item {
	latest := make([]int, len(t.turns)+1) // the last turn at or below each turn
	live := map[int]int{}                 // the last turn below each point
	for turn := len(t.turns); turn > 0; turn-- {
		from := t.turns[turn-1].from
		latest[turn] = max(latest[turn], turn)
		latest[from.turn] = max(latest[from.turn], latest[turn])
		live[from.point] = max(live[from.point], latest[turn])
	}
	var prompts []*parse.Item
	abandoned := make([]bool, len(t.turns)+1)
	for i, b := range t.turns {
		turn := i + 1
		if abandoned[b.from.turn] || latest[turn] < live[b.from.point] {
			abandoned[turn] = true
			prompts = append(prompts, b.prompt)
		}
	}
	return prompts
}
