package parse

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"turnlog/parse/lazyjson"
)

// Edit is a change to one file.
type Edit struct {
	Path    string `json:"path"`
	Op      EditOp `json:"op,omitempty"`
	OldPath string `json:"oldPath,omitempty"` // of a renamed file
	// Diff holds unified hunks without file headers. Where the transcript has
	// no line numbers, a hunk's header is a bare "@@".
	Diff    string     `json:"diff,omitempty"`
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	Status  EditStatus `json:"status,omitempty"`
}

// EditOp says what happened to the file as a whole. It is empty for a change
// of the content alone.
type EditOp string

const (
	OpCreate EditOp = "create"
	OpDelete EditOp = "delete"
	OpRename EditOp = "rename"
)

// EditStatus says why an edit is not in effect. It is empty for an applied one.
type EditStatus string

const (
	EditFailed  EditStatus = "failed" // or refused
	EditUndone  EditStatus = "undone"
	EditWaiting EditStatus = "waiting" // the call has no result
)

// EditFromDiff returns the edit that a unified diff of one file describes.
func EditFromDiff(path, diff string) Edit {
	if start := strings.Index(diff, "\n@@"); start >= 0 && hasFileHeader(diff) {
		diff = diff[start+1:]
	}
	diff = strings.ReplaceAll(diff, "\n\\ No newline at end of file", "")
	edit := Edit{Path: strings.Clone(path), Diff: strings.Clone(diff)}
	for line := range strings.Lines(diff) {
		switch line[0] {
		case '+':
			edit.Added++
		case '-':
			edit.Removed++
		}
	}
	return edit
}

func hasFileHeader(diff string) bool {
	return strings.HasPrefix(diff, "--- ") || strings.HasPrefix(diff, "diff ") || strings.HasPrefix(diff, "Index: ")
}

// EditFromContents returns the edit between two versions of a whole file.
func EditFromContents(path, before, after string) Edit {
	return EditFromDiff(path, udiff.Unified("a", "b", withFinalNewline(before), withFinalNewline(after)))
}

// EditFromFragments returns the edit that replaces a piece of a file, at an
// unknown place.
func EditFromFragments(path, before, after string) Edit {
	edit := EditFromContents(path, before, after)
	var diff strings.Builder
	for line := range strings.Lines(edit.Diff) {
		if strings.HasPrefix(line, "@@") {
			line = "@@\n"
		}
		diff.WriteString(line)
	}
	edit.Diff = diff.String()
	return edit
}

// EditFromReplacements is EditFromFragments for the arguments of a call, which hold
// the two pieces under these keys, or a list of such objects under "edits".
// Replacing nothing is how such tools create a file.
func EditFromReplacements(path string, arguments lazyjson.Object, oldKey, newKey string) Edit {
	steps := arguments.Get("edits").Objects()
	if steps == nil {
		steps = []lazyjson.Object{arguments}
	}
	creates := steps[0].Get(oldKey) == `""`
	var diff strings.Builder
	for i, step := range steps {
		if i == 0 && creates {
			diff.WriteString(NewFile(path, step.Text(newKey)).Diff)
		} else {
			diff.WriteString(EditFromFragments(path, step.Text(oldKey), step.Text(newKey)).Diff)
		}
	}
	edit := EditFromDiff(path, diff.String())
	if creates {
		edit.Op = OpCreate
	}
	return edit
}

// MarkEdits gives all the edits one status.
func MarkEdits(edits []Edit, status EditStatus) {
	for i := range edits {
		edits[i].Status = status
	}
}

// NewFile returns the edit that creates a file.
func NewFile(path, content string) Edit {
	edit := EditFromContents(path, "", content)
	edit.Op = OpCreate
	return edit
}

// Overwrite returns the edit that writes a whole file, where the transcript does not say what that held before.
func Overwrite(path, content string) Edit { return EditFromFragments(path, "", content) }

// HunkHeader returns the first line of a hunk, from the number of each side's first line and
// its count of lines. A side with no lines is numbered by the line before it, as diff does.
func HunkHeader[N int | int64](oldStart, oldLines, newStart, newLines N) string {
	side := func(start, lines N) string {
		if lines == 0 {
			start = max(0, start-1)
		}
		return fmt.Sprint(start, ",", lines)
	}
	return "@@ -" + side(oldStart, oldLines) + " +" + side(newStart, newLines) + " @@\n"
}

// withFinalNewline keeps "No newline at end of file" out of a diff.
func withFinalNewline(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
