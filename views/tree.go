package views

import (
	"slices"
	"strings"
	"time"

	"turnlog/search"
)

// The tree shows this many of a day's sessions, and of a session's sub-agents.
// A link leads to the rest.
const (
	maxDaySessions = 50
	maxSubAgents   = 10
)

// Calendar files sessions under the local day on which they started.
type Calendar struct {
	Years []*Branch

	branches  map[string]*Branch
	top       map[*search.Session]*search.Session // of a sub-agent
	subAgents map[*search.Session][]*search.Session
}

// Branch is a year, a month or a day, newest first within.
type Branch struct {
	Date     string // "2026", "2026-03" or "2026-03-05"
	Label    string
	Count    int
	Branches []*Branch
	Sessions []*search.Session // of a day
}

// NewCalendar files the sessions. Sub-agents go under the session that started
// them, through any number of others.
func NewCalendar(sessions []*search.Session) *Calendar {
	c := &Calendar{
		branches:  map[string]*Branch{},
		top:       map[*search.Session]*search.Session{},
		subAgents: map[*search.Session][]*search.Session{},
	}
	byKey := make(map[string]*search.Session, len(sessions))
	for _, s := range sessions {
		byKey[s.Key] = s
	}
	sessions = slices.Clone(sessions)
	slices.SortStableFunc(sessions, func(a, b *search.Session) int { return b.StartedAt.Compare(a.StartedAt) })
	for _, s := range sessions {
		if top := topSession(s, byKey); top != s {
			c.top[s] = top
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

// topSession follows a session's parents to the last one that is listed.
// Sessions that name each other as parents stand on their own.
func topSession(s *search.Session, byKey map[string]*search.Session) *search.Session {
	const maxDepth = 32
	top := s
	for range maxDepth {
		parent := byKey[top.Parent]
		if parent == nil {
			return top
		}
		top = parent
	}
	return s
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

// Top returns the session under which a sub-agent is filed, or else s itself.
func (c *Calendar) Top(s *search.Session) *search.Session {
	if top := c.top[s]; top != nil {
		return top
	}
	return s
}

// StartDate is the day under which a session is filed.
func StartDate(s *search.Session) string { return s.StartedAt.Local().Format(time.DateOnly) }

// Tree is the Calendar as one page shows it.
type Tree struct {
	*Calendar
	Options Options
	Now     time.Time
	Current *search.Session // may be nil
	Open    []string        // dates, beside the newest day and that of Current
}

// isOpen says whether a branch is drawn with its content. Others load on demand.
func (t Tree) isOpen(branch *Branch) bool {
	within := func(date string) bool { return strings.HasPrefix(date, branch.Date) }
	return within(t.Years[0].Branches[0].Branches[0].Date) ||
		t.Current != nil && within(StartDate(t.Top(t.Current))) ||
		slices.ContainsFunc(t.Open, within)
}

func (t Tree) branchLink(branch *Branch) string { return t.Options.Link("/", "date", branch.Date) }
