package projects

import (
	"slices"
	"strings"
)

// label gives each project a Label that no other has.
func label(all []*Project, home string) {
	namesakes := map[string][]*Project{}
	for _, p := range all {
		name := strings.ToLower(p.Name)
		p.Label, namesakes[name] = p.Name, append(namesakes[name], p)
	}
	for _, group := range namesakes {
		if len(group) == 1 {
			continue
		}
		hints, uses := map[*Project][]string{}, map[string]int{}
		for _, p := range group {
			hints[p] = hintsFor(p, home)
			for _, hint := range hints[p] {
				uses[strings.ToLower(hint)]++
			}
		}
		for _, p := range group {
			hint := p.Key
			if i := slices.IndexFunc(hints[p], func(hint string) bool { return uses[strings.ToLower(hint)] == 1 }); i >= 0 {
				hint = hints[p][i]
			}
			p.Label = p.Name + " (" + hint + ")"
		}
	}
}

// hintsFor lists what may tell a project from its namesakes, the most telling
// first: its repository if it shares its path, whose home it is in, and the folders above it.
func hintsFor(p *Project, home string) (hints []string) {
	add := func(hint string) {
		if hint != "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	add(strings.TrimPrefix(strings.TrimPrefix(p.Key, fold(p.Dir)), "#"))
	add(baseName(homeOf(p.Dir, home)))
	for dir := range ancestors(p.Dir) {
		add(baseName(dir))
	}
	parent := p.Dir[:max(0, strings.LastIndexByte(p.Dir, '/'))]
	for dir := range ancestors(parent) {
		add(parent[len(dir)+1:])
	}
	return hints
}
