package changes

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"turnlog/search/projects"
)

// Tree is what the caller knows of the working tree around a file. This package
// never looks at one itself.
type Tree struct {
	Path string `json:"path"`           // of the file, absolute
	Root string `json:"root,omitempty"` // of its repository, if it is in one
	// Checkouts are the roots of the repository's other worktrees, and other paths to this one.
	Checkouts []string `json:"checkouts,omitempty"`
	// Missing are those of the PathsToCheck that do not exist.
	Missing []string `json:"missing,omitempty"`
}

// Limits on a Tree.
const (
	MaxCheckouts = 200
	MaxPathBytes = 4096
)

// Check refuses a tree that is past them.
func (t Tree) Check() error {
	tooLong := func(name string) bool { return len(name) > MaxPathBytes }
	if len(t.Checkouts) > MaxCheckouts || tooLong(t.Path) || tooLong(t.Root) || slices.ContainsFunc(t.Checkouts, tooLong) {
		return fmt.Errorf("the limit is %d checkouts, and %d bytes in a path", MaxCheckouts, MaxPathBytes)
	}
	return nil
}

// matchLevel says how closely a file's path matches that of the one in the tree.
type matchLevel int

const (
	sameRelativePath matchLevel = iota // the same path in some project
	sameProjectName                    // and that project's folder has the same name
	sameProject                        // the very file, or the same in a known checkout
)

// candidate is a file that may be the one in the tree.
type candidate struct {
	*location
	matchLevel matchLevel
	// siblingPaths are the paths in the tree at which the other files of its project would be.
	siblingPaths []string
}

// Limits on the files that are looked for in a tree.
const (
	maxSiblings    = 20
	maxFormerNames = 2000
)

// PathsToCheck lists the paths in the tree whose absence would matter to BlameFile. A
// file that is gone may be this one before a rename, and a project whose files
// are not here is another project.
func (l *Log) PathsToCheck(tree Tree) []string {
	paths := map[string]bool{}
	for _, c := range l.candidates(tree) {
		for _, sibling := range c.siblingPaths {
			paths[sibling] = true
		}
	}
	for _, n := range l.renameSources(tree) {
		paths[n.here] = true
	}
	return slices.Sorted(maps.Keys(paths))
}

// localPaths returns a function that says where a file of the tree's own repository is in the tree.
func (l *Log) localPaths(tree Tree) func(*location) (local string, own bool) {
	var project projects.Project
	for _, checkout := range append([]string{tree.Root}, tree.Checkouts...) {
		if p, _, name := l.projects.Locate(checkout + "/.git"); name == ".git" && checkout != "" {
			project = cmp.Or(project, p)
		}
	}
	return func(at *location) (string, bool) {
		if at.file.Project == project && project.Key != "" { // also in a worktree that Git no longer lists
			return projects.Clean(tree.Root) + "/" + at.name, true
		}
		return tree.here(at.path)
	}
}

// here returns where a file in one of the tree's checkouts is in the tree.
func (t Tree) here(name string) (local string, own bool) {
	root, longest := projects.Clean(t.Root), ""
	if t.Root == "" {
		root = path.Dir(projects.Clean(t.Path))
	}
	for _, checkout := range append([]string{root}, t.Checkouts...) { // one may lie inside another
		if rest, inside := below(checkout, name); inside && len(checkout) > len(longest) {
			local, longest = root+"/"+projects.OutOfWorktree(rest), checkout
		}
	}
	return local, longest != ""
}

// candidates returns the files with the name and the place of the one in the tree.
func (l *Log) candidates(tree Tree) (found []candidate) {
	target, name := projects.InMainCheckout(tree.Path), path.Base(projects.Clean(tree.Path))
	inRepository, rooted := below(tree.Root, tree.Path)
	var byProject map[string][]*location
	here := l.localPaths(tree)
	for _, at := range l.locations {
		if !strings.EqualFold(path.Base(at.key), name) {
			continue
		}
		if local, own := here(at); own || projects.PathKey(projects.InMainCheckout(at.path)) == projects.PathKey(target) {
			if !own || SamePath(local, tree.Path) {
				found = append(found, candidate{location: at, matchLevel: sameProject})
			}
			continue
		}
		c, shared := candidate{location: at}, commonSuffixDepth(projects.InMainCheckout(at.path), target)
		switch {
		case at.root != "" && shared > depth(at.name), rooted && shared > depth(inRepository):
			c.matchLevel = sameProjectName
		case shared < depth(at.name) && shared < depth(inRepository):
			continue
		}
		if byProject == nil {
			byProject = l.byProject()
		}
		c.siblingPaths = siblingPaths(at, byProject[at.root], target, tree)
		found = append(found, c)
	}
	return found
}

// byProject lists the files that the transcripts leave in each project's folder.
func (l *Log) byProject() map[string][]*location {
	byRoot := map[string][]*location{}
	for _, at := range l.locations {
		if at.root != "" && at.stillExists() {
			byRoot[at.root] = append(byRoot[at.root], at)
		}
	}
	return byRoot
}

// siblingPaths samples the other files of a candidate's project, as paths in the tree. The sample
// is spread evenly, so that it does not hold only the files of one branch.
func siblingPaths(at *location, project []*location, target string, tree Tree) (paths []string) {
	main := projects.InMainCheckout(at.path)
	shared := min(commonSuffixDepth(main, target), depth(at.name))
	there, here := above(main, shared), above(projects.Clean(tree.Path), shared)
	for i := 0; i < len(project); i += 1 + len(project)/maxSiblings {
		if rest, inside := below(there, project[i].root+"/"+project[i].name); inside && project[i].name != at.name {
			paths = append(paths, path.Join(here, rest))
		}
	}
	return paths
}

// renameSource is another file of the tree's own repository.
type renameSource struct {
	*location
	here string
}

// renameSources returns the files that the one in the tree could have been renamed
// from: those with its ending or its stem, the last changed first.
func (l *Log) renameSources(tree Tree) (found []renameSource) {
	name := strings.ToLower(path.Base(projects.Clean(tree.Path)))
	here := l.localPaths(tree)
	ending, stem := path.Ext(name), strings.TrimSuffix(name, path.Ext(name))
	for _, at := range l.locations {
		other := strings.ToLower(path.Base(at.key))
		if path.Ext(other) != ending && strings.TrimSuffix(other, path.Ext(other)) != stem {
			continue
		}
		if local, own := here(at); own && at.stillExists() && !SamePath(local, tree.Path) {
			if found = append(found, renameSource{at, local}); len(found) == maxFormerNames {
				break
			}
		}
	}
	return found
}
