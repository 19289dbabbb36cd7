package views

import (
	"slices"
	"strconv"

	"turnlog/search/catalog"
	"turnlog/search/results"
	"turnlog/views/export"
	"turnlog/views/transcript"
)

// Session is the page of one transcript.
type Session struct {
	Head   SessionHead
	Window Window
	// Here is the page's address without its options, to which the toggles lead back.
	Here string
	// Seen names the state of the session that the page shows, for its stream.
	Seen string
	Gone string // what the address names, if that no longer exists

	Steps        *Steps           // nil without a search
	Newer, Older *catalog.Session // the neighbours in the list; may be nil
	AtEnd        bool             // opened at its end
	Refreshing   bool

	Target        transcript.Position // the item that Here names, if any
	WholeDocument bool                // not a partial, so the browser may have no script
}

// returnTo is the address, without its options, of as much of a turn as the page shows.
func (page Session) returnTo(turn int) string {
	address := page.Head.Session.TurnURL(turn, 0)
	if page.Target.Seq > 0 && page.Target.Turn == turn {
		return page.Here
	}
	if start := page.Window.Earlier; start != nil && start.Turn == turn && start.Seq > 0 {
		return address + "?from=" + strconv.Itoa(start.Seq)
	}
	return address
}

// Steps says where the page stands among the matches in a session.
type Steps struct {
	Total int
	// First is the number of the current item's first match, from 1, and Count how many
	// it has. Both are 0 if the page is not at a match.
	First, Count   int
	At, Prev, Next transcript.Position
	TimedOut       bool // so there may be more
}

// NewSteps finds the matching items around a position. Both ends wrap around.
func NewSteps(matches []results.Match, at transcript.Position) *Steps {
	steps := &Steps{At: at}
	if len(matches) == 0 {
		return steps
	}
	position := func(m results.Match) transcript.Position { return transcript.Position{Turn: m.Turn, Seq: m.Seq} }
	for _, m := range matches {
		if position(m) == at {
			steps.First, steps.Count = steps.Total+1, m.Count
		}
		steps.Total += m.Count
	}
	index, found := slices.BinarySearchFunc(matches, at, func(m results.Match, at transcript.Position) int { return position(m).Compare(at) })
	steps.Prev = position(matches[(index+len(matches)-1)%len(matches)])
	if found {
		index++
	}
	steps.Next = position(matches[index%len(matches)])
	return steps
}

// toggle is one of the switches above the turns.
type toggle struct {
	name, label, key string
	on               bool
	flipped          transcript.Options
}

func toggles(o transcript.Options) []toggle {
	// Reading mode overrules the first three, so they show as off in it, and switching one on leaves it.
	shown, left := o.Toggles, o
	if left.Reading = false; o.Reading {
		shown = export.Toggles{}
	}
	thoughts, tools, meta, full, reading := left, left, left, o, o
	thoughts.Thoughts, tools.Tools, meta.Meta, full.Full, reading.Reading = !shown.Thoughts, !shown.Tools, !shown.Meta, !o.Full, !o.Reading
	return []toggle{
		{"thoughts", "Thoughts", "t", shown.Thoughts, thoughts},
		{"tools", "Tools", "o", shown.Tools, tools},
		{"meta", "Metadata", "m", shown.Meta, meta},
		{"full", "Full Content", "x", o.Full, full},
		{"reading", "Reading", "R", o.Reading, reading},
	}
}

// startLink names the first turn if need be: with a search, the session's own
// address opens at the first match.
func (page Session) startLink() string {
	s, options := page.Head.Session, page.Head.Options
	if options.Query == nil || len(s.Outline) == 0 {
		return options.Link(s.URL())
	}
	return options.Link(s.TurnURL(s.Outline[0].ID, 0))
}
