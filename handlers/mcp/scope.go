package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/projects"
)

// Scope says which sessions an agent may see. The zero value allows none.
type Scope struct {
	All bool `json:"all,omitempty"`
	// Folders are those that the agent works in, each with what the disk says of it.
	Folders map[string]projects.Checkout `json:"folders,omitempty"`
}

// ScopeAt returns the scope of the projects that some folders are in. It passes over a
// folder that is missing or holds all of one's work, and fails if that leaves none.
func ScopeAt(dirs []string, home string) (scope Scope, err error) {
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		home = resolved
	}
	scope.Folders = map[string]projects.Checkout{}
	for _, dir := range dirs {
		switch real, missing := filepath.EvalSymlinks(dir); {
		case missing != nil:
			err = fmt.Errorf("the project's folder cannot be found: %w", missing)
		case real == filepath.Dir(real) || strings.HasPrefix(projects.PathKey(home)+"/", projects.PathKey(real)+"/"):
			err = fmt.Errorf("turnlog mcp was started in %s, which is not a project, so it shows nothing. "+
				"Start the agent in a project's folder, or add --project DIR or --all-projects to `turnlog mcp` in the agent's settings", dir)
		default:
			checkout := projects.ReadCheckout(real, home)
			scope.Folders[cmp.Or(checkout.Top, real)] = checkout
		}
	}
	if len(scope.Folders) == 0 {
		return Scope{}, err
	}
	return scope, nil
}

func (s Scope) dirs() []string { return slices.Sorted(maps.Keys(s.Folders)) }

// String completes "sessions of".
func (s Scope) String() string {
	var names []string
	for _, dir := range s.dirs() {
		names = append(names, named(dir))
	}
	switch {
	case s.All || len(names) == 0:
		return "all projects"
	case len(names) == 1:
		return "the project " + names[0]
	}
	return "the projects " + strings.Join(names, ", ")
}

// visibility is a Scope applied to the sessions of one moment.
type visibility struct {
	all bool
	// grouping also has the scope's folders, in which no session need have run yet.
	grouping *projects.Grouping
	projects map[string]projects.Project // by folder of the scope
}

func (s Scope) in(c *catalog.Snapshot) visibility {
	if s.All {
		return visibility{all: true}
	}
	v := visibility{grouping: c.Projects().With(s.Folders), projects: map[string]projects.Project{}}
	for dir := range s.Folders {
		v.projects[dir] = v.grouping.Of(projects.WorkplaceOf(&parse.Session{Cwd: dir})).Project
	}
	return v
}

// holds reports whether a session worked in one of the scope's projects.
func (v visibility) holds(s *catalog.Session) bool {
	if v.all {
		return true
	}
	membership := v.grouping.Of(s.Workplace())
	for theirs := range membership.AllProjects {
		for _, ours := range v.projects {
			if ours.Key == theirs.Key {
				return true
			}
		}
	}
	return false
}
