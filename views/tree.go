package views

import (
	"slices"
	"strings"
	"time"

	"turnlog/search/catalog"
)

// The tree shows this many of a day's sessions, and of a session's sub-agents.
// A link leads to the rest.
const (
	maxDaySessions = 50
	maxSubAgents   = 10
)

// Calendar files sessions under the local day on which they started.
type Calendar struct {
	*catalog.Snapshot
	Years []*Branch

	branches  map[string]*Branch
	subAgents map[*catalog.Session][]*catalog.Session
}

// Branch is a year, a month or a day, newest first within.
type Branch struct {
	Date     string // "2026", "2026-03" or "2026-03-05"
	Label    string
	Count    int
	Branches []*Branch
	Sessions []*catalog.Session // of a day
}

// NewCalendar files the sessions. Sub-agents go under the session that started
// them, through any number of others.
func NewCalendar(snapshot *catalog.Snapshot) *Calendar {
	c := &Calendar{
		branches:  map[string]*Branch{},
		Snapshot:  snapshot,
		subAgents: map[*catalog.Session][]*catalog.Session{},
	}
	sessions := slices.Clone(snapshot.Sessions())
	slices.SortStableFunc(sessions, func(a, b *catalog.Session) int { return b.StartedAt.Compare(a.StartedAt) })
	for _, s := range sessions {
		if top := c.Top(s); top != s {
			c.subAgents[top] = append(c.subAgents[top], s)
			continue
		}
		date, started := StartDate(s), s.StartedAt.Local()
		year := c.countIn(&c.Years, date[:4], started, "2006")
		month := c.countIn(&year.Branches, date[:7], started, "January")
		day := c.countIn(&month.Branches, date, started, "Mon, Jan 2")
		day.Sessions = append(day.Sessions, s)
	}
	return c
}

func (c *Calendar) countIn(siblings *[]*Branch, date string, t time.Time, layout string) *Branch {
	branch := c.branches[date]
	if branch == nil {
		branch = &Branch{Date: date, Label: t.Format(layout)}
		c.branches[date] = branch
		*siblings = append(*siblings, branch)
	}
	branch.Count++
	return branch
}

// Branch returns the branch of a date, or nil.
func (c *Calendar) Branch(date string) *Branch { return c.branches[date] }

// StartDate is the day under which a session is filed.
func StartDate(s *catalog.Session) string { return s.StartedAt.Local().Format(time.DateOnly) }

// Tree is the Calendar as one page shows it.
type Tree struct {
	*Calendar
	Options Options
	Now     time.Time
	Current *catalog.Session // may be nil
	Open    []string         // dates, beside the newest day and that of Current
}

// isOpen says whether a branch is drawn with its content. Others load on demand.
func (t Tree) isOpen(branch *Branch) bool {
	within := func(date string) bool { return strings.HasPrefix(date, branch.Date) }
	return within(t.Years[0].Branches[0].Branches[0].Date) ||
		t.Current != nil && within(StartDate(t.Top(t.Current))) ||
		slices.ContainsFunc(t.Open, within)
}

func (t Tree) branchLink(branch *Branch) string { return t.Options.Link("/", "date", branch.Date) }
