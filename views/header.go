package views

import (
	"slices"
	"time"

	"turnlog/search"
	"turnlog/search/changes"
	"turnlog/search/keep"
	"turnlog/search/usage"
)

// SessionHead is what stands above the turns.
type SessionHead struct {
	Session   *search.Session
	Options   Options
	Now       time.Time
	Relatives search.Relatives
	Star      *Star            // may be nil
	Copy      *keep.Copy       // nil if none is kept
	Fuller    *search.Session  // the copy, if the original has lost part of it
	Forgotten bool             // so none will be
	Changes   *changes.Summary // nil if it cannot be read
	Usage     *usage.Session   // may be nil
}

func (h SessionHead) waits() []search.Wait {
	return slices.DeleteFunc(h.Session.Waits(h.Now), func(wait search.Wait) bool { return IsEarly(wait, h.Now) })
}

func (h SessionHead) exportLink(format string) string {
	return h.Options.Unsearched().Link(h.Session.URL()+"/export", "format", format)
}

func (h SessionHead) listLink(filter Filter) string { return filter.Link("/", h.Options, 1) }

func changedFiles(summary *changes.Summary) string {
	switch {
	case summary == nil:
		return "Changes"
	case summary.Edits > 0:
		return count(summary.Changed(), "file") + " changed"
	case summary.Uncounted > 0:
		return count(summary.Uncounted, "edit") + " not counted"
	}
	return "No edits recorded"
}

// usageGist is as much as is known of "5.1M tokens, $1.00".
func usageGist(t usage.Totals) string {
	switch {
	case !t.Tokens().Known:
		return "Tokens unknown"
	case !t.Cost.Known:
		return t.TokensText() + " tokens"
	}
	return t.TokensText() + " tokens, " + t.CostText()
}
