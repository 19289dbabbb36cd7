package query

import (
	"strings"
	"unicode"

	"turnlog/parse"
)

// maxFactBytes is far above any real path, and keeps garbage out of the index.
const maxFactBytes = 1024

// FactsOf lists what filters can ask of an item, each as name:value.
func FactsOf(item *parse.Item) []string {
	var facts []string
	add := func(name, value string) {
		if value != "" && len(value) <= maxFactBytes {
			facts = append(facts, name+":"+foldValue(value))
		}
	}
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
	return facts
}

func looksLikeFile(word string) bool {
	name := parse.BaseName(word)
	dot := strings.LastIndexByte(name, '.')
	return dot >= 0 && dot+1 < len(name) && unicode.IsLetter(rune(name[dot+1])) &&
		!strings.HasPrefix(word, "-") && !strings.Contains(word, "://") && !strings.ContainsAny(word, "*=(|$")
}
