package changes

import (
	"path"
	"regexp"
	"strings"

	"turnlog/parse"
)

// slashed spells a path of any system with forward slashes.
func slashed(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	name = strings.TrimPrefix(name, "//?/")
	if len(name) > 1 && name[0] == '/' && parse.HasDrive(name[1:]) {
		name = name[1:] // as in a URL
	}
	return path.Clean(name)
}

// pathKey is the same for all spellings of a path. Windows ignores case.
func pathKey(name string) string {
	key := slashed(name)
	if parse.HasDrive(key) || strings.HasPrefix(name, `\\`) {
		return strings.ToLower(key)
	}
	return key
}

// SamePath reports whether two paths differ at most in spelling.
func SamePath(a, b string) bool { return pathKey(a) == pathKey(b) }

// below returns the part of a path that follows a folder.
func below(dir, name string) (rest string, inside bool) {
	if dir == "" {
		return "", false
	}
	prefix := strings.TrimSuffix(pathKey(dir), "/") + "/"
	if !strings.HasPrefix(pathKey(name), prefix) {
		return "", false
	}
	parts := strings.SplitAfterN(slashed(name), "/", strings.Count(prefix, "/")+1)
	return parts[len(parts)-1], true
}

// Relative shortens a path that is inside a folder, whichever system wrote it.
func Relative(dir, name string) string {
	if rest, inside := below(dir, name); inside {
		return rest
	}
	return name
}

var (
	// Tools keep worktrees in shop/.worktrees/NAME, shop/.tool/worktrees/NAME or shop.worktrees/NAME.
	worktreeFolder = regexp.MustCompile(`(?:/\.[^/]+/|/?\.)worktrees/[^/]+`)
	homeFolder     = regexp.MustCompile(`(?i)^(?:[a-z]:)?(?:/|/root|/tmp|/(?:home|users)(?:/[^/]+)?)?$`)
)

// inMainCheckout returns where a path in a worktree lies in the project itself.
func inMainCheckout(name string) string {
	if name = slashed(name); strings.Contains(name, "worktrees/") {
		return worktreeFolder.ReplaceAllString(name, "")
	}
	return name
}

// depth counts the names in a relative path.
func depth(relative string) int { return strings.Count(relative, "/") + 1 }

// commonSuffixDepth counts the last names that two slashed paths have in common.
func commonSuffixDepth(a, b string) (names int) {
	for a != "" && b != "" {
		i, j := strings.LastIndexByte(a, '/'), strings.LastIndexByte(b, '/')
		if !strings.EqualFold(a[i+1:], b[j+1:]) {
			break
		}
		a, b, names = a[:max(i, 0)], b[:max(j, 0)], names+1
	}
	return names
}

// above returns the folder so many names above a slashed path.
func above(name string, names int) string {
	for range names {
		name = path.Dir(name)
	}
	return name
}
