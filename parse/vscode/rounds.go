package vscode

import (
	"strings"
	"unicode"
)

// roundCall is a call as the model made it. Only here are its full arguments and
// result, and only once the request has ended.
type roundCall struct {
	value     *node
	name      string
	arguments string
	result    *node
	matched   bool
}

// matchRounds gives each call its counterpart in the request's rounds, and
// returns the calls of the rounds that found none.
func (r *request) matchRounds() (unmatched []*roundCall) {
	metadata := r.result.get("metadata")
	var all []*roundCall
	byID := map[string][]*roundCall{}
	for round := range metadata.get("toolCallRounds").items() {
		for value := range round.get("toolCalls").items() {
			id := value.get("id").str()
			made := &roundCall{value: value, name: value.get("name").str(), arguments: value.get("arguments").str()}
			made.result = metadata.get("toolCallResults", id)
			id, _, _ = strings.Cut(id, "__vscode-")
			all, byID[id] = append(all, made), append(byID[id], made)
		}
	}
	if len(all) == 0 {
		return nil
	}

	// Older releases give the part an unrelated id. Order then decides, but only
	// for a tool that was called equally often on both sides.
	shown, made := map[string][]*call{}, map[string][]*roundCall{}
	for _, c := range r.calls {
		id, _, _ := strings.Cut(c.id, "__vscode-")
		if same := byID[id]; len(same) > 0 && id != "" {
			c.round, same[0].matched, byID[id] = same[0], true, same[1:]
		} else if c.parent == nil {
			shown[roundName(c.tool)] = append(shown[roundName(c.tool)], c)
		}
	}
	for _, round := range all {
		if !round.matched {
			made[roundName(round.name)] = append(made[roundName(round.name)], round)
		}
	}
	for name, calls := range shown {
		if len(calls) == len(made[name]) {
			for i, c := range calls {
				c.round, made[name][i].matched = made[name][i], true
			}
		}
	}
	for _, round := range all {
		if !round.matched {
			unmatched = append(unmatched, round)
		}
	}
	return unmatched
}

// addUnmatched keeps a call of the rounds as metadata: it is probably one that
// is shown already, and to guess which could pin an output on the wrong call.
func (r *request) addUnmatched(round *roundCall) {
	var out output
	out.addContent(round.result.get("content"))
	r.b.AddMeta(round.value, "unmatched call", strings.TrimSpace(round.name+" "+round.arguments+"\n\n"+out.text()))
}

// roundNames lists the tools whose name for the model is not just their id in snake case.
var roundNames = map[string]string{
	"copilot_findFiles":          "file_search",
	"copilot_findTestFiles":      "test_search",
	"copilot_findTextInFiles":    "grep_search",
	"copilot_searchCodebase":     "semantic_search",
	"copilot_listDirectory":      "list_dir",
	"copilot_getSearchResults":   "get_search_view_results",
	"copilot_getVSCodeAPI":       "get_vscode_api",
	"copilot_fetchWebPage":       "fetch_webpage",
	"copilot_runTests1":          "run_tests",
	"copilot_insertEdit":         "insert_edit_into_file",
	"copilot_replaceString":      "replace_string_in_file",
	"copilot_multiReplaceString": "multi_replace_string_in_file",
	"copilot_editNotebook":       "edit_notebook_file",
}

// roundName gives one name to a tool's id and to what the model calls it.
func roundName(tool string) string {
	if name, listed := roundNames[tool]; listed {
		return name
	}
	tool = strings.TrimPrefix(tool, "copilot_")
	if !strings.ContainsFunc(tool, unicode.IsUpper) {
		return tool
	}
	var name strings.Builder
	for _, letter := range tool {
		if unicode.IsUpper(letter) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(letter))
	}
	return name.String()
}
