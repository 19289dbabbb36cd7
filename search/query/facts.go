package query

import (
	"slices"
	"strings"
	"unicode"

	"turnlog/parse"
)

// maxFactBytes is far above any real path, and keeps garbage out of the index.
const maxFactBytes = 1024

// FactsOf lists what filters can ask of an item, each as name:value.
func FactsOf(item *parse.Item) []string {
	var set FactSet
	set.Add(item)
	return set.Take()
}

// FactSet gathers the facts of many items. Most are repeats, which are not worth folding.
type FactSet struct{ facts []fact }

type fact struct{ name, value string }

// Take empties the set, and returns its facts in order, each as name:value.
func (s *FactSet) Take() []string {
	all := make([]string, len(s.facts))
	for i, f := range s.facts {
		all[i] = f.name + ":" + foldValue(f.value)
	}
	clear(s.facts)
	s.facts = s.facts[:0]
	slices.Sort(all)
	return slices.Compact(all)
}

func (s *FactSet) add(name, value string) {
	const recent = 32
	if value != "" && len(value) <= maxFactBytes && !slices.Contains(s.facts[max(0, len(s.facts)-recent):], fact{name, value}) {
		s.facts = append(s.facts, fact{name, value})
	}
}

// Add adds an item's facts.
func (s *FactSet) Add(item *parse.Item) {
	add := s.add
	add("in", scopeNames[ScopeOf(item)])
	add("model", item.Model)
	add("branch", item.Branch)
	if item.Failed {
		add("is", "error")
	}
	addOutcomeFacts(item, add)
	if item.Type == parse.ToolCall {
		add("tool", item.Name)
	}
	for _, path := range item.Paths {
		add("file", path)
	}
	for _, edit := range item.Edits {
		add("file", edit.Path)
		add("file", edit.OldPath)
	}
	// Some agents read files through the shell alone. Later lines are mostly a
	// here-document, whose words are no arguments.
	command, _, _ := strings.Cut(item.Command, "\n")
	for word := range strings.FieldsSeq(command[:min(len(command), maxFactBytes)]) {
		if word = strings.Trim(word, `"';<>()`); looksLikeFile(word) {
			add("file", word)
		}
	}
}

func looksLikeFile(word string) bool {
	if !strings.Contains(word, ".") {
		return false
	}
	name := parse.BaseName(word)
	dot := strings.LastIndexByte(name, '.')
	return dot >= 0 && dot+1 < len(name) && unicode.IsLetter(rune(name[dot+1])) &&
		!strings.HasPrefix(word, "-") && !strings.Contains(word, "://") && !strings.ContainsAny(word, "*=(|$")
}
