package projects

import (
	"cmp"
	"strings"
)

// sumContents tells each folder what lies below it.
func (f *folders) sumContents() {
	for _, inner := range f.byKey {
		child := inner.dir
		for dir := range ancestors(inner.dir) {
			if outer := f.byKey[fold(dir)]; outer != nil {
				for remote := range inner.remotes {
					addTo(&outer.below.remotes, baseName(remote))
				}
				if name := lowerBaseName(child); !partNames[name] && !strings.HasPrefix(name, ".") {
					addTo(&outer.below.others, name)
				}
				outer.below.top = outer.below.top || inner.isTop
				outer.below.repository = outer.below.repository || inner.inRepository
			}
			child = dir
		}
	}
}

// isCollection reports whether a folder seems to hold several projects. A branch
// alone does not rule that out, since a session may have stepped into one of them.
func (at *folder) isCollection() bool {
	return collectionNames[lowerBaseName(at.dir)] || at.below.top || len(at.below.remotes) > 1 ||
		!at.inRepository && (at.below.repository || len(at.below.others) > 1)
}

// rootOf returns the outermost folder that a folder is a part of. remote is that of the visit.
func (f *folders) rootOf(start *folder, remote string) *folder {
	root, remote := start, cmp.Or(remote, start.someRemote())
	// A folder that has its remote's name is the top of a clone, unless one around it has that name or remote too.
	namedAsRemote := remote != "" && lowerBaseName(start.dir) == baseName(remote)
	for dir := range ancestors(start.dir) {
		outer, name := f.byKey[fold(dir)], lowerBaseName(dir)
		switch {
		case root.isTop || root.mainName != "":
			return root
		case outer == nil:
		case isTooWide(dir, f.home):
			return root
		case remote != "" && len(outer.remotes) > 0 && !outer.remotes[remote]:
			return root
		case namedAsRemote && len(outer.remotes) == 0 && name != baseName(remote):
			return root
		case remote != "" && !namedAsRemote && name == baseName(remote) && len(outer.below.remotes) == 1 && !outer.below.top,
			outer.isTop || len(outer.remotes) > 0 || !outer.isCollection():
			root = outer
			remote = cmp.Or(remote, outer.someRemote())
		}
		namedAsRemote = namedAsRemote || remote != "" && name == baseName(remote)
	}
	return root
}

// someRemote returns the first of the folder's remotes, or "".
func (at *folder) someRemote() (first string) {
	for remote := range at.remotes {
		first = min(cmp.Or(first, remote), remote)
	}
	return first
}
