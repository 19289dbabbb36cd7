// Package export writes a session, or one item of it, as text to take away:
// XML-like for another model, Markdown for people, JSON for programs. Prepare
// comes first: it picks the turns and items, and masks them.
package export

import (
	"iter"

	"turnlog/parse"
)

// Toggles say which items are shown. Prompts, replies and notices always are;
// token counts go with Meta.
type Toggles struct{ Thoughts, Tools, Meta bool }

// Shows reports whether an item is shown. What happened inside a call needs
// Tools as well as its own toggle.
func (t Toggles) Shows(item *parse.Item) bool {
	if item.ParentCallID != "" && !t.Tools {
		return false
	}
	switch item.Type {
	case parse.User, parse.Assistant:
		return true
	case parse.Thought:
		return t.Thoughts
	case parse.ToolCall, parse.ToolOutput:
		return t.Tools
	}
	return t.Meta || item.Notice
}

// shown yields the items of a turn that the toggles let through.
func (t Toggles) shown(turn *parse.Turn) iter.Seq[*parse.Item] {
	return func(yield func(*parse.Item) bool) {
		for i := range turn.Items {
			if item := &turn.Items[i]; t.Shows(item) && !yield(item) {
				return
			}
		}
	}
}
