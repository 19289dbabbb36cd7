package parse

import (
	"regexp"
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

var urlCredentials = regexp.MustCompile(`://[^/]*@`)

// WithoutCredentials takes the user name, password and query out of a remote's URL, since any of them
// may be a token. A path, or a remote such as "git@host:path", has no place for one and stays as it is.
func WithoutCredentials(remote string) string {
	if !strings.Contains(remote, "://") {
		return remote
	}
	remote = urlCredentials.ReplaceAllString(remote, "://")
	if strings.Contains(remote, "@") { // a password with a "/" in it, whose end cannot be told
		return ""
	}
	return remote[:strings.IndexAny(remote+"?", "?#")]
}

// soleBranch returns the branch of every item, if the reader knows only the session's.
func (b *Builder) soleBranch() string {
	if b.branch != "" {
		return ""
	}
	return b.Branch
}

// branchChange returns the Branch to show on an item, and updates the current
// branch of its turn. Metadata shows none, since a checkout alone is no work on a branch.
func branchChange(kind Type, branch string, current *string) string {
	if kind == Meta || kind == TokenCount || branch == "" || branch == *current {
		return ""
	}
	*current = branch
	return branch
}
