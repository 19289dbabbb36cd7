package projects

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// clone is a root with one repository in it. A root has several if its path was
// used for one repository after another, as /workspace in a container is.
type clone struct {
	*folder
	suffix  string // of its key, if it shares its path
	remotes map[string]bool
	visits  []*visit
	joined  *clone // one of the same project that is a better namer of it, or nil
}

// leader returns the clone that gives its project the name and the key.
func (c *clone) leader() *clone {
	for c.joined != nil {
		c = c.joined
	}
	return c
}

func (c *clone) joinWith(other *clone) {
	if a, b := c.leader(), other.leader(); a != b {
		if compareClones(a, b) > 0 {
			a, b = b, a
		}
		b.joined = a
	}
}

// compareClones puts first the one that is most likely the main checkout.
func compareClones(a, b *clone) int {
	rank := func(c *clone) int {
		return slices.Index([]bool{c.onDisk && c.isNamedAsRemote(), c.onDisk, c.mainName == "" && c.isNamedAsRemote(), c.isTop, c.mainName == "", true}, true)
	}
	return cmp.Or(rank(a)-rank(b), len(a.dir)-len(b.dir), strings.Compare(a.dir, b.dir), strings.Compare(a.suffix, b.suffix))
}

func (c *clone) isNamedAsRemote() bool {
	for remote := range c.remotes {
		if baseName(remote) == lowerBaseName(c.dir) {
			return true
		}
	}
	return false
}

// join gives each visit its project.
func join(visits []*visit, home string) {
	clones := clonesOf(visits)
	var placed, unplaced []*clone
	for _, c := range clones {
		if c.mainName == "" {
			placed = append(placed, c)
		} else {
			unplaced = append(unplaced, c)
		}
	}
	byRemote := joinByRemote(placed)
	joinByName(unplaced, placed, byRemote, home)

	byLeader := map[*clone]*Project{}
	for _, c := range clones {
		if c.joined == nil {
			byLeader[c] = &Project{Key: fold(c.dir) + c.suffix, Name: cmp.Or(c.mainName, baseName(c.dir), c.dir), Dir: c.dir}
		}
	}
	label(slices.Collect(maps.Values(byLeader)), home)
	for _, c := range clones {
		for _, v := range c.visits {
			v.project = *byLeader[c.leader()]
		}
	}
}

// clonesOf sorts visits by root, and by repository within a root. The best namer comes first.
func clonesOf(visits []*visit) (clones []*clone) {
	byRoot := map[*folder][]*visit{}
	for _, v := range visits {
		byRoot[v.root] = append(byRoot[v.root], v)
	}
	for root, own := range byRoot {
		// A repository keeps its name when it moves to another owner. Only a folder
		// such as /app is likely to have held namesakes.
		repositoryOf := func(v *visit) string {
			if strings.Count(root.dir, "/") > 1 {
				return baseName(v.remote)
			}
			return v.remote
		}
		repositories := map[string]*clone{}
		for _, v := range own {
			repositories[repositoryOf(v)] = nil
		}
		delete(repositories, "")
		shared := len(repositories) > 1 && !root.onDisk
		for _, v := range own {
			name := ""
			if shared {
				name = repositoryOf(v)
			}
			c := repositories[name]
			if c == nil {
				c = &clone{folder: root}
				if !shared {
					c.remotes = maps.Clone(root.remotes)
				} else if name != "" {
					c.suffix = "#" + name
				}
				repositories[name], clones = c, append(clones, c)
			}
			if c.visits = append(c.visits, v); v.remote != "" {
				addTo(&c.remotes, v.remote)
			}
		}
	}
	slices.SortFunc(clones, compareClones)
	return clones
}

// joinByRemote joins the clones that have a remote in common, and returns one of each remote.
//
// Projects that were cloned from one template have its remote until they are
// pushed. So of two clones that are both on the disk, the second joins only if
// its folder is named after the remote.
func joinByRemote(clones []*clone) map[string]*clone {
	first := map[string]*clone{}
	for _, c := range clones {
		for remote := range c.remotes {
			switch {
			case first[remote] == nil:
				first[remote] = c
			case !c.onDisk || c.mentions(remote) && first[remote].mentions(remote):
				c.joinWith(first[remote])
			}
		}
	}
	return first
}

func (c *clone) mentions(remote string) bool {
	return strings.Contains(lowerBaseName(c.dir), baseName(remote))
}

// joinByName finds the main checkouts of the worktrees that tell only its name.
// A name decides only if it leaves no choice.
func joinByName(worktrees, others []*clone, byRemote map[string]*clone, home string) {
	type name struct{ home, folder string }
	nameOf := func(c *clone) name { return name{homeOf(c.dir, home), strings.ToLower(c.mainName)} }
	named, remotes := map[string][]*clone{}, map[name]map[string]bool{}
	for _, c := range others {
		named[lowerBaseName(c.dir)] = append(named[lowerBaseName(c.dir)], c)
	}
	for _, c := range worktrees {
		if remotes[nameOf(c)] == nil {
			remotes[nameOf(c)] = map[string]bool{}
		}
		maps.Copy(remotes[nameOf(c)], c.remotes)
	}
	orphans := map[name]*clone{}
	for _, c := range worktrees {
		own, remote := nameOf(c), c.someRemote()
		candidates := slices.DeleteFunc(slices.Clone(named[own.folder]), func(other *clone) bool {
			theirs := homeOf(other.dir, home)
			return theirs != "" && own.home != "" && theirs != own.home || isTooWide(other.dir, home)
		})
		choice := slices.ContainsFunc(candidates, func(other *clone) bool { return other.leader() != candidates[0].leader() }) || len(remotes[own]) > 1
		var main *clone
		switch i := slices.IndexFunc(candidates, func(other *clone) bool { return other.remotes[remote] }); {
		case i >= 0:
			main = candidates[i]
		case byRemote[remote] != nil:
			main = byRemote[remote]
		case choice:
		case len(candidates) == 0:
			main, orphans[own] = orphans[own], c
		case len(remotes[own]) == 0 || len(candidates[0].remotes) == 0 || remote == "" && maps.Equal(remotes[own], candidates[0].remotes):
			main = candidates[0]
		}
		if main != nil {
			c.joinWith(main)
		}
		if remote != "" && byRemote[remote] == nil {
			byRemote[remote] = c
		}
	}
}
