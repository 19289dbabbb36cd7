package roots

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"turnlog/search/catalog"
)

const longestName = 40

// A name is typed after root: in a search, and stands before a colon in a file's id.
var (
	goodName     = regexp.MustCompile(fmt.Sprintf(`^[a-z0-9][a-z0-9._-]{0,%d}$`, longestName-1))
	unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)
)

// nameAll gives each root a name of its own. Those that were saved come first,
// so that no root that turns up later can take one.
func nameAll(roots []Root) {
	taken := map[string]bool{catalog.KeptRoot: true}
	var others []*Root
	for i := range roots {
		if root := &roots[i]; root.Agent == "" && goodName.MatchString(root.Name) && !taken[root.Name] {
			taken[root.Name] = true
		} else {
			others = append(others, root)
		}
	}
	for _, root := range others {
		base := root.Name
		if root.Agent == "" {
			// Of laptop/.codex and desktop/.codex, the last element says little.
			if base = slug(filepath.Base(root.Dir)); taken[base] {
				base = slug(filepath.Base(filepath.Dir(root.Dir)) + "-" + base)
			}
		}
		root.Name = base
		for n := 2; taken[root.Name]; n++ {
			root.Name = fmt.Sprintf("%s-%d", base, n)
		}
		taken[root.Name] = true
	}
}

func slug(text string) string {
	const roomForNumber = 4
	text = strings.Trim(unsafeInName.ReplaceAllString(strings.ToLower(text), "-"), "-")
	if text == "" {
		return "root"
	}
	return text[:min(len(text), longestName-roomForNumber)]
}

// Names returns the name of each further root, by path.
func (s *Setup) Names() map[string]string { return s.namesIn(s.Settings()) }

// namesIn leaves out a further root that is also a usual folder, and so has that one's name.
func (s *Setup) namesIn(settings Settings) map[string]string {
	names := map[string]string{}
	if len(settings.Roots) == 0 {
		return names
	}
	for _, root := range find(s.env, settings) {
		if root.Agent == "" {
			names[root.Dir] = root.Name
		}
	}
	return names
}

// names works out what to save. Defaults are saved too, so that they stay as
// they are when other roots come and go.
func (s *Setup) names(saved, next Settings, change Change) (_ map[string]string, mistakes Mistakes) {
	names := s.namesIn(saved)
	maps.DeleteFunc(names, func(dir, _ string) bool { return !slices.Contains(next.Roots, dir) })
	var renamed []string
	if change.Names != nil {
		for dir, name := range *change.Names {
			dir, name = s.TypedPath(dir), strings.ToLower(strings.TrimSpace(name))
			if !slices.Contains(next.Roots, dir) {
				mistakes = append(mistakes, Mistake{NameField, dir, fmt.Errorf("a name for %q %w: that is not one of the further roots", dir, ErrBadRoot)})
				continue
			}
			if name != "" && name != names[dir] {
				renamed = append(renamed, dir)
			}
			names[dir] = name
		}
	}
	usual := find(s.env, Settings{})
	slices.Sort(renamed)
	for _, dir := range renamed {
		name := names[dir]
		switch {
		case !goodName.MatchString(name):
			mistakes = append(mistakes, Mistake{NameField, dir, fmt.Errorf("the name %q %w: start with a letter or digit, and use up to %d of a to z, digits, dots, dashes and underscores", name, ErrBadRoot, longestName)})
		case name == catalog.KeptRoot, slices.ContainsFunc(usual, func(r Root) bool { return r.Name == name }),
			slices.ContainsFunc(next.Roots, func(other string) bool { return other != dir && names[other] == name }):
			mistakes = append(mistakes, Mistake{NameField, dir, fmt.Errorf("the name %q %w: another root has it", name, ErrBadRoot)})
		}
	}
	next.Names = names
	return s.namesIn(next), mistakes
}
