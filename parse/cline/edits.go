package cline

import (
	"cmp"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/patch"
)

// editors makes the edit of a file from the arguments of each tool that changes one.
var editors = map[string]func(path string, args lazyjson.Object) parse.Edit{
	"write_to_file": wholeFile, "write_file": wholeFile, "new_rule": wholeFile,
	"replace_in_file": blocksEdit, "apply_diff": blocksEdit,
	"editor": sessionEdit, "search_and_replace": replacementsEdit,
	"search_replace": stringEdit, "edit_file": stringEdit, "edit": stringEdit,
	"insert_content": func(path string, args lazyjson.Object) parse.Edit {
		return parse.EditFromFragments(path, "", args.Text("content"))
	},
	"delete_file": func(path string, _ lazyjson.Object) parse.Edit { return parse.Edit{Path: path, Op: parse.OpDelete} },
}

const applyPatch = "apply_patch"

func isEdit(tool string) bool { return editors[tool] != nil || tool == applyPatch }

func (c *call) edits(cwd string) (edits []parse.Edit) {
	args := c.arguments.Object()
	switch path := pathOf(args); {
	case c.tool == applyPatch:
		edits = patch.Edits(cmp.Or(args.Text("input"), args.Text("patch"), c.arguments.Text()), "")
		for i := range edits {
			if edits[i].Path = resolve(cwd, edits[i].Path); edits[i].OldPath != "" {
				edits[i].OldPath = resolve(cwd, edits[i].OldPath)
			}
		}
	case !isEdit(c.tool):
	case path == "":
		for _, file := range fileElements(args) {
			edits = append(edits, searchAndReplace(resolve(cwd, strings.TrimSpace(parse.Tagged(file, "path"))), fileMarkup.Replace(file)))
		}
	default:
		edit := editors[c.tool](resolve(cwd, path), args)
		// The client's own diff has line numbers, and what a file held before it was overwritten.
		if diff := cmp.Or(c.diff, c.numberedDiff()); diff != "" {
			edit = parse.EditFromDiff(edit.Path, diff)
		}
		edits = []parse.Edit{edit}
	}
	return edits
}

// fileMarkup puts the markers of blocks on lines of their own, where Roo Code's markup for several files encloses them.
var fileMarkup = strings.NewReplacer("<content><![CDATA[", "\n", "]]></content>", "\n", "<content>", "\n", "</content>", "\n")

func wholeFile(path string, args lazyjson.Object) parse.Edit {
	return parse.NewFile(path, args.Text("content"))
}

func blocksEdit(path string, args lazyjson.Object) parse.Edit {
	diff := args.Text("diff")
	if isUnified(diff) {
		return parse.EditFromDiff(path, diff)
	}
	return searchAndReplace(path, diff)
}

func isUnified(diff string) bool {
	return strings.HasPrefix(diff, "@@ -") || parse.HasAnyPrefix(diff, "--- ", "Index: ") && strings.Contains(diff, "\n@@ -")
}

func stringEdit(path string, args lazyjson.Object) parse.Edit {
	if args.Has("code_edit") { // Kilo Code has another model apply this sketch, so the change itself is not known
		return parse.Edit{Path: path}
	}
	return parse.EditFromReplacements(path, args, "old_string", "new_string")
}

func replacementsEdit(path string, args lazyjson.Object) parse.Edit {
	if args.Has("edits") {
		return parse.EditFromReplacements(path, args, "old_text", "new_text")
	}
	if operations := args.Get("operations"); operations != "" {
		args = lazyjson.Object{{Key: "edits", Value: cmp.Or(lazyjson.Embedded(operations.Text()), operations)}}
	}
	return parse.EditFromReplacements(path, args, "search", "replace")
}

// sessionEdit reads the one tool with which a session replaces, inserts and creates.
func sessionEdit(path string, args lazyjson.Object) parse.Edit {
	if args.Text("old_text") == "" && args.Get("insert_line").IsNull() {
		return parse.NewFile(path, args.Text("new_text"))
	}
	return parse.EditFromFragments(path, args.Text("old_text"), args.Text("new_text"))
}

var numberedLine = regexp.MustCompile(`(?m)^([-+])(\d+): (.*)$`)

// numberedDiff reads the whole lines that a session's editor reports as changed: "-3: old", "+3: new".
func (c *call) numberedDiff() string {
	if c.tool != "editor" || c.result == nil || c.result.failed || strings.Contains(c.result.text, "\n... diff truncated (") {
		return ""
	}
	lines := numberedLine.FindAllStringSubmatch(c.result.text, -1)
	if lines == nil {
		return ""
	}
	var hunk strings.Builder
	counts := map[string]int{}
	for _, line := range lines {
		counts[line[1]]++
		hunk.WriteString(line[1] + line[3] + "\n")
	}
	start := int(lazyjson.Value(lines[0][2]).Int())
	return parse.HunkHeader(start, counts["-"], start, counts["+"]) + hunk.String()
}

// The lines that frame a block, in Cline's and in Roo Code's spelling.
var (
	searchMarker  = regexp.MustCompile(`^[-<]{3,} SEARCH>?\s*$`)
	dividerMarker = regexp.MustCompile(`^={3,}\s*$`)
	replaceMarker = regexp.MustCompile(`^[+>]{3,} REPLACE>?\s*$`)
	lineHints     = regexp.MustCompile(`^(?::(?:start|end)_line:.*\n)*-------[ \r]*\n`)
)

// searchAndReplace reads blocks of old and new text. Their line numbers are a model's guesses, and are left out.
func searchAndReplace(path, blocks string) parse.Edit {
	var diff, before, after strings.Builder
	var side *strings.Builder
	for line := range strings.Lines(blocks) {
		switch {
		case side == nil:
			if searchMarker.MatchString(line) {
				side = &before
			}
		case side == &before && dividerMarker.MatchString(line):
			side = &after
		case side == &after && replaceMarker.MatchString(line):
			diff.WriteString(parse.EditFromFragments(path, lineHints.ReplaceAllString(before.String(), ""), after.String()).Diff)
			before.Reset()
			after.Reset()
			side = nil
		case parse.HasAnyPrefix(line, `\<<<<<<<`, `\=======`, `\>>>>>>>`): // a marker that is part of the file
			side.WriteString(line[1:])
		default:
			side.WriteString(line)
		}
	}
	return parse.EditFromDiff(path, diff.String())
}
