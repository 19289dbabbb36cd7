package pi

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/patch"
)

// fileHeading names a file in Oh My Pi's own patch language, with a checksum: "[main.go#0BE6]".
var fileHeading = regexp.MustCompile(`(?m)^\[(.+)#[0-9A-Fa-f]+\]$`)

// requestedEdits returns what the arguments of an edit ask for. Of Oh My Pi's own patch language it takes only the paths.
func requestedEdits(args lazyjson.Object, cwd, path string) (edits []parse.Edit) {
	if input := args.Text("input"); patch.Is(input) && strings.Contains(input, " File: ") {
		return patch.Edits(input, cwd)
	} else if !isFile(path) {
		for _, heading := range fileHeading.FindAllStringSubmatch(input, -1) {
			edits = append(edits, parse.Edit{Path: parse.ResolvePath(cwd, heading[1])})
		}
		return edits
	}
	path = parse.ResolvePath(cwd, path)
	first := cmp.Or(args.Get("edits").Array()...).Object()
	for _, keys := range [][2]string{{"oldText", "newText"}, {"old_text", "new_text"}, {"old_string", "new_string"}} {
		if args.Has(keys[0]) || first.Has(keys[0]) {
			return []parse.Edit{parse.EditFromReplacements(path, args, keys[0], keys[1])}
		}
	}
	return []parse.Edit{{Path: path}}
}

// appliedEdits returns the edits that the details of a result describe, or nil. They have line numbers.
func appliedEdits(call *parse.Item, details lazyjson.Object, cwd string) (edits []parse.Edit) {
	if call.Name != "edit" && call.Name != "apply_patch" {
		return nil
	}
	files := details.Get("perFileResults").Objects()
	if files == nil {
		files = []lazyjson.Object{details}
	}
	for _, file := range files {
		path := cmp.Or(file.Text("sourcePath"), file.Text("path"))
		if path == "" && len(call.Edits) == 1 {
			path = call.Edits[0].Path
		}
		edit := fileEdit(parse.ResolvePath(cwd, path), file)
		if !isFile(path) || edit == (parse.Edit{Path: edit.Path}) && !file.Has("move") {
			continue
		}
		if file.IsTrue("isError") {
			edit.Status = parse.EditFailed
		}
		edits = append(edits, patch.Moved(edit, cmp.Or(parse.PathList(cwd, file.Text("move"))...)))
	}
	return edits
}

func fileEdit(path string, file lazyjson.Object) (edit parse.Edit) {
	switch {
	case file.Get("patch").IsString():
		edit = parse.EditFromDiff(path, file.Text("patch"))
	case file.Get("oldText").IsString() || file.Get("newText").IsString():
		edit = parse.EditFromContents(path, file.Text("oldText"), file.Text("newText"))
	default:
		edit = parse.EditFromDiff(path, unified(file.Text("diff")))
	}
	if op := parse.EditOp(file.Clone("op")); op == parse.OpCreate || op == parse.OpDelete {
		edit.Op = op
	}
	return edit
}

// numberedLine is a line of the diff that the clients draw: a sign, a number, a space or a bar, and the text.
var numberedLine = regexp.MustCompile(`^([ +-]) *(\d{1,9})(?:[ |](.*))?$`)

// unified turns such a diff into hunks. An added line has its number in the new file,
// and any other that in the old. A jump in those numbers starts a hunk.
func unified(numbered string) string {
	var diff, hunk strings.Builder
	var oldStart, newStart, oldLine, newLine int
	endHunk := func() {
		if oldLine-oldStart != newLine-newStart || strings.Contains("\n"+hunk.String(), "\n-") {
			diff.WriteString(parse.HunkHeader(oldStart, oldLine-oldStart, newStart, newLine-newStart) + hunk.String())
		}
		hunk.Reset()
	}
	for line := range strings.Lines(numbered) {
		match := numberedLine.FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		if match == nil {
			continue
		}
		sign, expected := match[1], oldLine
		if sign == "+" {
			expected = newLine
		}
		if number, _ := strconv.Atoi(match[2]); number != expected {
			endHunk()
			oldLine, newLine = oldLine+number-expected, newLine+number-expected
			oldStart, newStart = oldLine, newLine
		}
		if hunk.WriteString(sign + match[3] + "\n"); sign != "+" {
			oldLine++
		}
		if sign != "-" {
			newLine++
		}
	}
	endHunk()
	return diff.String()
}
