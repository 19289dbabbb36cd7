package vscode

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// addEditPart reads a part in which the editor reports a change that it made.
func (r *request) addEditPart(part *node, kind string) {
	switch kind {
	case "workspaceEdit":
		for edit := range part.get("edits").items() {
			r.reportEdit(edit, fileOperation(fileOf(edit.get("oldResource")), fileOf(edit.get("newResource"))), 0)
		}
	case "externalEdit":
		edit := parse.Edit{Path: fileOf(part.get("uri"))}
		switch op := parse.EditOp(part.get("editKind").str()); op {
		case parse.OpCreate, parse.OpDelete, parse.OpRename:
			edit.Op, edit.OldPath = op, fileOf(part.get("originalUri"))
		}
		edit.Added, edit.Removed = max(0, part.get("diff", "added").intOr(0)), max(0, part.get("diff", "removed").intOr(0))
		r.reportEdit(part, edit, 0)
	default:
		edit, batches := groupEdit(part)
		r.reportEdit(part, edit, batches)
	}
}

func fileOperation(from, to string) parse.Edit {
	switch {
	case to == "":
		return parse.Edit{Path: from, Op: parse.OpDelete}
	case from == "":
		return parse.Edit{Path: to, Op: parse.OpCreate}
	}
	return parse.Edit{Path: to, Op: parse.OpRename, OldPath: from}
}

// groupEdit returns what an edit group shows by itself, and in how many batches
// it was applied. A group holds new text only: of the lines that this replaced,
// it tells just the number.
func groupEdit(group *node) (edit parse.Edit, batches int) {
	var written writtenText
	for batch := range group.get("edits").items() {
		if batch.isObject() { // the oldest shape has no batches
			written.add(batch)
		}
		for one := range batch.items() {
			written.add(one)
		}
		if len(batch.expand()) > 0 {
			batches++
		}
	}
	written.endHunk()
	edit = parse.EditFromDiff(fileOf(group.get("uri")), written.diff.String())
	edit.Removed = written.replacedLines
	return edit, batches
}

// writtenText gathers the new text of a group into hunks. Text that was streamed
// comes a line at a time, sometimes with its line feeds and sometimes without.
type writtenText struct {
	diff, hunk    strings.Builder
	last          textEdit
	replacedLines int
}

func (w *writtenText) add(value *node) {
	for cell := range value.get("cells").items() { // of a notebook
		w.hunk.WriteString(unixLines(cell.get("source").str()))
		w.endHunk()
	}
	value = firstOf(value.get("edit"), value)
	if !value.get("range").exists() {
		return
	}
	edit := textEditOf(value)
	w.replacedLines += edit.replacedLines()
	lastLine := max(w.last.end.line, w.last.start.line+strings.Count(w.last.text, "\n"))
	switch {
	case edit.start.line < w.last.start.line || edit.start.line > lastLine+1:
		w.endHunk()
	case edit.start.line > w.last.start.line && w.hunk.Len() > 0 && !strings.HasSuffix(w.hunk.String(), "\n") && !strings.HasPrefix(edit.text, "\n"):
		w.hunk.WriteByte('\n')
	}
	w.hunk.WriteString(edit.text)
	w.last = edit
}

func (w *writtenText) endHunk() {
	if w.hunk.Len() > 0 {
		w.diff.WriteString("@@\n")
	}
	for line := range strings.Lines(w.hunk.String()) {
		w.diff.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
	}
	w.hunk.Reset()
}

// describe says in words what an edit without a call did.
func describe(edit parse.Edit) string {
	if edit.Op == parse.OpRename {
		return "Renamed " + edit.OldPath + " to " + edit.Path
	}
	verbs := map[parse.EditOp]string{parse.OpCreate: "Created ", parse.OpDelete: "Deleted "}
	return cmp.Or(verbs[edit.Op], "Edited ") + edit.Path
}
