package claude

import (
	"fmt"
	"strings"

	"turnlog/parse"
)

// edits returns what a call does to a file. The details of its result are the
// better source: they have line numbers, every match of replace_all, and any
// change that the person made before approving. Failed and waiting calls, and
// many in sub-agents, have only their arguments.
func edits(c *call, details object, output string) []parse.Edit {
	var fromInput func(path string, input object) parse.Edit
	switch c.Name {
	case "Edit":
		fromInput = replacement
	case "MultiEdit":
		fromInput = replacements
	case "Write":
		fromInput = func(path string, input object) parse.Edit { return wholeFile(path, input, details, output) }
	case "NotebookEdit":
		fromInput = func(path string, input object) parse.Edit { return notebookCell(path, input, details) }
	default:
		return nil
	}
	input := c.input()
	path := filePath(input)
	if path == "" {
		return nil
	}
	diff := unifiedDiff(details.get("structuredPatch"))
	if diff == "" {
		return []parse.Edit{fromInput(path, input)}
	}
	edit := parse.EditFromDiff(path, diff)
	if details.text("type") == "create" || startsFile(input) && edit.Removed == 0 {
		edit.Op = parse.OpCreate
	}
	return []parse.Edit{edit}
}

func unifiedDiff(patch value) string {
	var diff strings.Builder
	for element := range patch.elements() {
		hunk := element.object()
		number := func(key string) int64 { return hunk.get(key).scalar().Int() }
		fmt.Fprintf(&diff, "@@ -%d,%d +%d,%d @@\n", number("oldStart"), number("oldLines"), number("newStart"), number("newLines"))
		for line := range hunk.get("lines").elements() {
			if text := line.text(); !strings.HasPrefix(text, `\`) { // "\ No newline at end of file"
				diff.WriteString(text)
				diff.WriteByte('\n')
			}
		}
	}
	return diff.String()
}

// startsFile reports whether a call replaces nothing, which is how Edit and
// MultiEdit create a file.
func startsFile(input object) bool {
	for first := range input.get("edits").elements() {
		return first.get("old_string") == `""`
	}
	return input.get("old_string") == `""`
}

func replacement(path string, input object) parse.Edit {
	if startsFile(input) {
		return parse.NewFile(path, input.text("new_string"))
	}
	return parse.EditFromFragments(path, input.text("old_string"), input.text("new_string"))
}

func replacements(path string, input object) parse.Edit {
	var diff strings.Builder
	for element := range input.get("edits").elements() {
		diff.WriteString(replacement(path, element.object()).Diff)
	}
	edit := parse.EditFromDiff(path, diff.String())
	if startsFile(input) {
		edit.Op = parse.OpCreate
	}
	return edit
}

func wholeFile(path string, input, details object, output string) parse.Edit {
	written := details.get("content")
	if !written.isString() {
		written = input.get("content")
	}
	if details.text("type") == "create" || strings.HasPrefix(output, "File created successfully") {
		return parse.NewFile(path, written.text())
	}
	if original := details.get("originalFile"); original.isString() {
		return parse.EditFromContents(path, original.text(), written.text())
	}
	return parse.EditFromFragments(path, "", written.text()) // what it replaces is unknown
}

func notebookCell(path string, input, details object) parse.Edit {
	after := input.text("new_source")
	if input.text("edit_mode") == "delete" {
		after = ""
	}
	return parse.EditFromFragments(path, details.text("old_source"), after)
}
