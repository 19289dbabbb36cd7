package export

import (
	"slices"

	"turnlog/parse"
)

// readingItems picks what reading mode keeps of a turn: what the person said, and
// what the agent said each time that it stopped for them. That is a closing reply,
// a plan or a question. Notices after the last of the work say how the turn ended.
func readingItems(turn *parse.Turn) map[*parse.Item]bool {
	kept := map[*parse.Item]bool{}
	var lastReply *parse.Item
	var ending []*parse.Item
	stopped, worked, answered := true, false, false // of what follows the item
	for i := range slices.Backward(turn.Items) {
		switch item := &turn.Items[i]; {
		case item.ParentCallID != "":
		case item.StartsTurn():
			if !answered && lastReply != nil { // the turn was cut short, or is still going on
				kept[lastReply], answered = true, true
			}
			kept[item] = item.Typed() || answered // a reply makes no sense without what it answers
			for _, notice := range ending {
				kept[notice] = kept[item]
			}
		case item.Type == parse.Assistant:
			if kept[item], worked, answered = stopped, true, answered || stopped; lastReply == nil {
				lastReply = item
			}
		case item.Asks():
			kept[item], stopped, worked, answered = true, true, true, true
		case item.Type == parse.ToolCall:
			stopped, worked = stopped && len(item.Plan) > 0, true // ticking off a to-do list is no further work
		case item.IsFeedback() || item.IsForkPoint() || item.Type == parse.Meta && item.Name == noteName:
			kept[item] = true
		case item.Notice && !IsSummary(item) && item.Origin != parse.FromCommand:
			if !worked {
				ending = append(ending, item)
			}
			stopped = stopped || !item.Failed // a background task or a schedule woke the agent
		}
	}
	return kept
}
