package views

import (
	"slices"
	"strings"
	"time"

	"turnlog/search/catalog"
	"turnlog/views/transcript"
)

// The tree shows this many of a day's sessions, and of a session's sub-agents.
// A link leads to the rest.
const (
	maxDaySessions = 50
	maxSubAgents   = 10
)

// Calendar groups the top-level sessions by the day on which they started.
type Calendar struct {
	*catalog.Snapshot
	Years     []*catalog.DateGroup
	subAgents map[*catalog.Session][]*catalog.Session // at any depth, by top-level session
}

// NewCalendar groups the sessions of a snapshot.
func NewCalendar(snapshot *catalog.Snapshot) *Calendar {
	c := &Calendar{Snapshot: snapshot, subAgents: map[*catalog.Session][]*catalog.Session{}}
	var topLevel []*catalog.Session
	for _, s := range slices.SortedFunc(slices.Values(snapshot.Sessions()), catalog.ByStart) {
		if top := c.Top(s); top != s {
			c.subAgents[top] = append(c.subAgents[top], s)
		} else {
			topLevel = append(topLevel, s)
		}
	}
	c.Years = catalog.GroupByDate(topLevel)
	return c
}

// Branch returns the group of a year, month or day, or nil.
func (c *Calendar) Branch(date string) *catalog.DateGroup {
	for groups := c.Years; ; {
		i := slices.IndexFunc(groups, func(g *catalog.DateGroup) bool { return strings.HasPrefix(date, g.Date) })
		switch {
		case i < 0:
			return nil
		case groups[i].Date == date:
			return groups[i]
		}
		groups = groups[i].Groups
	}
}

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
