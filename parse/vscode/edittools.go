package vscode

import (
	"slices"
	"strings"

	"turnlog/parse"
)

const createTool = "create_file"

// editTools reads the edits in the arguments of each tool that changes files.
// Those without a function say too little for a diff, and leave it to the edit group.
var editTools = map[string]func(args *node) []parse.Edit{
	"replace_string_in_file":       func(args *node) []parse.Edit { return replacements(args) },
	"multi_replace_string_in_file": multipleReplacements,
	"apply_patch":                  func(args *node) []parse.Edit { return patchEdits(args.get("input").str()) },
	createTool:                     createdFile,
	"insert_edit_into_file":        nil,
	"edit_notebook_file":           nil,
	roundName(innerEditTool):       nil,
}

// edits reports whether the call is one that changes files.
func (c *call) edits() bool {
	_, listed := editTools[roundName(c.tool)]
	return listed
}

func createdFile(args *node) []parse.Edit {
	if !args.get("filePath").isString() {
		return nil
	}
	return []parse.Edit{parse.NewFile(args.get("filePath").str(), unixLines(args.get("content").str()))}
}

func multipleReplacements(args *node) []parse.Edit {
	return replacements(slices.Collect(args.get("replacements").items())...)
}

// replacements returns one edit per file.
func replacements(list ...*node) []parse.Edit {
	var paths []string
	diffs := map[string][]string{}
	for _, one := range list {
		if path := one.get("filePath").str(); one.get("newString").isString() {
			edit := parse.EditFromFragments(path, unixLines(one.get("oldString").str()), unixLines(one.get("newString").str()))
			paths, diffs[path] = append(paths, path), append(diffs[path], edit.Diff)
		}
	}
	var edits []parse.Edit
	for _, path := range distinct(paths) {
		edits = append(edits, parse.EditFromDiff(path, strings.Join(diffs[path], "")))
	}
	return edits
}

// patchEdits reads the "*** Begin Patch" format, whose hunks have no line numbers.
func patchEdits(patch string) []parse.Edit {
	var edits []parse.Edit
	var file parse.Edit
	var diff strings.Builder
	begin := func(path string, op parse.EditOp) {
		if file.Path != "" {
			edit := parse.EditFromDiff(file.Path, diff.String())
			edit.Op, edit.OldPath = file.Op, strings.Clone(file.OldPath)
			edits = append(edits, edit)
		}
		file = parse.Edit{Path: path, Op: op}
		diff.Reset()
	}
	newHunk := true
	for line := range strings.Lines(unixLines(patch)) {
		line = strings.TrimSuffix(line, "\n")
		marker, path, _ := strings.Cut(line, ":")
		switch path = strings.TrimSpace(path); {
		case marker == "*** Add File":
			begin(path, parse.OpCreate)
		case marker == "*** Delete File":
			begin(path, parse.OpDelete)
		case marker == "*** Update File":
			begin(path, "")
		case marker == "*** Move to":
			file = parse.Edit{Path: path, Op: parse.OpRename, OldPath: file.Path}
		case line == "*** End Patch":
			begin("", "")
		case strings.HasPrefix(line, "@@"):
			newHunk = true
		case !strings.HasPrefix(line, "*** "):
			if newHunk || diff.Len() == 0 {
				diff.WriteString("@@\n")
			}
			if line == "" || !strings.Contains("+- ", line[:1]) {
				diff.WriteByte(' ') // models often leave the mark off a line of context
			}
			diff.WriteString(line + "\n")
			newHunk = false
		}
	}
	begin("", "")
	return edits
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
