package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"turnlog/search/catalog"
	"turnlog/search/changes"
)

// Scope is the sessions that an agent may see. The zero value holds none.
type Scope struct {
	All bool `json:"all,omitempty"`
	// Dirs are the project's folder, and the same by way of a symbolic link if
	// it was reached through one.
	Dirs []string `json:"dirs,omitempty"`
}

// ProjectAt returns the scope of the Git working tree that holds dir, or of dir
// itself if none does. A folder that holds all of one's work is no project.
func ProjectAt(dir, home string) (Scope, error) {
	real, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return Scope{}, fmt.Errorf("the project's folder cannot be found: %w", err)
	}
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		home = resolved
	}
	tooWide := func(dir string) bool { return dir == filepath.Dir(dir) || within(dir, home) }
	if tooWide(real) {
		return Scope{}, fmt.Errorf("turnlog mcp was started in %s, which is not a project, so it shows nothing. "+
			"Start the agent in a project's folder, or add --project DIR or --all-projects to `turnlog mcp` in the agent's settings", dir)
	}
	top, linked := real, dir
	for up, upLinked := real, dir; !tooWide(up); up, upLinked = filepath.Dir(up), filepath.Dir(upLinked) {
		if _, err := os.Lstat(filepath.Join(up, ".git")); err == nil {
			top, linked = up, upLinked
			break
		}
	}
	scope := Scope{Dirs: []string{top}}
	if target, _ := filepath.EvalSymlinks(linked); linked != top && target == top {
		scope.Dirs = append(scope.Dirs, linked)
	}
	return scope, nil
}

// within reports whether a folder is dir or lies below it.
func within(dir, folder string) bool {
	inner := folder + "/x" // Relative leaves dir itself as it is
	return folder != "" && changes.Relative(dir, inner) != inner
}

func (s Scope) holds(session *catalog.Session) bool {
	return s.All || slices.ContainsFunc(s.Dirs, func(dir string) bool { return within(dir, session.Cwd) })
}

// String completes "sessions of".
func (s Scope) String() string {
	if s.All || len(s.Dirs) == 0 {
		return "all projects"
	}
	return "the project " + named(s.Dirs[0])
}
