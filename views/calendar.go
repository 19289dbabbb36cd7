package views

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unique"

	"turnlog/search/catalog"
)

// Calendar is what the lists need of one snapshot. Years groups the top-level
// sessions that are not hidden by the day on which they started.
type Calendar struct {
	*catalog.Snapshot
	Years []*catalog.DateGroup
	// Projects lists those of the sessions that are not hidden, by last activity.
	Projects func() []*catalog.ProjectSummary

	byStart     []calendarEntry
	agents      []*catalog.Session                      // one of each, by AgentLabel
	subAgents   map[*catalog.Session][]*catalog.Session // at any depth, by top-level session
	firstPlans  map[*catalog.Session]*catalog.Session   // for each session that plans or carries out a plan
	planners    map[*catalog.Session]bool
	hasAttended bool // some session is no scripted run
}

// calendarEntry is what NewCalendar needs of a session. Going through these is much
// quicker than going through the sessions, which lie all over the memory.
type calendarEntry struct {
	session, top                *catalog.Session
	agent                       unique.Handle[string]
	hidden, attended, continues bool
}

// updatedEntries returns the listed sessions of a snapshot ByStart. It looks only at those that changed since an earlier Calendar.
func updatedEntries(snapshot *catalog.Snapshot, earlier *Calendar) []calendarEntry {
	changed := snapshot.Since(earlier.Snapshot)
	added := make([]calendarEntry, 0, len(changed.New))
	for _, s := range changed.New {
		if !s.Unlisted {
			added = append(added, calendarEntry{s, snapshot.Top(s), unique.Make(s.Agent), s.Hidden, !s.IsScriptedRun(), s.Continues != ""})
		}
	}
	gone := func(e calendarEntry) bool { return changed.Gone(e.session) }
	return catalog.Merge(earlier.byStart, gone, added, func(a, b calendarEntry) int { return catalog.ByStart(a.session, b.session) })
}

// NewCalendar groups the sessions of a snapshot. The Calendar of an earlier one, which may be nil, saves sorting them all.
func NewCalendar(snapshot *catalog.Snapshot, earlier *Calendar) *Calendar {
	c := &Calendar{
		Snapshot: snapshot, subAgents: map[*catalog.Session][]*catalog.Session{},
		firstPlans: map[*catalog.Session]*catalog.Session{}, planners: map[*catalog.Session]bool{},
	}
	c.byStart = updatedEntries(snapshot, cmp.Or(earlier, &Calendar{}))
	topLevel := make([]*catalog.Session, 0, len(c.byStart))
	var agents []unique.Handle[string]
	for _, e := range c.byStart {
		if !slices.Contains(agents, e.agent) {
			agents, c.agents = append(agents, e.agent), append(c.agents, e.session)
		}
		if e.continues {
			c.linkToPlan(e.session)
		}
		switch {
		case e.hidden:
		case e.top != e.session:
			c.subAgents[e.top] = append(c.subAgents[e.top], e.session)
		default:
			topLevel, c.hasAttended = append(topLevel, e.session), c.hasAttended || e.attended
		}
	}
	slices.SortFunc(c.agents, func(a, b *catalog.Session) int { return strings.Compare(a.AgentLabel, b.AgentLabel) })
	c.Years, c.Projects = catalog.GroupByDate(topLevel), sync.OnceValue(c.summarizeProjects)
	return c
}

// linkToPlan follows Continues back to the first plan. It ends also if sessions name each other in a circle.
func (c *Calendar) linkToPlan(s *catalog.Session) {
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
