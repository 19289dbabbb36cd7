package aider

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/patch"
)

// change is a part of a reply that asks for an edit. Only a notice tells whether it was made.
type change struct {
	parse.Edit        // with the path as the reply spells it
	source     string // the text to replace and its replacement, if it has that form
	wholeFile  bool   // a code block under a name, which is an edit only if there are no others
}

// The marks of a replacement. Early releases had other words for SEARCH and REPLACE.
var (
	searchMark  = regexp.MustCompile(`^<{5,9} (?:SEARCH|HEAD|ORIGINAL)>?\s*$`)
	divideMark  = regexp.MustCompile(`^={5,9}\s*$`)
	replaceMark = regexp.MustCompile(`^>{5,9} (?:REPLACE|updated|UPDATED)\s*$`)
)

// readChanges reads any of Aider's edit formats, since a launch can switch between them.
func readChanges(reply string) (changes []change) {
	if start := strings.Index(reply, patch.Begin); start >= 0 {
		for _, edit := range patch.UnnumberedEdits(reply[start:], "") {
			changes = append(changes, change{Edit: edit})
		}
	}
	lines := slices.Collect(strings.Lines(reply))
	if changes = append(changes, readReplacements(lines)...); changes == nil {
		changes = readCodeBlocks(lines)
	}
	return changes
}

func readReplacements(lines []string) (changes []change) {
	path, start, divide := "", -1, -1
	for i, line := range lines {
		switch {
		case line[0] == '<' && searchMark.MatchString(line):
			path, start, divide = cmp.Or(pathAbove(lines, i), path), i, -1
		case start < 0:
		case divide < 0 && line[0] == '=' && divideMark.MatchString(line):
			divide = i
		case divide >= 0 && line[0] == '>' && replaceMark.MatchString(line):
			edit := parse.EditFromFragments(path, strings.Join(lines[start+1:divide], ""), strings.Join(lines[divide+1:i], ""))
			changes, start = append(changes, change{Edit: edit, source: strings.Join(lines[start+1:i], "")}), -1
		}
	}
	return changes
}

// fenceOf returns what would close the code block that a line opens. Aider has the
// model use tags if the files hold backticks.
func fenceOf(line string) string {
	line = strings.TrimSpace(line)
	if ticks := len(line) - len(strings.TrimLeft(line, "`")); ticks >= 3 {
		return line[:ticks]
	}
	if slices.Contains([]string{"<source>", "<code>", "<pre>", "<codeblock>", "<sourcecode>"}, line) {
		return "</" + line[1:]
	}
	return ""
}

// pathAbove returns the name above a line, or above the fence before it. It is empty if there is prose instead.
func pathAbove(lines []string, i int) string {
	if i > 0 && fenceOf(lines[i-1]) != "" {
		i--
	}
	if i == 0 || fenceOf(lines[i-1]) != "" || replaceMark.MatchString(lines[i-1]) {
		return ""
	}
	path := strings.Trim(strings.TrimSpace(lines[i-1]), "#*`: ")
	if strings.Contains(path, " ") && (strings.HasSuffix(path, ".") || !strings.ContainsAny(path, "./")) {
		return ""
	}
	return path
}

// readCodeBlocks reads whole files and unified diffs.
func readCodeBlocks(lines []string) (changes []change) {
	for i := 0; i < len(lines); i++ {
		fence := fenceOf(lines[i])
		if fence == "" {
			continue
		}
		code := lines[i+1:]
		if end := slices.IndexFunc(code, func(line string) bool { return strings.TrimRight(line, " \n") == fence }); end >= 0 {
			code = code[:end]
		}
		if len(code) > 1 && strings.HasPrefix(code[0], "--- ") {
			changes = append(changes, readDiff(code)...)
		} else if path := pathAbove(lines, i); path != "" {
			changes = append(changes, change{Edit: parse.Overwrite(path, strings.Join(code, "")), wholeFile: true})
		}
		i += 1 + len(code)
	}
	return changes
}

// readDiff drops the hunks' line numbers, which Aider ignores and models get wrong.
func readDiff(lines []string) (changes []change) {
	isHeader := func(i int) bool {
		return i+1 < len(lines) && strings.HasPrefix(lines[i], "--- ") && strings.HasPrefix(lines[i+1], "+++ ")
	}
	for i := 0; isHeader(i); {
		path := strings.TrimSpace(lines[i+1][len("+++ "):])
		if parse.HasAnyPrefix(lines[i], "--- a/", "--- /dev/null") {
			path = strings.TrimPrefix(path, "b/")
		}
		var diff strings.Builder
		for i += 2; i < len(lines) && !isHeader(i); i++ {
			if strings.HasPrefix(lines[i], "@@") {
				diff.WriteString("@@\n")
			} else {
				diff.WriteString(lines[i])
			}
		}
		changes = append(changes, change{Edit: parse.EditFromDiff(path, diff.String())})
	}
	return changes
}

// isSameFile allows for one path having more folders, since outside a repository a notice names a file from where the chat's files are.
func isSameFile(a, b string) bool {
	a, b = "/"+strings.ReplaceAll(a, `\`, "/"), "/"+strings.ReplaceAll(b, `\`, "/")
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

func (r *reader) addAppliedEdit(notice block) {
	path := strings.TrimPrefix(notice.text, appliedPrefix)
	changes := r.changesWhere(func(c change) bool { return c.Path == path })
	if changes == nil {
		changes = r.changesWhere(func(c change) bool { return isSameFile(c.Path, path) })
	}
	if changes == nil {
		changes = []change{{Edit: parse.Edit{Path: path}}}
	} else if last := len(changes) - 1; changes[last].wholeFile {
		changes = changes[last:]
	}
	for i := range changes {
		if len(path) > len(changes[i].Path) {
			changes[i].Path = path
		}
		if r.newFiles[path] {
			changes[i].Op = parse.OpCreate
		}
	}
	delete(r.newFiles, path)
	r.uncommitted = append(r.uncommitted, r.addCall(r.editCall(notice, changes), "edit", ""))
}

// addFailedEdit adds the changes that a report quotes. If it says that the others were
// made, they are a call of their own, since no notice names their files.
func (r *reader) addFailedEdit(report block) {
	failed, quoted := r.changesWhere(func(c change) bool { return !c.wholeFile }), collapseSpace(report.text)
	if strings.Contains(quoted, "applied successfully") {
		isQuoted := func(c change) bool { return strings.Contains(quoted, collapseSpace(c.source)) }
		if made := r.changesWhere(func(c change) bool { return !isQuoted(c) }); made != nil {
			r.uncommitted = append(r.uncommitted, r.addCall(r.editCall(report, made), "edit", ""))
		}
		failed = r.changesWhere(isQuoted)
	}
	call := r.editCall(report, failed)
	call.Failed = true
	r.addCall(call, "edit", report.text)
	r.changes = nil
}

func (r *reader) changesWhere(holds func(change) bool) (changes []change) {
	for _, c := range r.changes {
		if holds(c) {
			changes = append(changes, c)
		}
	}
	return changes
}

// editCall joins changes that follow each other in one file.
func (r *reader) editCall(from block, changes []change) parse.Item {
	var edits []parse.Edit
	var names []string
	for _, c := range changes {
		edit, last := c.Edit, len(edits)-1
		if edit.Path = parse.ResolvePath(r.b.Cwd, c.Path); last >= 0 && edits[last].Path == edit.Path {
			edits[last].Diff += edit.Diff
			edits[last].Added, edits[last].Removed = edits[last].Added+edit.Added, edits[last].Removed+edit.Removed
		} else if c.Path != "" {
			edits, names = append(edits, edit), append(names, c.Path)
		}
	}
	call := from.Item(parse.ToolCall, strings.Join(names, "\n"))
	call.Edits = edits
	return call
}
