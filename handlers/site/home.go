package site

import (
	"net/http"
	"strings"

	"turnlog/handlers/app"
	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/views"
)

const sessionsPerPage = 50

func (s *site) home(r *request) error {
	if date, isBranch := strings.CutPrefix(r.target(), "branch-"); isBranch {
		return s.branch(r, date)
	}
	for _, name := range []string{"parent", "plan"} {
		if found := s.lib.Snapshot().CandidatesOrVersions(r.QueryParam(name)); len(found) > 1 {
			return severalSessions(&app.AmbiguousError{Candidates: found}, func(session *catalog.Session) string {
				return r.options.Link("/", name, session.Key)
			})
		}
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

func readFilter(r *request) views.Filter {
	return views.Filter{
		Agent: r.QueryParam("agent"), Project: r.QueryParam("project"), Date: r.QueryParam("date"),
		Parent: r.QueryParam("parent"), Plan: r.QueryParam("plan"), Root: r.QueryParam("root"), Show: r.QueryParam("show"),
	}
}

func (s *site) listing(r *request) views.Home {
	calendar := s.currentCalendar()
	home := views.Home{
		Options: r.options, Now: r.now, Calendar: calendar, Page: r.page(), Filter: readFilter(r), Marks: s.lib.Marks(), CanAnnotate: s.canAnnotate(),
		Waits: calendar.Waits(r.now), Status: s.lib.Status(), Roots: s.lib.Roots(), Skipped: len(s.lib.Skipped()),
	}
	sessions, hidden := listed(calendar, home.Filter)
	if home.Hidden = len(hidden); home.Filter.Show == views.ShowHidden {
		sessions = hidden
	}
	rows := home.Group(sessions, home.Page*sessionsPerPage+1)
	start := min((home.Page-1)*sessionsPerPage, len(rows))
	end := min(start+sessionsPerPage, len(rows))
	home.Rows, home.Total, home.More = rows[start:end], len(sessions), end < len(rows)
	if home.Filter == (views.Filter{}) && home.Page == 1 {
		if keeper, err := s.lib.Keeper(); err == nil {
			home.Expiring = keeper.Expiring(r.now.Add(archive.ExpiryWarning))
		}
		home.Starred, home.MoreStarred = s.starred()
	}
	return home
}

// listed returns the sessions that pass a filter, and apart from them those that the person hid.
func listed(c *views.Calendar, f views.Filter) (shown, hidden []*catalog.Session) {
	passes, shown := filter(c, f), make([]*catalog.Session, 0, c.Count())
	for _, session := range c.Sessions() {
		// A sub-agent is reached through its parent, if that is on the list or is hidden.
		switch top := c.Top(session); {
		case !passes(session):
		case session.Hidden:
			hidden = append(hidden, session)
		case top == session || !passes(top) && (!top.Hidden || f.Parent != ""):
			shown = append(shown, session)
		}
	}
	return shown, hidden
}

func filter(c *views.Calendar, f views.Filter) func(*catalog.Session) bool {
	parentID, parent, plan, inProject := f.Parent, sole(c, f.Parent), c.FirstPlan(sole(c, f.Plan)), c.InProject(f.Project)
	if parent != nil {
		parentID = parent.ID
	}
	descends := func(session *catalog.Session) bool {
		return session.Parent == parentID || session.ForkedFrom == parentID || session != parent && c.Top(session) == parent
	}
	return func(session *catalog.Session) bool {
		return (f.Agent == "" || session.Agent == f.Agent) &&
			inProject(session) &&
			(f.Root == "" || session.Root == f.Root) &&
			(f.Date == "" || strings.HasPrefix(session.StartDate(), f.Date)) &&
			(f.Parent == "" || descends(session)) &&
			(f.Plan == "" || c.FirstPlan(session) == plan) &&
			(f.Show != views.ShowScripted || session.IsScriptedRun())
	}
}

// sole returns the session with this key or start of one, or nil unless there is just one.
func sole(c *views.Calendar, id string) *catalog.Session {
	if found := c.CandidatesOrVersions(id); len(found) == 1 {
		return found[0]
	}
	return nil
}
