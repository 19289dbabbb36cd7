package gemini

import "turnlog/parse"

// turns follows which turns a rewind can take back.
type turns struct {
	count    int
	of       *parse.Table[int] // the turn of each message that is shown, by id
	live     *liveTurn         // the last
	rewindTo string            // a message's id, until the next message tells whether the person meant it
}

// liveTurn is a node of a list that never changes, so that Finish can work on a copy of turns.
type liveTurn struct {
	number int
	prompt parse.Ref
	before *liveTurn
}

func (t *turns) start(prompt parse.Ref) {
	t.count++
	t.live = &liveTurn{t.count, prompt, t.live}
}

func (t *turns) note(e *entry) { t.of.Put(e.Text("id"), t.count) }

func (t *turns) applyRewind() {
	for ; t.of.Has(t.rewindTo) && t.live != nil && t.live.number >= t.of.Get(t.rewindTo); t.live = t.live.before {
		t.live.prompt.SetWithdrawn(true)
	}
	t.rewindTo = ""
}
