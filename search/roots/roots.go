// Package roots decides where transcripts are looked for, and keeps the
// settings that bear on it.
package roots

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/parse/lazyjson"
	"turnlog/search/filestate"
	"turnlog/search/status"
)

// MainVariable overrides the main root, whatever the settings say.
const MainVariable = status.MainRootVariable

// Root is a place to look in: a folder, or a single file named on the command line.
type Root struct {
	parse.Root
	Agent  string // the label of the agent whose usual folder this is, if any
	Format string // the name of that agent's format
	Main   bool   // the sessions root, whose files need no prefix in the API
	// Retention reads the agent's rule for deleting what is here. It is nil if there is none.
	Retention func() parse.Retention `json:"-"`
}

// find lists the roots, the main one first.
func find(env parse.Env, settings Settings) []Root {
	var found []Root
	for _, format := range agents.All {
		for _, root := range format.Roots(env) {
			if root.Needs != "" && !filestate.Stat(root.Needs).Exists() {
				continue
			}
			found = append(found, Root{Root: root, Agent: cmp.Or(root.Label, format.Label), Format: format.Name, Main: len(found) == 0})
			if format.Retention != nil {
				found[len(found)-1].Retention = func() parse.Retention { return format.Retention(env, root) }
			}
		}
	}
	if dir, why := chosenMain(env, settings); dir != "" {
		usual := found[0]
		found[0].Root = parse.Root{Name: usual.Name, Dir: dir, Why: why, Asked: true}
		found[0].Shared = movedShared(usual.Root, dir)
	}
	for _, dir := range settings.Roots {
		found = append(found, Root{Root: parse.Root{Dir: dir, Why: "added in Settings", Asked: true}})
	}
	return normalise(found, settings.Names)
}

// chosenMain returns the main root that the person asked for, if any.
func chosenMain(env parse.Env, settings Settings) (dir, why string) {
	if dir := env.Getenv(MainVariable); dir != "" {
		return dir, "set by " + MainVariable
	}
	if settings.SessionsRoot != "" {
		return settings.SessionsRoot, "set in Settings"
	}
	other := &parse.Source{Path: filepath.Join(env.Home, ".codex-formatter", "config.json")}
	text, _ := other.Text() // most people have no such file
	return lazyjson.Embedded(text).Get("sessionsRoot").Text(), "set in " + other.Path
}

// movedShared returns a root's shared files as they lie around another folder.
func movedShared(usual parse.Root, dir string) []string {
	var moved []string
	for _, file := range usual.Shared {
		if relative, err := filepath.Rel(usual.Dir, file); err == nil {
			moved = append(moved, filepath.Join(dir, relative))
		}
	}
	return moved
}

// normalise makes paths absolute and names unique, and drops repeated folders.
func normalise(found []Root, chosen map[string]string) []Root {
	var roots []Root
	for _, root := range found {
		if root.Agent == "" {
			root.Name = chosen[root.Dir]
		}
		root.Dir = parse.Absolute(root.Dir)
		if !slices.ContainsFunc(roots, func(r Root) bool { return r.Dir == root.Dir }) {
			roots = append(roots, root)
		}
	}
	nameAll(roots)
	return roots
}

// ErrBadRoot is wrapped by the refusal of a path that cannot be a root.
var ErrBadRoot = errors.New("cannot be used")

func checkFolder(dir string) error {
	refuse := func(why string) error { return fmt.Errorf("%q %w: %s", dir, ErrBadRoot, why) }
	if !filepath.IsAbs(dir) {
		return refuse("give the whole path, from the top of the disk")
	}
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return refuse("there is no such folder")
	case err != nil:
		return refuse(Cause(err))
	case !info.IsDir():
		return refuse("it is not a folder")
	}
	folder, err := parse.OpenShared(dir)
	if err != nil {
		return refuse(Cause(err))
	}
	defer folder.Close()
	if _, err := folder.ReadDir(1); err != nil && err != io.EOF {
		return refuse(Cause(err))
	}
	return nil
}

// Cause returns a file error without its path, for a message that already names the file.
func Cause(err error) string { return parse.WithoutPath(err).Error() }

// Holding returns the place of the first root that holds a path, or -1, and the path below it.
func Holding(all []Root, path string) (rank int, below string) {
	const separator = string(filepath.Separator)
	for i := range all {
		switch rest, ok := strings.CutPrefix(path, strings.TrimSuffix(all[i].Dir, separator)); {
		case !ok || all[i].InProjects != nil:
		case strings.HasPrefix(rest, separator):
			return i, filepath.ToSlash(rest[1:])
		case rest == "" || rest[0] == '#' && agents.DatabaseAt(all[i].Dir) != nil:
			return i, filepath.Base(path)
		}
	}
	return holdingInProject(all, path)
}

// holdingInProject gives a database that lies in no root, or a session in it, to the root of an agent that writes in projects.
func holdingInProject(all []Root, path string) (rank int, below string) {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '#') {
		if format := agents.DatabaseAt(path[:end]); format != nil {
			if i := slices.IndexFunc(all, func(r Root) bool { return r.InProjects != nil && r.Format == format.Name }); i >= 0 {
				return i, strings.TrimLeft(filepath.ToSlash(path), "/")
			}
		}
	}
	return -1, ""
}
