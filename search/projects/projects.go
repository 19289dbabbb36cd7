// Package projects decides which sessions belong to one repository. docs/projects.md
// states the rules.
//
// Joining two projects wrongly would show one to the other's agent over MCP, so
// folders stay apart unless something speaks for joining them. The evidence is in
// the transcripts (Workplace), in the names of folders (conventions.go) and on the
// disk (Checkout). folders.go finds each folder's root with it, and join.go the
// roots that are one repository.
package projects

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"turnlog/parse"
)

// Project is a repository with all its checkouts, or a folder that is in none.
// The zero value is that of a session which records no folder.
type Project struct {
	// Key is equal for all its sessions and for no other's. It is made from Dir.
	Key  string
	Name string // of its folder, which other projects may share
	// Label is Name, followed by what tells it from those if there are any.
	Label string
	Dir   string // its main checkout, as Clean spells it
}

// Ref names just this project in an address or a filter.
func (p Project) Ref() string {
	if p.Label == p.Name {
		return p.Name
	}
	return p.Key
}

// Called returns a test for the projects with this name, label or path.
func Called(name string) func(Project) bool {
	key, name := PathKey(name), norm.NFC.String(name)
	return func(p Project) bool {
		return p.Key != "" && (p.Key == key || p.Key == name || strings.EqualFold(p.Name, name) || strings.EqualFold(p.Label, name))
	}
}

// Membership is the projects of a session. Sessions share one, so it never changes.
type Membership struct {
	Project Project
	// OtherProjects are those that it moved away from, or had open beside Project.
	OtherProjects []Project
}

// None is the Membership of a session that is in no project.
var None = &Membership{}

// AllProjects yields Project, if there is one, and then the others.
func (m *Membership) AllProjects(yield func(Project) bool) {
	if m.Project.Key != "" && yield(m.Project) {
		slices.Values(m.OtherProjects)(yield)
	}
}

// Equal reports whether both name the same projects in the same way.
func (m *Membership) Equal(other *Membership) bool {
	return m.Project == other.Project && slices.Equal(m.OtherProjects, other.OtherProjects)
}

// Workplace is all that a transcript says of where it ran. Many sessions share one.
type Workplace struct {
	cwd, movedTo, repository string
	folders                  string // joined by folderSeparator
	onBranch                 bool
}

const folderSeparator = "\x00"

// Limits on a Workplace, far above real ones.
const (
	maxPathBytes = 4096
	maxFolders   = 256
)

// WorkplaceOf returns where a session ran.
func WorkplaceOf(s *parse.Session) Workplace {
	return Workplace{
		cwd: s.Cwd, movedTo: s.MovedTo, repository: s.Repository,
		folders: strings.Join(s.Folders[:min(len(s.Folders), maxFolders)], folderSeparator),
		// Claude Code writes HEAD outside a repository too. With several folders, the branch may be another's.
		onBranch: s.Branch != "" && s.Branch != "HEAD" && len(s.Folders) == 0,
	}
}

// Folders yields the working folder, and then the others.
func (w Workplace) Folders(yield func(string) bool) {
	if yield(w.cwd) && w.folders != "" {
		strings.SplitSeq(w.folders, folderSeparator)(yield)
	}
}

// Grouping gives each of a set of workplaces its projects. It never changes, and
// depends on the set alone, not on its order.
type Grouping struct {
	checkouts   *Checkouts
	memberships map[Workplace]*Membership
	trees       map[string]tree // by the key of their top
}

// tree is a working tree: a main checkout or a worktree.
type tree struct {
	top     string
	project Project
}

// Group finds the projects of some workplaces. checkouts may be nil.
func Group(workplaces iter.Seq[Workplace], checkouts *Checkouts) *Grouping {
	checkouts = cmp.Or(checkouts, &Checkouts{})
	f := newFolders(checkouts)
	visits := map[Workplace][]*visit{}
	for w := range workplaces {
		visits[w] = f.add(w)
	}
	f.findRoots()
	join(f.visits, f.home)

	g := &Grouping{checkouts, make(map[Workplace]*Membership, len(visits)), map[string]tree{}}
	for w, own := range visits {
		var all []Project
		for _, v := range own {
			if !slices.Contains(all, v.project) {
				all = append(all, v.project)
			}
		}
		if len(all) > 0 {
			g.memberships[w] = &Membership{all[0], all[1:]}
		}
	}
	for _, v := range f.visits {
		key := fold(v.top)
		if known, taken := g.trees[key]; !isTooWide(v.top, f.home) && (!taken || cmp.Or(strings.Compare(v.project.Key, known.project.Key), strings.Compare(v.top, known.top)) < 0) {
			g.trees[key] = tree{v.top, v.project}
		}
	}
	return g
}

// Alone returns the project of a session without regard to any other.
func Alone(s *parse.Session) Project {
	disk := OpenDisk("", func() {})
	only := []Workplace{WorkplaceOf(s)}
	disk.Learn(only, true)
	return Group(slices.Values(only), disk.Checkouts()).Of(only[0]).Project
}

// Of returns the projects of a workplace that was grouped.
func (g *Grouping) Of(w Workplace) *Membership {
	return cmp.Or(g.memberships[w], None)
}

// Differences returns the workplaces of both groupings whose projects are not the same in each.
func (g *Grouping) Differences(other *Grouping) map[Workplace]bool {
	differing := map[Workplace]bool{}
	for w, m := range g.memberships {
		if theirs, both := other.memberships[w]; both && !m.Equal(theirs) {
			differing[w] = true
		}
	}
	return differing
}

// With returns the grouping as it would be if a session had just been run in each of these folders.
func (g *Grouping) With(folders map[string]Checkout) *Grouping {
	workplaces := slices.Collect(maps.Keys(g.memberships))
	for dir := range folders {
		if _, there := g.memberships[Workplace{cwd: dir}]; !there {
			workplaces = append(workplaces, Workplace{cwd: dir})
		}
	}
	return Group(slices.Values(workplaces), g.checkouts.With(folders))
}

// Locate returns the project that a file is in, the top of its working tree, and
// its path there. All are empty for a file that is in none.
func (g *Grouping) Locate(file string) (p Project, top, name string) {
	file = Clean(file)
	for dir := range ancestors(file) {
		if t, found := g.trees[fold(dir)]; found {
			// The file may be in a worktree that no session was started in.
			rest := OutOfWorktree(file[len(dir)+1:])
			return t.project, strings.TrimSuffix(strings.TrimSuffix(file, rest), "/"), rest
		}
	}
	return Project{}, "", ""
}
