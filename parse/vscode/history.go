package vscode

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// history is what one request did to one file.
type history struct {
	path     string
	baseline *node   // the file's text before the request
	steps    []*node // the operations
	applied  int     // how many of them, from the first, have not been undone
	notebook bool    // the steps are about cells, not about the file's text
	// rejected says that the person pressed Undo on the file.
	rejected bool
	// For the last request to change a file: its entry, and the hashes of its
	// text before the whole chat and after.
	entry               *node
	firstHash, lastHash string

	text document // as far as the steps have been replayed; nil if unknown
	next int      // the step to replay next
}

// baselineOwner reads the key of a baseline, "<uri>::<request id>".
func baselineOwner(pair *node) (file, requestID string) {
	key := pair.at(0).str()
	if end := strings.LastIndex(key, "::"); end >= 0 {
		return strings.Clone(parseURI(key[:end]).file()), key[end+len("::"):]
	}
	return "", ""
}

func isTextStep(step *node) bool { return step.get("type").str() == "textEdit" }

func (h *history) addStep(step *node, applied bool) {
	if isTextStep(step) && len(step.get("edits").expand()) == 0 {
		return
	}
	h.notebook = h.notebook || step.get("type").str() == "notebookEdit" || step.get("cellIndex").exists()
	if h.steps = append(h.steps, step); applied {
		h.applied = len(h.steps)
	}
}

// assignSteps divides the steps among the changes that the chat shows for this file.
// Each batch of an edit group is one step. If the two do not add up, there is no
// telling which step is whose, and the changes keep the diffs they have.
func (h *history) assignSteps(changes []*change) {
	unclaimed := 0
	for _, step := range h.steps {
		if isTextStep(step) {
			unclaimed++
		}
	}
	for _, ch := range changes {
		unclaimed -= ch.batches
	}
	if h.baseline.isString() {
		h.text = documentOf(h.baseline.str())
	}
	for i, ch := range changes {
		undone := h.rejected || len(h.steps) > 0 && h.applied == 0
		if len(changes) == 1 || unclaimed == 0 {
			batches, first := ch.batches, h.next
			if i == len(changes)-1 {
				batches = len(h.steps) + 1 // all that is left
			}
			if edit := h.replay(batches); h.next > first {
				ch.takeDiff(edit)
				undone = undone || first >= h.applied
				if ch.Status == parse.EditWaiting {
					ch.Status = ""
				}
			}
		}
		if undone {
			ch.Status = parse.EditUndone
		}
	}
}

// replay takes the next steps, up to so many batches of text edits, and returns
// what they did. The diff is empty if the file's text is not known.
func (h *history) replay(batches int) parse.Edit {
	var op parse.EditOp
	before, oldPath := h.text.String(), ""
	for h.next < len(h.steps) {
		step := h.steps[h.next]
		if isTextStep(step) && batches == 0 {
			break
		}
		h.next++
		switch step.get("type").str() {
		case "create":
			op, before, h.text = parse.OpCreate, "", documentOf(step.get("initialContent").str())
		case "delete":
			op, before, h.text = parse.OpDelete, cmp.Or(before, unixLines(step.get("finalContent").str())), documentOf("")
		case "rename":
			op, oldPath = parse.OpRename, fileOf(step.get("oldUri"))
		case "textEdit":
			if batches--; h.text != nil {
				h.text = h.text.apply(step.get("edits"))
			}
		}
		if batches == 0 {
			break
		}
	}
	edit := parse.Edit{Path: h.path}
	if h.text != nil && !h.notebook {
		edit = parse.EditFromContents(h.path, before, h.text.String())
	}
	edit.Op, edit.OldPath = op, oldPath
	return edit
}

// takeDiff takes over an edit that was worked out from the file's text. That text
// is stale if anything else wrote to the file during the request, so the diff
// must agree with the arguments, where there are any.
func (ch *change) takeDiff(edit parse.Edit) {
	if ch.Op == parse.OpRename && edit.Op == parse.OpCreate {
		return // the editor's way of moving a file, which would count every line as new
	}
	ch.Op, ch.OldPath = cmp.Or(ch.Op, edit.Op), cmp.Or(ch.OldPath, edit.OldPath)
	agrees := func(sign byte) bool {
		return !ch.fromArgs || strings.Contains(markedLines(edit.Diff, sign), firstLine(markedLines(ch.Diff, sign)))
	}
	if edit.Diff != "" && agrees('-') && agrees('+') {
		ch.Diff, ch.Added, ch.Removed = edit.Diff, edit.Added, edit.Removed
	}
}

// markedLines returns the added or the removed lines of a diff, without their marks.
func markedLines(diff string, sign byte) string {
	var marked strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] == sign {
			marked.WriteString(line[1:])
		}
	}
	return marked.String()
}

// firstLine returns the first line that is not blank, trimmed.
func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}
