package views

import (
	"slices"
	"strings"
	"time"

	"turnlog/search/catalog"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// The tree shows this many of a day's rows, and of a session's sub-agents or steps.
// A link leads to the rest.
const (
	maxDayRows   = 50
	maxSubAgents = 10
)

func branchLabel(branch *catalog.DateGroup) string {
	if day, err := time.Parse(time.DateOnly, branch.Date); err == nil {
		return day.Format("Mon, Jan 2")
	}
	if month, err := time.Parse("2006-01", branch.Date); err == nil {
		return month.Format("January")
	}
	return branch.Date
}

// Tree is the Calendar as one page shows it.
type Tree struct {
	*Calendar
	Options transcript.Options
	Now     time.Time
	Current *catalog.Session // may be nil
	Open    []string         // dates, beside the newest day and that of Current
}

// isOpen says whether a branch is drawn with its content. Others load on demand.
func (t Tree) isOpen(branch *catalog.DateGroup) bool {
	within := func(date string) bool { return strings.HasPrefix(date, branch.Date) }
	return within(t.Years[0].Groups[0].Groups[0].Date) ||
		t.Current != nil && within(t.Top(t.Current).StartDate()) ||
		slices.ContainsFunc(t.Open, within)
}

func (t Tree) branchLink(branch *catalog.DateGroup) string {
	return t.Options.Link("/", "date", branch.Date)
}

// rows returns the first rows of a day, and how many sessions the others stand for.
func (t Tree) rows(day *catalog.DateGroup) (rows []Row, left int) {
	all := t.Calendar.rows(day.Sessions, len(day.Sessions), func(s *catalog.Session) bool { return t.hasAttended && s != t.Current && s.IsScriptedRun() })
	rows, _ = display.First(all, maxDayRows)
	for _, row := range all[len(rows):] {
		left += max(row.Runs, 1+len(row.Steps))
	}
	return rows, left
}
