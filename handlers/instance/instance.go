// Package instance gives each choice of roots an index and a port of its own,
// and lets the processes that want the same one find each other.
package instance

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/roots"
)

// Kind says how an instance's roots were chosen.
type Kind string

const (
	Main      Kind = "main"      // the usual folders and the settings
	Variables Kind = "variables" // the same, moved by an agent's variable or by ours
	Paths     Kind = "paths"     // named on the command line; the index lasts for one run
)

// Instance is one choice of roots, and the folder that holds its index.
type Instance struct {
	Folders
	Kind Kind
	Name string // the Kind, a dash, and a digest of the choice

	env   parse.Env
	paths []string
}

// Find returns the instance for these paths, or for this process's environment
// if there are none. It writes nothing.
func Find(folders Folders, paths []string) (*Instance, error) {
	home, err := os.UserHomeDir()
	if err != nil && len(paths) == 0 {
		return nil, fmt.Errorf("%w: set it, or name the transcripts' folder as an argument", err)
	}
	return find(folders, parse.Env{OS: runtime.GOOS, Home: home, Getenv: os.Getenv}, paths)
}

func find(folders Folders, env parse.Env, paths []string) (*Instance, error) {
	in := &Instance{Folders: folders, Kind: Main, env: env, paths: paths}
	// The name covers the data folder, since a command needs that server's credentials. It covers
	// the settings' folder but not their content, so that a change in Settings keeps the instance.
	choice := []string{folders.relativeToCache(folders.Data), folders.relativeToCache(folders.Config)}
	if len(paths) > 0 {
		setup, err := in.Setup()
		if err != nil {
			return nil, err
		}
		in.Kind = Paths
		for _, root := range setup.Roots() {
			choice = append(choice, root.Dir)
		}
	} else {
		choice = append(choice, filepath.Clean(env.Home))
		choice = append(choice, movedRoots(env, func(string) bool { return false })...)
		if len(movedRoots(env, isSystemVariable)) > 0 {
			in.Kind = Variables
		}
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", choice))
	in.Name = fmt.Sprintf("%s-%x", in.Kind, digest[:6])
	return in, nil
}

// isSystemVariable reports whether a desktop sets the variable for all programs. Any other
// was set by the person, to see other transcripts.
func isSystemVariable(variable string) bool {
	return strings.HasPrefix(variable, "XDG_") || strings.HasSuffix(variable, "APPDATA")
}

// movedRoots lists the roots that would not be there if only the kept variables were set.
func movedRoots(env parse.Env, keep func(variable string) bool) []string {
	plain := env
	plain.Getenv = func(variable string) string {
		if keep(variable) {
			return env.Getenv(variable)
		}
		return ""
	}
	usual := agentRoots(plain)
	return slices.DeleteFunc(agentRoots(env), func(root string) bool { return slices.Contains(usual, root) })
}

func agentRoots(env parse.Env) []string {
	var found []string
	add := func(name, dir string) {
		if abs, err := filepath.Abs(dir); err == nil {
			dir = abs
		}
		found = append(found, name+"="+dir)
	}
	if dir := env.Getenv(roots.MainVariable); dir != "" {
		add(roots.MainVariable, dir)
	}
	for _, format := range agents.All {
		for _, root := range format.Roots(env) {
			add(root.Name, root.Dir)
		}
	}
	return found
}

// Setup reads the instance's roots as they are now.
func (in *Instance) Setup() (*roots.Setup, error) {
	if len(in.paths) > 0 {
		return roots.Only(in.paths)
	}
	return roots.Load(in.env, in.settingsFile())
}

// Dir holds the instance's index, its lock and its server's address.
func (in *Instance) Dir() string { return filepath.Join(in.instances(), in.Name) }

// IndexDir is the library's folder.
func (in *Instance) IndexDir() string { return filepath.Join(in.Dir(), "index") }
