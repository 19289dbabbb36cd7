package export

import (
	"iter"

	"turnlog/parse"
)

// Pair is an item in the order in which people read a turn: a call is together with
// its output, however many other calls ran in between.
type Pair struct {
	Item *parse.Item
	// Output is the first output of a call. Call is the call of any further one, if the turn has it.
	Output, Call *parse.Item
	// ReasonOf is the plan whose Reason the item, a notice, only repeats.
	ReasonOf *parse.Item
}

// PairOutputs lists a turn's items, without the outputs that are paired with a call. An
// output belongs to the latest call with its id, since some gateways use an id again and again.
func PairOutputs(turn *parse.Turn) []Pair {
	pairs, calls := make([]Pair, 0, len(turn.Items)), map[string]int{}
	var plan *parse.Item
	for i := range turn.Items {
		pair := Pair{Item: &turn.Items[i]}
		at, hasCall := calls[pair.Item.CallID]
		switch item := pair.Item; {
		case item.Type == parse.ToolCall:
			if calls[item.CallID] = len(pairs); item.Proposal != nil {
				plan = item
			}
		case item.Type == parse.ToolOutput && hasCall && pairs[at].Output == nil:
			pairs[at].Output = item
			continue
		case item.Type == parse.ToolOutput && hasCall && item.CallID != "":
			pair.Call = pairs[at].Item
		case item.IsFeedback() && plan != nil && item.Content == plan.Proposal.Reason:
			pair.ReasonOf = plan
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

// IsShown reports whether the pair has a place of its own, given which items are shown.
func (p Pair) IsShown(shows func(*parse.Item) bool) bool {
	return shows(p.Item) && (p.ReasonOf == nil || !shows(p.ReasonOf))
}

// shownInPairs is Toggles.shown, with each output right after its call.
func (t Toggles) shownInPairs(turn *parse.Turn) iter.Seq[*parse.Item] {
	return func(yield func(*parse.Item) bool) {
		shows := t.ShowsIn(turn)
		for _, pair := range PairOutputs(turn) {
			if pair.IsShown(shows) && !yield(t.Trim(pair.Item)) || pair.Output != nil && shows(pair.Output) && !yield(pair.Output) {
				return
			}
		}
	}
}
