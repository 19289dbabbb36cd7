package views

import (
	"slices"

	"turnlog/search/catalog"
)

// Row is one entry of a list: a session, a piece of work that took several, or all the scripted runs.
type Row struct {
	Session *catalog.Session // the first that the list had
	// Steps are the other sessions of the work: those that planned it, or carried out its plans.
	Steps []*catalog.Session
	Runs  int // if not 0, the row stands for this many scripted runs
}

// rows puts each row in the place of its first session. A single run is not folded.
// It returns no more than the first rows that are wanted, since there may be 100,000.
func (c *Calendar) rows(sessions []*catalog.Session, wanted int, folds func(*catalog.Session) bool) []Row {
	rows, byPlan, runs := make([]Row, 0, min(wanted, len(sessions))), map[*catalog.Session]int{}, -1
	for _, s := range sessions {
		if len(rows) == wanted && len(byPlan) == 0 && runs < 0 {
			break // no later session can join one of them
		}
		plan := c.firstPlans[s]
		switch i, begun := byPlan[plan]; {
		case begun:
			rows[i].Steps = append(rows[i].Steps, s)
			continue
		case len(rows) == wanted && (plan != nil || runs < 0 || !folds(s)):
			continue
		case plan != nil:
			byPlan[plan] = len(rows)
		case !folds(s):
		case runs < 0:
			runs = len(rows)
		default:
			rows[runs].Runs = max(rows[runs].Runs, 1) + 1
			continue
		}
		rows = append(rows, Row{Session: s})
	}
	return rows
}

// Group makes the first rows of the home page. Runs are folded only if they would bury other sessions.
func (h Home) Group(sessions []*catalog.Session, wanted int) []Row {
	if f := h.Filter; f.Show != "" || f.Plan != "" || f.Parent != "" {
		rows := make([]Row, min(wanted, len(sessions)))
		for i := range rows {
			rows[i].Session = sessions[i]
		}
		return rows
	}
	bury := slices.ContainsFunc(sessions, func(s *catalog.Session) bool { return !s.IsScriptedRun() })
	return h.Calendar.rows(sessions, wanted, func(s *catalog.Session) bool { return bury && s.IsScriptedRun() })
}

// role introduces a step of a Row.
func (c *Calendar) role(step *catalog.Session) string {
	if c.planners[step] {
		return "Planned in"
	}
	return "Carried out in"
}

// newCommits leaves out those that a rebase made from earlier ones.
func newCommits(s *catalog.Session) (count int) {
	for _, commit := range s.Outcomes().Commits {
		if !commit.Rebased {
			count++
		}
	}
	return count
}
