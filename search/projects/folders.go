package projects

import (
	"cmp"
	"slices"
	"strings"
)

// visit is one folder of a Workplace.
type visit struct {
	path     string // clean, and with links resolved
	checkout Checkout
	remote   string // as remoteKey gives it
	onBranch bool

	// folder is where the path leads: the main checkout, if that is known.
	folder *folder
	top    string // of its working tree
	// root is the outermost folder that counts the visit as its own.
	root    *folder
	project Project
}

// folder is all that is known of one folder.
type folder struct {
	dir     string
	remotes map[string]bool
	// isTop says that it is surely the top of a repository, and onDisk that its .git was seen.
	isTop, onDisk bool
	inRepository  bool   // it has a branch or a remote
	mainName      string // the name of its main checkout, if it is a worktree that tells only that

	below contents
}

// contents sums up the known folders below one.
type contents struct {
	remotes         map[string]bool
	top, repository bool
	// others has the names of the direct sub-folders that do not look like parts of a project.
	others map[string]bool
}

// folders gathers the evidence of all workplaces.
type folders struct {
	checkouts *Checkouts
	home      string
	byKey     map[string]*folder
	visits    []*visit
	visited   map[string]bool // the keys of their paths
	// listed has the main checkout of each worktree that Git or a transcript names, by key.
	listed map[string]string
	// wideRemotes are those of repositories such as a home folder's.
	wideRemotes map[string]bool
}

func newFolders(checkouts *Checkouts) *folders {
	f := &folders{
		checkouts: checkouts, home: Clean(checkouts.Home),
		byKey: map[string]*folder{}, visited: map[string]bool{}, listed: map[string]string{}, wideRemotes: map[string]bool{},
	}
	for _, c := range checkouts.ByFolder {
		for _, top := range c.Worktrees {
			f.list(top, c.Top)
		}
		if c.Main != "" {
			f.list(c.Top, c.Main)
		}
	}
	return f
}

func (f *folders) list(worktree, main string) {
	key, main := PathKey(worktree), Clean(main)
	if known, twice := f.listed[key]; (!twice || main < known) && key != fold(main) && !isTooWide(main, f.home) && !isTooWide(Clean(worktree), f.home) {
		f.listed[key] = main
	}
}

// at returns the folder at a clean path. Of its spellings it keeps the one with the most capitals, since some agents lower them.
func (f *folders) at(dir string) *folder {
	key := fold(dir)
	if f.byKey[key] == nil {
		f.byKey[key] = &folder{dir: dir}
	}
	f.byKey[key].dir = min(f.byKey[key].dir, dir)
	return f.byKey[key]
}

func addTo(set *map[string]bool, value string) {
	if *set == nil {
		*set = map[string]bool{}
	}
	(*set)[value] = true
}

// add returns a workplace's visits. The first is the one that the session is listed under:
// where it moved to or else started, unless that is a folder such as the home.
func (f *folders) add(w Workplace) (visits []*visit) {
	dirs := slices.DeleteFunc(strings.Split(w.cwd+folderSeparator+w.folders, folderSeparator), func(dir string) bool { return dir == "" })
	remote := remoteKey(w.repository)
	if isAbsolute(w.repository) && !strings.HasSuffix(w.repository, ".git") {
		remote = ""
		// With several other folders, nothing says which is the worktree.
		if others := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return PathKey(dir) == PathKey(w.repository) }); len(others) == 1 {
			f.list(others[0], w.repository)
		}
	}
	if i := slices.Index(dirs, w.movedTo); i > 0 {
		dirs[0], dirs[i] = dirs[i], dirs[0]
	}
	var wide []*visit
	for _, dir := range dirs {
		c := f.checkouts.ByFolder[dir]
		v := &visit{path: Clean(cmp.Or(c.Real, dir[:min(len(dir), maxPathBytes)])), checkout: c}
		if dir == w.cwd && !c.InWideRepository {
			v.remote, v.onBranch = remote, w.onBranch
		}
		f.visits, f.visited[fold(v.path)] = append(f.visits, v), true
		if isTooWide(v.path, f.home) {
			f.wideRemotes[v.remote], wide = true, append(wide, v)
		} else {
			visits = append(visits, v)
		}
	}
	return append(visits, wide...)
}

// findRoots sets the folder, top and root of each visit.
func (f *folders) findRoots() {
	var doubtful []*visit
	for _, v := range f.visits {
		if f.wideRemotes[v.remote] && v.remote != "" || baseName(v.remote) == "dotfiles" && !strings.Contains(v.path, "dotfiles") {
			v.remote, v.onBranch = "", false
		}
		if !f.follow(v) {
			doubtful = append(doubtful, v)
		}
	}
	f.sumContents()
	// A folder of worktrees may also lie beside many repositories, and serve them all.
	var inMain []*visit
	for _, v := range doubtful {
		if main := f.at(worktreeAt(v.path, f.home).main); main.isTop || len(main.remotes) > 0 || !main.isCollection() {
			inMain = append(inMain, v)
		}
	}
	for _, v := range inMain {
		f.settle(v, worktreeAt(v.path, f.home).main).inRepository = true
	}
	for _, v := range doubtful {
		if v.folder == nil {
			f.settle(v, v.top)
		}
	}
	f.sumContents()
	for _, v := range f.visits {
		v.root = f.rootOf(v.folder, v.remote)
		v.top = cmp.Or(v.top, v.root.dir)
	}
}

// follow leads a visit out of its worktree or up to its repository's top. It reports
// false if the path looks like a worktree's, but that may be a coincidence.
func (f *folders) follow(v *visit) (settled bool) {
	c, tree := v.checkout, worktreeAt(v.path, f.home)
	if c.Gone && (v.remote != "" && c.Remote != "" && baseName(v.remote) != baseName(c.Remote) || tree.name != "") {
		c = Checkout{} // it was a repository of its own, inside another
	}
	if tree.top != "" {
		v.top = f.outermost(v.path, tree.top)
	}
	if c.Top != "" {
		if top := Clean(c.Top); !c.Gone || v.top == "" {
			v.top = top
		}
		if baseName(v.remote) != baseName(c.Remote) { // the repository was renamed or replaced since
			v.remote = ""
		}
		main := f.settle(v, Clean(cmp.Or(c.Main, c.Top)))
		if main.isTop, main.onDisk = true, true; c.Remote != "" {
			addTo(&main.remotes, c.Remote)
		}
		return true
	}
	for dir := range selfAndAncestors(v.path) {
		if main, listed := f.listed[fold(dir)]; listed {
			// A transcript names the top of the repository for a plain sub-folder too.
			if v.top = dir; tree.top == "" && strings.HasPrefix(fold(dir), fold(main)+"/") {
				v.top = main
			}
			f.settle(v, InMainCheckout(main)).inRepository = true
			return true
		}
	}
	switch {
	case tree.name != "":
		f.settle(v, tree.top).mainName = tree.name
	case tree.byAgent:
		f.settle(v, tree.main).isTop = true
	case tree.main != "":
		f.at(tree.main)
		return false
	default:
		f.settle(v, v.path)
		for dir := range selfAndAncestors(v.path) {
			if v.remote != "" && lowerBaseName(dir) == baseName(v.remote) {
				f.at(dir) // which may be the top, although no session ran there
				break
			}
		}
	}
	return true
}

// outermost returns the top of the worktree that a path is in. A worktree that is
// named after a branch such as kim/fix lies deeper than its convention says.
func (f *folders) outermost(path, conventional string) string {
	top := path
	for dir := range ancestors(path) {
		if len(dir) >= len(conventional) && f.visited[fold(dir)] {
			top = dir
		}
	}
	if next, _, _ := strings.Cut(strings.TrimPrefix(top[len(conventional):], "/"), "/"); partNames[strings.ToLower(next)] {
		return conventional
	}
	return top
}

// settle has a visit lead to a folder, which takes on its evidence.
func (f *folders) settle(v *visit, dir string) *folder {
	v.folder = f.at(dir)
	if v.remote != "" {
		addTo(&v.folder.remotes, v.remote)
	}
	v.folder.inRepository = v.folder.inRepository || v.onBranch || v.remote != ""
	return v.folder
}
