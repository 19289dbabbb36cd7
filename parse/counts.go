package parse

import (
	"math"
	"regexp"
	"slices"
	"sync"
)

// AddTrailingCount adds a token count that goes at the end of the current turn.
// Links name items by their place in a turn, so a count that may appear or vanish
// as the transcript grows must not stand before others.
func (b *Builder) AddTrailingCount(item Item) Ref {
	item.Type = TokenCount
	count := b.Add(item)
	count.cell().trailing = true
	return count
}

// AddUncounted adds a trailing count for tokens that were spent and not recorded,
// which makes every total around it a lower bound. The item says where and when,
// and what is a noun phrase: "the compaction".
func (b *Builder) AddUncounted(item Item, what string) Ref {
	return b.AddTrailingCount(*uncounted(&item, what))
}

func uncounted(at *Item, what string) *Item {
	return &Item{
		Type: TokenCount, Content: "The tokens of " + what + " are not recorded.", Usage: &Usage{LowerBound: AllLow},
		Line: at.Line, Timestamp: at.Timestamp, Record: at.Record, Raw: at.Raw,
		ParentCallID: at.ParentCallID, Model: at.Model, ResponseID: at.ResponseID,
	}
}

// tokenCountKey matches how every agent names a count, or an object of counts.
var tokenCountKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[tT]okens"\s*:`) })

func (b *Builder) noteLostCounts(line int) {
	if len(b.lostCounts) < MaxErrors {
		b.lostCounts = append(b.lostCounts, line)
	}
}

// slot is an item in the order in which it is shown.
type slot struct {
	*Item
	index int // of its cell, or noCell
}

// noCell is the index of a count that the Builder has added by itself, and so has no cell.
const noCell = -1

// counting is what the token counts of a whole session mean for each of its turns.
type counting struct {
	known  bool // there are counts
	summed bool // a count that has not been released is a sum, which covers all turns before it
}

// arrangeCounts moves trailing counts to the end of their turns, and marks each turn
// that has a reply and no count, or a count on a broken line. A session with no counts
// at all gets no marks, since its usage is simply unknown. The result is appended to arranged.
func (b *Builder) arrangeCounts(slots, arranged []slot) ([]slot, counting) {
	isTrailing := func(s slot) bool { return b.cellAt(s.index).trailing }
	if !b.released.hasCounts && !slices.ContainsFunc(slots, func(s slot) bool { return s.Usage.HasCounts() }) {
		return slices.DeleteFunc(append(arranged, slots...), isTrailing), counting{}
	}
	lastSum := -1
	for i, s := range slots {
		if s.Summed {
			lastSum = i
		}
	}
	var (
		lost     = b.lostCounts[b.released.lostCounts:]
		trailing []slot
		reply    *Item // the turn's last, unless a sum covers it
		counted  bool
	)
	endTurn := func(nextLine int) {
		for ; len(arranged) > 0 && len(lost) > 0 && lost[0] < nextLine; lost = lost[1:] {
			at := Item{Line: lost[0], Timestamp: arranged[len(arranged)-1].Timestamp, Raw: "{}"}
			trailing, counted = append(trailing, slot{uncounted(&at, "a broken line"), noCell}), true
		}
		if reply != nil && !counted {
			trailing = append(trailing, slot{uncounted(reply, "this turn"), noCell})
		}
		arranged = append(arranged, trailing...)
		trailing, reply, counted = trailing[:0], nil, false
	}
	for i, s := range slots {
		if s.StartsTurn() {
			endTurn(s.Line)
		}
		if s.Type == Assistant && i > lastSum {
			reply = s.Item
		}
		if counted = counted || s.isOwnCount(); isTrailing(s) {
			trailing = append(trailing, s)
		} else {
			arranged = append(arranged, s)
		}
	}
	endTurn(math.MaxInt)
	return arranged, counting{known: true, summed: lastSum >= 0}
}

// isOwnCount leaves out the tokens of a sub-agent.
func (it *Item) isOwnCount() bool { return it.Usage != nil && it.Child == "" }

// ContextSize returns how many tokens the model was given for the response that a token count
// stands for. It is 0 for any other item, for a sum, and for the count of a sub-agent.
func (it *Item) ContextSize() (tokens int64) {
	if it.Usage == nil || it.Summed || it.Child != "" || it.ParentCallID != "" || it.Usage.Input == nil {
		return 0
	}
	return *AddCounts(AddCounts(it.Usage.Input, it.Usage.Cached), it.Usage.CacheWrite)
}
