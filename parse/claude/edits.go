package claude

import (
	"cmp"
	"fmt"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// edits returns what a call does to a file. The details of its result are the
// better source: they have line numbers, every match of replace_all, and any
// change that the person made before approving. Failed and waiting calls, and
// many in sub-agents, have only their arguments.
func edits(c *parse.Item, details lazyjson.Object, output string) []parse.Edit {
	if c.Name != "Edit" && c.Name != "MultiEdit" && c.Name != "Write" && c.Name != "NotebookEdit" {
		return nil
	}
	input := c.Arguments()
	var edit parse.Edit
	switch path, diff := filePath(input), unifiedDiff(details.Get("structuredPatch")); {
	case path == "":
		return nil
	case diff != "":
		replaced := cmp.Or(cmp.Or(input.Get("edits").Array()...).Get("old_string"), input.Get("old_string"))
		if edit = parse.EditFromDiff(path, diff); details.Text("type") == "create" || replaced == `""` && edit.Removed == 0 {
			edit.Op = parse.OpCreate
		}
	case c.Name == "Write":
		edit = wholeFile(path, input, details, output)
	case c.Name == "NotebookEdit":
		edit = notebookCell(path, input, details)
	default:
		edit = parse.EditFromReplacements(path, input, "old_string", "new_string")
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
	return parse.Overwrite(path, written.Text())
}

func notebookCell(path string, input, details lazyjson.Object) parse.Edit {
	after := input.Text("new_source")
	if input.Text("edit_mode") == "delete" {
		after = ""
	}
	return parse.EditFromFragments(path, details.Text("old_source"), after)
}
