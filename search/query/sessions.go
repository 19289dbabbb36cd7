package query

import (
	"strings"

	"turnlog/parse"
	"turnlog/search/catalog"
)

// SessionTest decides a filter on Sessions.
type SessionTest func(*catalog.Session) bool

// SessionTests returns the meanings of a filter on Sessions. A later one applies only if
// the one before holds for no session: `session:` is a whole id and else the start
// of one, and `project:` is a project and else a working folder, such as a worktree.
func (f *Filter) SessionTests() []SessionTest {
	matches := f.cachedMatches()
	switch f.Name {
	case "agent": // `agent:code` is on its way to codex, not to vscode
		return []SessionTest{func(s *catalog.Session) bool { return strings.HasPrefix(s.Agent, f.value) }}
	case "root":
		return []SessionTest{func(s *catalog.Session) bool { return matches(s.Root) }}
	case "session":
		return []SessionTest{
			func(s *catalog.Session) bool { return strings.EqualFold(s.MainKey(), f.value) },
			func(s *catalog.Session) bool {
				return len(s.MainKey()) > len(f.value) && strings.EqualFold(s.MainKey()[:len(f.value)], f.value)
			},
		}
	}
	isPath := strings.Contains(f.value, "/")
	inProject := func(s *catalog.Session) bool {
		for p := range s.AllProjects {
			if isPath && matches(p.Key) || !isPath && matches(p.Name) || f.whole && matches(p.Label) {
				return true
			}
		}
		return false
	}
	inFolder := func(s *catalog.Session) bool {
		return isPath && matches(s.Cwd) || !isPath && matches(parse.BaseName(s.Cwd))
	}
	return []SessionTest{inProject, inFolder}
}

// cachedMatches folds each value once, since sessions share a few.
func (f *Filter) cachedMatches() func(string) bool {
	verdicts := map[string]bool{}
	return func(value string) bool {
		holds, seen := verdicts[value]
		if !seen {
			holds = f.matches(foldValue(value))
			verdicts[value] = holds
		}
		return holds
	}
}
