package site

import (
	"net/http"
	"slices"
	"strings"

	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/views"
)

const (
	sessionsPerPage = 50
	recentProjects  = 8
)

func (s *site) home(r *request) error {
	if date, isBranch := strings.CutPrefix(r.target(), "branch-"); isBranch {
		return s.branch(r, date)
	}
	home := s.listing(r)
	return s.show(r, view{
		Page: views.Page{
			Name: "home", Title: home.Title(), Main: views.HomePage(home),
			Live: home.Filter.Link("/live/home", r.options, home.Page),
		},
		date: home.Filter.Date,
	})
}

// branch answers for a year, month or day that was opened in the tree.
func (s *site) branch(r *request, date string) error {
	tree := s.tree(r, nil)
	branch := tree.Branch(date)
	if branch == nil {
		return notFound("That date has no sessions any more", "Reload the page.")
	}
	return r.render(http.StatusOK, views.BranchContent(tree, branch))
}

func (s *site) listing(r *request) views.Home {
	home := views.Home{
		Options: r.options, Now: r.now, Calendar: s.currentCalendar(), Page: r.page(),
		Filter: views.Filter{
			Agent: r.QueryParam("agent"), Project: r.QueryParam("project"),
			Date: r.QueryParam("date"), Parent: r.QueryParam("parent"), Root: r.QueryParam("root"),
		},
		Waits: s.lib.Snapshot().Waits(r.now), Status: s.lib.Status(), Roots: s.lib.Roots(), Skipped: len(s.lib.Skipped()),
	}
	sessions, passes := home.Calendar.Sessions(), filter(home.Calendar.Snapshot, home.Filter)
	start := (home.Page - 1) * sessionsPerPage
	for _, session := range sessions {
		// A sub-agent is reached through its parent, if that is on the list.
		if top := home.Calendar.Top(session); !passes(session) || top != session && passes(top) {
			continue
		}
		if home.Total >= start && len(home.Sessions) < sessionsPerPage {
			home.Sessions = append(home.Sessions, session)
		}
		home.Total++
	}
	home.Marks = s.lib.Marks()
	if home.Filter == (views.Filter{}) && home.Page == 1 {
		if keeper, err := s.lib.Keeper(); err == nil {
			home.Expiring = keeper.Expiring(r.now.Add(archive.ExpiryWarning))
		}
		home.Starred, home.MoreStarred = s.starred()
	}
	home.More = home.Total > start+sessionsPerPage
	home.Agents, home.Projects = choices(sessions, home.Filter.Project)
	return home
}

func filter(c *catalog.Snapshot, f views.Filter) func(*catalog.Session) bool {
	parent, inProject := f.Parent, c.InProject(f.Project)
	if session := c.Session(f.Parent); session != nil {
		parent = session.ID
	}
	descends := func(session *catalog.Session) bool {
		top := c.Top(session)
		return session.Parent == parent || session.ForkedFrom == parent || top != session && top.Key == f.Parent
	}
	return func(session *catalog.Session) bool {
		return (f.Agent == "" || session.Agent == f.Agent) &&
			inProject(session) &&
			(f.Root == "" || session.Root == f.Root) &&
			(f.Date == "" || strings.HasPrefix(session.StartDate(), f.Date)) &&
			(f.Parent == "" || descends(session))
	}
}

// choices picks a session of each agent, and of each recent project and the chosen one.
func choices(sessions []*catalog.Session, chosenProject string) (agents, projects []*catalog.Session) {
	for _, session := range sessions {
		if !slices.ContainsFunc(agents, func(s *catalog.Session) bool { return s.Agent == session.Agent }) {
			agents = append(agents, session)
		}
		wanted := session.Project.Key != "" && (len(projects) < recentProjects || session.Project.Ref() == chosenProject)
		if wanted && !slices.ContainsFunc(projects, func(s *catalog.Session) bool { return s.Project == session.Project }) {
			projects = append(projects, session)
		}
	}
	slices.SortFunc(agents, func(a, b *catalog.Session) int { return strings.Compare(a.AgentLabel, b.AgentLabel) })
	return agents, projects
}
