package export

import (
	"fmt"
	"iter"
	"net/url"
	"strconv"

	"turnlog/parse"
)

// Toggles say which items are shown. Prompts, replies and notices always are;
// token counts go with Meta.
type Toggles struct {
	Thoughts, Tools, Meta bool
	// Reading leaves only prompts and closing replies, whatever else is on.
	Reading bool
}

// DefaultToggles are those of an address that names none.
var DefaultToggles = Toggles{Thoughts: true, Tools: true}

// toggle is one of the Toggles, under its name in an address.
type toggle struct {
	name string
	on   *bool
}

func (t *Toggles) named() []toggle {
	return []toggle{{"thoughts", &t.Thoughts}, {"tools", &t.Tools}, {"meta", &t.Meta}, {"reading", &t.Reading}}
}

// ReadToggles reads the toggles of an address, for pages, exports and shares
// alike. Those that it does not name are taken from defaults.
func ReadToggles(params url.Values, defaults Toggles) (Toggles, error) {
	toggles := defaults
	for _, toggle := range toggles.named() {
		var err error
		if *toggle.on, err = ReadFlag(params, toggle.name, *toggle.on); err != nil {
			return defaults, err
		}
	}
	return toggles, nil
}

// ReadFlag reads a parameter that is on or off. It refuses any other value,
// since a guess could send out what the person meant to hide.
func ReadFlag(params url.Values, name string, ifAbsent bool) (bool, error) {
	value := params.Get(name)
	if value == "" {
		return ifAbsent, nil
	}
	on, err := strconv.ParseBool(value)
	if err != nil {
		return ifAbsent, fmt.Errorf("%s must be 0 or 1, not %q", name, parse.Excerpt(value, 20))
	}
	return on, nil
}

// FlagValue is the reverse of ReadFlag.
func FlagValue(on bool) string {
	if on {
		return "1"
	}
	return "0"
}

// Params lists the names and values of the toggles that differ from DefaultToggles.
func (t Toggles) Params() (params [][2]string) {
	defaults := DefaultToggles.named()
	for i, toggle := range t.named() {
		if *toggle.on != *defaults[i].on {
			params = append(params, [2]string{toggle.name, FlagValue(*toggle.on)})
		}
	}
	return params
}

// ShowsWork reports whether commands and their output are shown.
func (t Toggles) ShowsWork() bool { return t.Tools && !t.Reading }

// ShowsIn returns a function that reports whether one of a turn's items is shown.
func (t Toggles) ShowsIn(turn *parse.Turn) func(*parse.Item) bool {
	if !t.Reading {
		return t.Shows
	}
	kept := readingItems(turn)
	return func(item *parse.Item) bool { return kept[item] && t.Shows(item) }
}

// Shows reports whether an item is shown outside reading mode. What happened inside a
// call, and what a ! command printed, needs Tools as well as its own toggle.
func (t Toggles) Shows(item *parse.Item) bool {
	if !t.Tools && (item.ParentCallID != "" || item.Type == parse.Meta && item.Origin == parse.FromCommand) {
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

// Trim returns the part of an item that is shown. That is the item itself,
// except that a ! command goes without its output unless ShowsWork.
func (t Toggles) Trim(item *parse.Item) *parse.Item {
	if t.ShowsWork() || item.Type != parse.User || item.Command == "" {
		return item
	}
	trimmed := *item
	trimmed.Content, trimmed.Edits = "!"+item.Command, nil
	trimmed.Tests, trimmed.Commits, trimmed.PullRequests = nil, nil, nil
	return &trimmed
}

// shown yields what the toggles let through of a turn's items.
func (t Toggles) shown(turn *parse.Turn) iter.Seq[*parse.Item] {
	return func(yield func(*parse.Item) bool) {
		shows := t.ShowsIn(turn)
		for i := range turn.Items {
			if item := &turn.Items[i]; shows(item) && !yield(t.Trim(item)) {
				return
			}
		}
	}
}
