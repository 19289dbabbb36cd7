package parse

import (
	"path/filepath"
	"time"
)

// Day is the unit in which agents give a MaxAge.
const Day = 24 * time.Hour

// Retention is an agent's rule for deleting its own transcripts.
type Retention struct {
	MaxAge  time.Duration // since a file was last changed; 0 if they are not deleted
	Setting string        // where the person can change that

	// InProject returns the rule that a project's own settings put in this one's place, if they do. Optional.
	InProject func(dir string) (Retention, bool)
	// SweepsAll says that the agent, wherever it is started, applies the rule of that project to all projects.
	SweepsAll bool
	// InDesktopApp is the rule for sessions that are Session.InDesktopApp. Optional.
	InDesktopApp *Retention
}

// ForSessions returns a function that gives each session its rule. Projects are the
// folders in which the agent is likely to be started again.
func (r Retention) ForSessions(projects []string) func(cwd string, inDesktopApp bool) Retention {
	known := map[string]Retention{}
	in := func(dir string) Retention {
		if _, read := known[dir]; !read {
			if known[dir] = r; r.InProject != nil && filepath.IsAbs(dir) {
				if own, found := r.InProject(dir); found {
					known[dir] = own
				}
			}
		}
		return known[dir]
	}
	shortest := r
	for i := 0; r.SweepsAll && i < len(projects); i++ {
		if rule := in(projects[i]); i == 0 || rule.MaxAge > 0 && (shortest.MaxAge == 0 || rule.MaxAge < shortest.MaxAge) {
			shortest = rule
		}
	}
	return func(cwd string, inDesktopApp bool) Retention {
		switch {
		case inDesktopApp && r.InDesktopApp != nil:
			return *r.InDesktopApp
		case r.SweepsAll:
			return shortest
		}
		return in(cwd)
	}
}
