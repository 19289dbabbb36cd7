package opencode

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/patch"
)

// editors has the tools that change files, with the edits that their arguments ask for.
var editors = map[string]func(*call) []parse.Edit{
	"edit":        (*call).replacements,
	"multiedit":   (*call).replacements,
	"write":       (*call).wholeFile,
	"apply_patch": (*call).patches,
	"patch":       (*call).patches,
}

// edits prefers the client's own diff to one made from the arguments: it has
// line numbers, every match of replaceAll, and what a file held before.
func (c *call) edits() []parse.Edit {
	asked := editors[c.tool]
	if asked == nil {
		return nil
	}
	edits, records := asked(c), c.metadata.Get("files").Objects()
	if len(edits) == 1 && len(records) == 0 {
		records = []lazyjson.Object{c.metadata.Object("filediff"), c.metadata}
	}
	for i, edit := range edits {
		for _, record := range records {
			if len(edits) > 1 && !c.isAbout(record, edit) {
				continue
			}
			if saved := savedEdit(record, edit); saved.Diff != "" {
				saved.Op, saved.OldPath = cmp.Or(edit.Op, saved.Op), edit.OldPath
				edits[i] = saved
				break
			}
		}
	}
	return edits
}

// isAbout reports whether a record of the result is that of an edit's file.
func (c *call) isAbout(record lazyjson.Object, edit parse.Edit) bool {
	name := cmp.Or(record.Text("filePath"), record.Text("file"))
	path := parse.ResolvePath(c.dir, name)
	return name != "" && (path == edit.Path || path == edit.OldPath)
}

func savedEdit(record lazyjson.Object, asked parse.Edit) (edit parse.Edit) {
	if before, after := record.Get("before"), record.Get("after"); before.IsString() && after.IsString() {
		edit = parse.EditFromContents(asked.Path, before.Text(), after.Text())
	} else if diff := cmp.Or(record.Text("patch"), record.Text("diff")); strings.Contains("\n"+diff, "\n@@") {
		edit = parse.EditFromDiff(asked.Path, diff)
		edit.Diff = indented(edit.Diff, lostIndent(edit.Diff, asked.Diff))
	}
	if record.Text("status") == "added" {
		edit.Op = parse.OpCreate
	}
	return edit
}

func (c *call) replacements() []parse.Edit {
	if path := c.path(); path != "" {
		return []parse.Edit{parse.EditFromReplacements(path, c.input, "oldString", "newString")}
	}
	return nil
}

func (c *call) wholeFile() []parse.Edit {
	switch path, content := c.path(), c.input.Text("content"); {
	case path == "":
		return nil
	case c.metadata.Get("exists").IsFalse() || strings.HasPrefix(c.text(), "Created file"):
		return []parse.Edit{parse.NewFile(path, content)}
	default:
		return []parse.Edit{parse.Overwrite(path, content)}
	}
}

func (c *call) patches() []parse.Edit { return patch.Edits(c.input.Text("patchText"), c.dir) }
