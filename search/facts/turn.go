package facts

import (
	"time"

	"turnlog/parse"
	"turnlog/search/codec"
)

// Turn is what came of a turn, and where its text is.
type Turn struct {
	ID int
	parse.Outcomes
	Active time.Duration // 0 if it is unknown

	// Context is the context size at the turn's last response, and PeakContext the largest. They are 0 if they are unknown.
	Context, PeakContext int64
	Compactions          []int // the Seq of each one's notice

	// Reply is the Seq of the turn's last reply, or 0. Closed says that no call follows it.
	Reply  int
	Closed bool

	Typed     bool // a person typed its prompt
	Copied    bool // a fork took its prompt from another session
	Withdrawn bool
}

func newTurn(turn *parse.Turn) Turn {
	first := &turn.Items[0]
	t := Turn{ID: turn.ID, Active: turn.ActiveTime(), Typed: first.StartsTurn() && first.Origin == "", Copied: first.Copied, Withdrawn: turn.Withdrawn}
	t.Outcomes.Add(turn)
	for i := range turn.Items {
		if item := &turn.Items[i]; item.IsCompaction() {
			t.Compactions = append(t.Compactions, item.Seq)
		} else if size := item.ContextSize(); size > 0 {
			t.Context, t.PeakContext = size, max(t.PeakContext, size)
		}
	}
	if reply, closed := turn.ClosingReply(); reply != nil {
		t.Reply, t.Closed = reply.Seq, closed
	}
	return t
}

func (t *Turn) code(c *codec.Codec) {
	codec.Number(c, &t.ID)
	c.Outcomes(&t.Outcomes)
	codec.Number(c, &t.Active)
	codec.Number(c, &t.Context)
	codec.Number(c, &t.PeakContext)
	codec.List(c, &t.Compactions, func(seq *int) { codec.Number(c, seq) })
	codec.Number(c, &t.Reply)
	c.Flags(&t.Closed, &t.Typed, &t.Copied, &t.Withdrawn)
}
