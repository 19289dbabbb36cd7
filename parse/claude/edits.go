package claude

import (
	"fmt"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// edits returns what a call does to a file. The details of its result are the
// better source: they have line numbers, every match of replace_all, and any
// change that the person made before approving. Failed and waiting calls, and
// many in sub-agents, have only their arguments.
func edits(c *call, details lazyjson.Object, output string) []parse.Edit {
	var fromInput func(path string, input lazyjson.Object) parse.Edit
	switch c.Name {
	case "Edit":
		fromInput = replacement
	case "MultiEdit":
		fromInput = replacements
	case "Write":
		fromInput = func(path string, input lazyjson.Object) parse.Edit { return wholeFile(path, input, details, output) }
	case "NotebookEdit":
		fromInput = func(path string, input lazyjson.Object) parse.Edit { return notebookCell(path, input, details) }
	default:
		return nil
	}
	input := c.input()
	path := filePath(input)
	if path == "" {
		return nil
	}
	diff := unifiedDiff(details.Get("structuredPatch"))
	if diff == "" {
		return []parse.Edit{fromInput(path, input)}
	}
	edit := parse.EditFromDiff(path, diff)
	if details.Text("type") == "create" || startsFile(input) && edit.Removed == 0 {
		edit.Op = parse.OpCreate
	}
	return []parse.Edit{edit}
}

func unifiedDiff(patch lazyjson.Value) string {
	var diff strings.Builder
	for element := range patch.Elements() {
		hunk := element.Object()
		number := func(key string) int64 { return hunk.Get(key).Int() }
		fmt.Fprintf(&diff, "@@ -%d,%d +%d,%d @@\n", number("oldStart"), number("oldLines"), number("newStart"), number("newLines"))
		for line := range hunk.Get("lines").Elements() {
			if text := line.Text(); !strings.HasPrefix(text, `\`) { // "\ No newline at end of file"
				diff.WriteString(text)
				diff.WriteByte('\n')
			}
		}
	}
	return diff.String()
}

// startsFile reports whether a call replaces nothing, which is how Edit and
// MultiEdit create a file.
func startsFile(input lazyjson.Object) bool {
	for first := range input.Get("edits").Elements() {
		return first.Get("old_string") == `""`
	}
	return input.Get("old_string") == `""`
}

func replacement(path string, input lazyjson.Object) parse.Edit {
	if startsFile(input) {
		return parse.NewFile(path, input.Text("new_string"))
	}
	return parse.EditFromFragments(path, input.Text("old_string"), input.Text("new_string"))
}

func replacements(path string, input lazyjson.Object) parse.Edit {
	var diff strings.Builder
	for element := range input.Get("edits").Elements() {
		diff.WriteString(replacement(path, element.Object()).Diff)
	}
	edit := parse.EditFromDiff(path, diff.String())
	if startsFile(input) {
		edit.Op = parse.OpCreate
	}
	return edit
}

func wholeFile(path string, input, details lazyjson.Object, output string) parse.Edit {
	written := details.Get("content")
	if !written.IsString() {
		written = input.Get("content")
	}
	if details.Text("type") == "create" || strings.HasPrefix(output, "File created successfully") {
		return parse.NewFile(path, written.Text())
	}
	if original := details.Get("originalFile"); original.IsString() {
		return parse.EditFromContents(path, original.Text(), written.Text())
	}
	return parse.EditFromFragments(path, "", written.Text()) // what it replaces is unknown
}

func notebookCell(path string, input, details lazyjson.Object) parse.Edit {
	after := input.Text("new_source")
	if input.Text("edit_mode") == "delete" {
		after = ""
	}
	return parse.EditFromFragments(path, details.Text("old_source"), after)
}
