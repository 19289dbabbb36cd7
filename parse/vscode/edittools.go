package vscode

import (
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/patch"
)

const createTool = "create_file"

// editTools reads the edits in the arguments of each tool that changes files.
// Those without a function say too little for a diff, and leave it to the edit group.
var editTools = map[string]func(args *node) []parse.Edit{
	"replace_string_in_file":       func(args *node) []parse.Edit { return replacements(args) },
	"multi_replace_string_in_file": multipleReplacements,
	"apply_patch":                  func(args *node) []parse.Edit { return patch.UnnumberedEdits(args.get("input").str(), "") },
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

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
