package codex

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
)

const (
	patchBegin = "*** Begin Patch"
	patchEnd   = "*** End Patch"
)

func isPatchTool(name string) bool { return name == "apply_patch" || name == "applypatch" }

func isPatch(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), patchBegin) }

// editsInPatch reads Codex's own patch language, which has no line numbers.
func editsInPatch(patch, dir string) []parse.Edit {
	var (
		edits        []parse.Edit
		verb         string
		path, moveTo string
		body         strings.Builder
	)
	flush := func() {
		if path != "" {
			edits = append(edits, patchEdit(verb, path, moveTo, body.String()))
		}
		path, moveTo = "", ""
		body.Reset()
	}
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		directive, isDirective := strings.CutPrefix(line, "*** ")
		name, argument, _ := strings.Cut(directive, ":")
		switch {
		case !isDirective && verb == "Add File":
			if added, ok := strings.CutPrefix(line, "+"); ok {
				body.WriteString(added + "\n")
			}
		case strings.HasPrefix(line, "@@"): // may go on to name the enclosing function
			if !strings.HasSuffix(body.String(), "\n@@\n") && body.String() != "@@\n" {
				body.WriteString("@@\n")
			}
		case !isDirective:
			if body.Len() == 0 {
				body.WriteString("@@\n")
			}
			body.WriteString(cmp.Or(line, " ") + "\n")
		case name == "Add File" || name == "Update File" || name == "Delete File":
			flush()
			verb, path = name, resolve(dir, strings.TrimSpace(argument))
		case name == "Move to":
			moveTo = resolve(dir, strings.TrimSpace(argument))
		case strings.HasPrefix(line, patchEnd):
			flush()
		}
	}
	flush()
	return edits
}

func patchEdit(verb, path, moveTo, body string) parse.Edit {
	switch verb {
	case "Add File":
		return parse.NewFile(path, body)
	case "Delete File":
		return parse.Edit{Path: path, Op: parse.OpDelete}
	}
	return moved(parse.EditFromDiff(path, body), moveTo)
}

func moved(edit parse.Edit, to string) parse.Edit {
	if to != "" && to != edit.Path {
		edit.Op, edit.OldPath, edit.Path = parse.OpRename, edit.Path, to
	}
	return edit
}

// editsInChanges reads a patch as the client applied it, with line numbers and
// the content of deleted files.
func editsInChanges(changes object, dir string) []parse.Edit {
	var edits []parse.Edit
	for _, file := range changes {
		path, change := resolve(dir, file.key), file.object()
		switch change.text("type") {
		case "add":
			edits = append(edits, parse.NewFile(path, change.text("content")))
		case "delete":
			edit := parse.EditFromContents(path, change.text("content"), "")
			edit.Op = parse.OpDelete
			edits = append(edits, edit)
		case "update":
			edit := parse.EditFromDiff(path, change.text("unified_diff"))
			if to := change.text("move_path"); to != "" {
				edit = moved(edit, resolve(dir, to))
			}
			edits = append(edits, edit)
		}
	}
	// The client writes them in no fixed order.
	slices.SortStableFunc(edits, func(a, b parse.Edit) int { return cmp.Compare(a.Path, b.Path) })
	return edits
}

var (
	runsPatchTool = regexp.MustCompile(`(?:^|[;&|(])\s*apply_?patch(?:\s|$)`)
	changesDir    = regexp.MustCompile(`(?:^|[;&(\n])\s*cd\s+(?:"([^"]+)"|'([^']+)'|([^\s;&|]+))`)
	// patchWrapping is what surrounds a patch in a script that does nothing else.
	patchWrapping = regexp.MustCompile(`^\s*(?:cd\s+(?:"[^"]+"|'[^']+'|\S+)\s*&&\s*)?apply_?patch\s*(?:<<-?\s*['"]?\w+['"]?\s*\w*|"\s*"|'\s*')\s*$`)
)

// editsInShell finds the patches that a script feeds to apply_patch, in a
// here-document or as an argument, and reports whether it does nothing else.
func editsInShell(script, dir string) (edits []parse.Edit, onlyPatches bool) {
	if !strings.Contains(script, patchBegin) {
		return nil, false
	}
	var around strings.Builder
	for {
		before, rest, found := strings.Cut(script, patchBegin)
		around.WriteString(before)
		if !found {
			break
		}
		var patch string
		patch, script, _ = strings.Cut(rest, "\n"+patchEnd)
		for _, cd := range changesDir.FindAllStringSubmatch(before, maxDirChanges) {
			dir = resolve(dir, cmp.Or(cd[1:]...))
		}
		before = strings.TrimSpace(before)
		if runsPatchTool.MatchString(before[strings.LastIndexByte(before, '\n')+1:]) {
			if strings.HasSuffix(before, "'") && !strings.Contains(before, "<<") {
				patch = strings.NewReplacer(`'\''`, "'", `'"'"'`, "'").Replace(patch)
			}
			edits = append(edits, editsInPatch(patch, dir)...)
		}
	}
	return edits, len(edits) > 0 && patchWrapping.MatchString(around.String())
}

// maxDirChanges bounds the work on a script that is nothing but cd.
const maxDirChanges = 16
