package projects

import (
	"regexp"
	"strings"
)

// What the names in a path say. All paths here are as Clean spells them.

var (
	homePattern = regexp.MustCompile(`(?i)^(?:(?:[a-z]:|/var|/usr|/export)?/(?:home|users)/[^/]+|/root)(?:/|$)`)
	// sharedPattern matches roots, the folders of all homes, and those for temporary files and mounts.
	sharedPattern = regexp.MustCompile(`(?i)^(?:\.|/|[a-z]:|/(?:/[^/]+){1,2}|(?:[a-z]:)?/(?:home|users|te?mp|var|var/(?:tmp|home|www)|opt|srv|usr|mnt|media|data)|` +
		`/(?:volumes|mnt)/[^/]+|/volumes|/(?:run/)?media(?:/[^/]+){1,2}|/var/folders(?:/[^/]+){0,3}|.*/appdata/local/temp)$`)
)

// homeOf returns the key of the home folder that a path lies in, or "". home is that of this machine.
func homeOf(name, home string) string {
	if key := fold(name); home != "" && strings.HasPrefix(key+"/", fold(home)+"/") {
		return fold(home)
	}
	return fold(strings.TrimSuffix(homePattern.FindString(name), "/"))
}

// isTooWide reports whether a folder holds everything of a person or a machine. It
// is no repository to us even if it has a .git, as a home folder with dotfiles does.
func isTooWide(dir, home string) bool {
	key := fold(dir)
	return strings.HasPrefix(fold(home)+"/", key+"/") || homeOf(dir, home) == key || sharedPattern.MatchString(dir)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// collectionNames are those of folders in which people keep many projects.
	collectionNames = setOf(`clients code codes coding desktop dev devel developer development documents downloads dropbox
		experiments forks gh git github github.com gitlab gitlab.com go ideaprojects onedrive oss personal playground prj programming
		proj projects pycharmprojects repo repos repositories sandbox scratch sites source sources src temp tmp wks work workspace workspaces
		worktrees ws www`)
	// partNames are those of folders that are mostly a part of a project.
	partNames = setOf(`android api app apps assets backend bin client cmd components config crates deploy doc docs examples frontend
		infra internal ios lib libs modules packages pkg public scripts server services spec src test tests tools ui web`)
)

// worktree is what the path of a folder says of the worktree that it lies in.
type worktree struct {
	top string
	// main is the main checkout, if the worktree lies in or beside it. An agent's
	// own folder there proves that it is a repository.
	main    string
	byAgent bool
	// name is that of the main checkout's folder, if the worktree lies in a tool's folder instead.
	name string
}

var (
	// shop/.claude/worktrees/NAME, shop/.worktrees/NAME, shop.worktrees/NAME and the like.
	nestedWorktree = regexp.MustCompile(`^(.*?)(?:(/\.[^/]+/worktrees)|/\.(?:[^/]+-)?worktrees?|/\.conductor|[._-]+worktrees)/[^/]+`)
	// ~/.codex/worktrees/ID/shop
	codexWorktree = regexp.MustCompile(`^.*/\.?codex[^/]*/worktrees/[0-9a-f-]{4,}/([^/]+)|^.*/\.codex/worktrees/[^/]+/([^/]+)`)
	// Below a home: .cursor/worktrees/shop/ID, .claude-worktrees/shop/ID, conductor/workspaces/shop/ID.
	toolWorktree = regexp.MustCompile(`^/(?:\.[^/]+/worktrees|\.(?:[^/]+-)?worktrees|conductor/workspaces)/([^/]+)/[^/]+`)
)

// worktreeAt returns the zero value for a folder that is not in a worktree, as far as its path tells.
func worktreeAt(dir, home string) worktree {
	if !strings.Contains(dir, "worktree") && !strings.Contains(dir, "conductor/") {
		return worktree{}
	}
	nested := nestedWorktree.FindStringSubmatch(dir)
	atHome := nested != nil && isTooWide(nested[1], home)
	if codex := codexWorktree.FindStringSubmatch(dir); codex != nil && (codex[1] != "" || atHome) {
		return worktree{top: codex[0], name: codex[1] + codex[2]}
	}
	own := homeOf(dir, home)
	for above := range ancestors(dir) {
		if fold(above) != own {
			continue
		}
		if tool := toolWorktree.FindStringSubmatch(dir[len(above):]); tool != nil {
			return worktree{top: above + tool[0], name: tool[1]}
		}
	}
	if nested == nil || atHome || strings.HasSuffix(nested[1], "/") {
		return worktree{}
	}
	return worktree{top: nested[0], main: nested[1], byAgent: nested[2] != ""}
}

// InMainCheckout returns where a path in a worktree lies in the main checkout,
// if the worktree is in or beside that. The result is clean.
func InMainCheckout(name string) string {
	name = Clean(name)
	for {
		tree := worktreeAt(name, "")
		if tree.main == "" {
			return name
		}
		name = tree.main + name[len(tree.top):]
	}
}

// OutOfWorktree is InMainCheckout for a path that is relative to the main checkout.
func OutOfWorktree(name string) string {
	const anyTop = "/any/top/"
	return strings.TrimPrefix(InMainCheckout(anyTop+name), anyTop)
}
