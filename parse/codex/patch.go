package codex

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/patch"
)

func isPatchTool(name string) bool { return name == "apply_patch" || name == "applypatch" }

// editsInChanges reads a patch as the client applied it, with line numbers and
// the content of deleted files.
func editsInChanges(changes lazyjson.Object, dir string) []parse.Edit {
	var edits []parse.Edit
	for _, file := range changes {
		path, change := parse.ResolvePath(dir, file.Key), file.Object()
		switch change.Text("type") {
		case "add":
			edits = append(edits, parse.NewFile(path, change.Text("content")))
		case "delete":
			edit := parse.EditFromContents(path, change.Text("content"), "")
			edit.Op = parse.OpDelete
			edits = append(edits, edit)
		case "update":
			edit := parse.EditFromDiff(path, change.Text("unified_diff"))
			if to := change.Text("move_path"); to != "" {
				edit = patch.Moved(edit, parse.ResolvePath(dir, to))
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
	if !strings.Contains(script, patch.Begin) {
		return nil, false
	}
	var around strings.Builder
	for {
		before, rest, found := strings.Cut(script, patch.Begin)
		around.WriteString(before)
		if !found {
			break
		}
		var text string
		text, script, _ = strings.Cut(rest, "\n"+patch.End)
		for _, cd := range changesDir.FindAllStringSubmatch(before, maxDirChanges) {
			dir = parse.ResolvePath(dir, cmp.Or(cd[1:]...))
		}
		before = strings.TrimSpace(before)
		if runsPatchTool.MatchString(before[strings.LastIndexByte(before, '\n')+1:]) {
			if strings.HasSuffix(before, "'") && !strings.Contains(before, "<<") {
				text = strings.NewReplacer(`'\''`, "'", `'"'"'`, "'").Replace(text)
			}
			edits = append(edits, patch.Edits(text, dir)...)
		}
	}
	return edits, len(edits) > 0 && patchWrapping.MatchString(around.String())
}

// maxDirChanges bounds the work on a script that is nothing but cd.
const maxDirChanges = 16
