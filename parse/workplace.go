package parse

import (
	"slices"
	"strings"
)

// SetBranch says which branch the items that follow were on. The first one is the
// session's Branch. An empty name changes nothing.
func (b *Builder) SetBranch(name string) {
	if name == "" || name == b.branch {
		return
	}
	if b.branch = strings.Clone(name); b.Branch == "" {
		b.Branch = b.branch
	}
}

// AddFolder adds a working folder to the session's Folders, unless it is there already or is the Cwd.
func (b *Builder) AddFolder(dir string) {
	if dir != "" && dir != b.Cwd && !slices.Contains(b.Folders, dir) {
		b.Folders = append(slices.Clip(b.Folders), strings.Clone(dir))
	}
}

// MoveTo says that the session works in another folder from now on, and so belongs to its project.
func (b *Builder) MoveTo(dir string) {
	if b.AddFolder(dir); dir != "" && dir != b.MovedTo && len(b.Folders) > 0 {
		b.MovedTo = strings.Clone(dir)
	}
}

// branchChange returns the Branch that an item shows, and updates the current
// branch of its turn. Metadata shows none, since a checkout alone is no work on a branch.
func branchChange(item *Item, current *string) string {
	if item.Type == Meta || item.Type == TokenCount || item.Branch == "" || item.Branch == *current {
		return ""
	}
	*current = item.Branch
	return item.Branch
}
