package views

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"turnlog/search/catalog"
)

// Calendar is what the lists need of one snapshot. Years groups the top-level
// sessions that are not hidden by the day on which they started.
type Calendar struct {
	*catalog.Snapshot
	Years []*catalog.DateGroup
	// Projects lists those of the sessions that are not hidden, by last activity.
	Projects func() []*catalog.ProjectSummary

	byStart     []*catalog.Session                      // with the Unlisted
	agents      []*catalog.Session                      // one of each, by AgentLabel
	subAgents   map[*catalog.Session][]*catalog.Session // at any depth, by top-level session
	firstPlans  map[*catalog.Session]*catalog.Session   // for each session that plans or carries out a plan
	planners    map[*catalog.Session]bool
	hasAttended bool // some session is no scripted run
}

// NewCalendar groups the sessions of a snapshot. The Calendar of an earlier one, which may be nil, saves sorting them all.
func NewCalendar(snapshot *catalog.Snapshot, earlier *Calendar) *Calendar {
	c := &Calendar{
		Snapshot: snapshot, subAgents: map[*catalog.Session][]*catalog.Session{},
		firstPlans: map[*catalog.Session]*catalog.Session{}, planners: map[*catalog.Session]bool{},
	}
	earlier = cmp.Or(earlier, &Calendar{})
	changed := snapshot.Since(earlier.Snapshot)
	c.byStart = catalog.Merge(earlier.byStart, changed.Gone, slices.Clone(changed.New), catalog.ByStart)
	topLevel := make([]*catalog.Session, 0, len(c.byStart))
	for _, s := range c.byStart {
		if s.Unlisted {
			continue
		}
		if !slices.ContainsFunc(c.agents, func(other *catalog.Session) bool { return other.Agent == s.Agent }) {
			c.agents = append(c.agents, s)
		}
		c.linkToPlan(s)
		switch top := c.Top(s); {
		case s.Hidden:
		case top != s:
			c.subAgents[top] = append(c.subAgents[top], s)
		default:
			topLevel, c.hasAttended = append(topLevel, s), c.hasAttended || !s.IsScriptedRun()
		}
	}
	slices.SortFunc(c.agents, func(a, b *catalog.Session) int { return strings.Compare(a.AgentLabel, b.AgentLabel) })
	c.Years, c.Projects = catalog.GroupByDate(topLevel), sync.OnceValue(c.summarizeProjects)
	return c
}

// linkToPlan follows Continues back to the first plan. It ends also if sessions name each other in a circle.
func (c *Calendar) linkToPlan(s *catalog.Session) {
	if s.Continues == "" {
		return
	}
	var chain []*catalog.Session
	for c.firstPlans[s] == nil {
		chain, c.firstPlans[s] = append(chain, s), s
		if planner := c.ByID(s.Continues); planner != nil && planner != s {
			s, c.planners[planner] = planner, true
		}
	}
	for _, step := range chain {
		c.firstPlans[step] = c.firstPlans[s]
	}
}

// FirstPlan returns the session that began the piece of work that s is a step of, which is mostly s itself.
func (c *Calendar) FirstPlan(s *catalog.Session) *catalog.Session { return cmp.Or(c.firstPlans[s], s) }

// summarizeProjects counts the sessions that each project's list has.
func (c *Calendar) summarizeProjects() []*catalog.ProjectSummary {
	return catalog.SummarizeProjects(slices.DeleteFunc(slices.Clone(c.Sessions()), func(s *catalog.Session) bool {
		top := c.Top(s)
		return s.Hidden || top.Hidden || top != s && (top.Project == s.Project || slices.Contains(top.OtherProjects, s.Project))
	}))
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
