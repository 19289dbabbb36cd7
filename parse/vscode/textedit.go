package vscode

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"
)

// position is a place in a file. Both numbers count from 1, the column in UTF-16 units.
type position struct{ line, column int }

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.line, other.line), cmp.Compare(p.column, other.column))
}

// textEdit replaces a range of a file.
type textEdit struct {
	start, end position
	text       string
}

func textEditOf(value *node) textEdit {
	number := func(key string) int { return max(1, value.get("range", key).intOr(1)) }
	edit := textEdit{
		start: position{number("startLineNumber"), number("startColumn")},
		end:   position{number("endLineNumber"), number("endColumn")},
		text:  unixLines(value.get("text").str()),
	}
	if edit.start.compare(edit.end) > 0 {
		edit.start, edit.end = edit.end, edit.start
	}
	return edit
}

// replacedLines counts the lines from which the edit takes text. It is 0 for a
// range that stands for "to the end, wherever that is".
func (e textEdit) replacedLines() int {
	const beyondAnyFile = 1 << 24
	switch {
	case e.start == e.end || e.end.line > beyondAnyFile:
		return 0
	case e.end.column == 1:
		return e.end.line - e.start.line
	}
	return e.end.line - e.start.line + 1
}

// document is a file's text as lines, so that the thousands of small edits in
// which a file is streamed do not each copy all of it.
type document []string

func documentOf(text string) document { return strings.Split(unixLines(text), "\n") }

func (d document) String() string { return strings.Join(d, "\n") }

// find returns the line index and byte offset of a position, moved into the
// document as the editor would move it.
func (d document) find(p position) position {
	if p.line > len(d) {
		return position{len(d) - 1, len(d[len(d)-1])}
	}
	line, column := d[p.line-1], 1
	for offset, letter := range line {
		if column >= p.column {
			return position{p.line - 1, offset}
		}
		column += utf16.RuneLen(letter)
	}
	return position{p.line - 1, len(line)}
}

// apply makes a batch of edits, whose ranges all refer to the text before it.
func (d document) apply(batch *node) document {
	var edits []textEdit
	for value := range batch.items() {
		edit := textEditOf(value)
		edit.start, edit.end = d.find(edit.start), d.find(edit.end)
		edits = append(edits, edit)
	}
	slices.SortStableFunc(edits, func(a, b textEdit) int { return cmp.Or(a.start.compare(b.start), a.end.compare(b.end)) })
	for i, edit := range slices.Backward(edits) {
		if i+1 < len(edits) && edit.end.compare(edits[i+1].start) > 0 {
			edit.end = edits[i+1].start // overlapping, which only a damaged file can be
		}
		text := d[edit.start.line][:edit.start.column] + edit.text + d[edit.end.line][edit.end.column:]
		d = slices.Replace(d, edit.start.line, edit.end.line+1, strings.Split(text, "\n")...)
	}
	return d
}
