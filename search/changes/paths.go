package changes

import (
	"path"
	"strings"

	"turnlog/search/projects"
)

// SamePath reports whether two paths differ at most in spelling.
func SamePath(a, b string) bool { return projects.PathKey(a) == projects.PathKey(b) }

// below returns the part of a path that follows a folder.
func below(dir, name string) (rest string, inside bool) {
	if dir == "" {
		return "", false
	}
	prefix := strings.TrimSuffix(projects.PathKey(dir), "/") + "/"
	if !strings.HasPrefix(projects.PathKey(name), prefix) {
		return "", false
	}
	parts := strings.SplitAfterN(projects.Clean(name), "/", strings.Count(prefix, "/")+1)
	return parts[len(parts)-1], true
}

// Relative shortens a path that is inside a folder, whichever system wrote it.
func Relative(dir, name string) string {
	if rest, inside := below(dir, name); inside {
		return rest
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
