package agents

import (
	"path"
	"slices"
	"strings"

	"turnlog/parse"
)

// IsOwnFile reports whether a path of any system is that of an agent's plan, memory or scratch
// file, and so is no part of a project. Give a path inside the session's folder as relative to
// that, since a project may itself lie in such a place. Every format is asked: agents share
// some of these folders, and an imported session may be any agent's.
func IsOwnFile(name string) bool {
	names := strings.Split(strings.ToLower(strings.ReplaceAll(name, `\`, "/")), "/")
	return slices.ContainsFunc(All, func(f *parse.Format) bool {
		return slices.ContainsFunc(f.OwnFiles, func(pattern string) bool { return matchesSomewhere(pattern, names) })
	})
}

func matchesSomewhere(pattern string, names []string) bool {
	start, length := pattern[:strings.IndexAny(pattern+"/", "*/")], strings.Count(pattern, "/")+1
	for i := 0; i+length <= len(names); i++ {
		if strings.HasPrefix(names[i], start) {
			if matched, _ := path.Match(pattern, strings.Join(names[i:i+length], "/")); matched {
				return true
			}
		}
	}
	return false
}
