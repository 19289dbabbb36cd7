// Package patch reads the "*** Begin Patch" language, in which OpenAI's models
// write edits for any agent that gives them an apply_patch tool.
package patch

import (
	"strings"

	"turnlog/parse"
)

// The lines that open and close a patch.
const (
	Begin = "*** Begin Patch"
	End   = "*** End Patch"
)

// Is reports whether text is a patch, rather than one that merely holds one.
func Is(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), Begin) }

// Edits returns what a patch does to each file, with paths resolved against dir,
// which may be empty. The language has no line numbers, so only the hunk of a
// new file gets any.
func Edits(text, dir string) []parse.Edit {
	edits := UnnumberedEdits(text, dir)
	for i, edit := range edits {
		if edit.Op == parse.OpCreate {
			edits[i] = parse.NewFile(edit.Path, addedText(edit.Diff))
		}
	}
	return edits
}

// UnnumberedEdits is Edits with a bare "@@" above every hunk.
func UnnumberedEdits(text, dir string) []parse.Edit {
	var edits []parse.Edit
	var current section
	begin := func(path string, op parse.EditOp) {
		if current.path != "" {
			edits = append(edits, current.edit())
		}
		current = section{path: path, op: op}
	}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		directive, isDirective := strings.CutPrefix(line, "*** ")
		if !isDirective {
			current.addLine(line)
			continue
		}
		name, path, _ := strings.Cut(directive, ":")
		path = parse.ResolvePath(dir, strings.TrimSpace(path))
		switch {
		case name == "Add File":
			begin(path, parse.OpCreate)
		case name == "Delete File":
			begin(path, parse.OpDelete)
		case name == "Update File":
			begin(path, "")
		case name == "Move to":
			current.moveTo = path
		case strings.HasPrefix(line, End):
			begin("", "")
		}
	}
	begin("", "")
	return edits
}

// section is the part of a patch that concerns one file.
type section struct {
	path, moveTo string
	op           parse.EditOp
	diff         strings.Builder
	inHunk       bool
}

func (s *section) addLine(line string) {
	if strings.HasPrefix(line, "@@") { // may go on to name the enclosing function
		s.inHunk = false
		return
	}
	if !s.inHunk {
		s.diff.WriteString("@@\n")
		s.inHunk = true
	}
	if !parse.HasAnyPrefix(line, "+", "-", " ") {
		s.diff.WriteByte(' ') // models often leave the mark off a line of context
	}
	s.diff.WriteString(line)
	s.diff.WriteByte('\n')
}

func (s *section) edit() parse.Edit {
	edit := parse.EditFromDiff(s.path, s.diff.String())
	edit.Op = s.op
	return Moved(edit, s.moveTo)
}

// Moved returns the edit as one that also renames its file, if to is another path.
func Moved(edit parse.Edit, to string) parse.Edit {
	if to != "" && to != edit.Path {
		edit.Op, edit.OldPath, edit.Path = parse.OpRename, edit.Path, to
	}
	return edit
}

func addedText(diff string) string {
	var text strings.Builder
	for line := range strings.Lines(diff) {
		if added, ok := strings.CutPrefix(line, "+"); ok {
			text.WriteString(added)
		}
	}
	return text.String()
}
