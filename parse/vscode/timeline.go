package vscode

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
)

// timeline is VS Code's record of a chat's edits, kept beside the chat for undo.
// It adds what the chat lacks: the text before an edit, and whether it was undone.
type timeline struct {
	src       *parse.Source
	dir       string
	histories map[string][]*history // by request id
	edited    map[string]bool       // the files that the requests read so far changed
}

// entryUndone is the state of a file whose edits the person rejected.
const entryUndone = 2

// loadTimeline reads the timeline in a workspace's storage folder, if there is one.
func loadTimeline(src *parse.Source, b *parse.Builder, storage string) *timeline {
	t := &timeline{src: src, histories: map[string][]*history{}, edited: map[string]bool{}}
	if storage == "" {
		return t
	}
	t.dir = filepath.Join(storage, "chatEditingSessions", parse.Stem(src.Path))
	state := sidecarNode(b, filepath.Join(t.dir, "state.json"))

	known, byFile := map[[2]string]*history{}, map[string][]*history{}
	historyOf := func(path, id string) *history {
		key := [2]string{id, fileKey(path)}
		if known[key] == nil {
			known[key] = &history{path: path}
			t.histories[strings.Clone(id)], byFile[key[1]] = append(t.histories[id], known[key]), append(byFile[key[1]], known[key])
		}
		return known[key]
	}
	for pair := range state.get("timeline", "fileBaselines").items() {
		historyOf(baselineOwner(pair)).baseline = pair.at(1).get("content")
	}
	now := state.get("timeline", "currentEpoch").intOr(math.MaxInt)
	for step := range state.get("timeline", "operations").items() {
		h := historyOf(fileOf(firstOf(step.get("newUri"), step.get("uri"))), step.get("requestId").str())
		h.addStep(step, step.get("epoch").intOr(0) < now)
	}

	firstHashes := map[string]string{}
	for pair := range state.get("initialFileContents").items() {
		firstHashes[fileKey(fileOf(pair.at(0)))] = pair.at(1).str()
	}
	for entry := range state.get("recentSnapshot", "entries").items() {
		h := historyOf(fileOf(entry.get("resource")), entry.get("telemetryInfo", "requestId").str())
		original := entry.get("originalHash").str()
		h.entry, h.firstHash, h.lastHash = entry, cmp.Or(firstHashes[fileKey(h.path)], original), entry.get("currentHash").str()
		if entry.get("state").intOr(0) == entryUndone {
			h.rejected = true
			t.rejectBackTo(original, byFile[fileKey(h.path)])
		}
	}
	return t
}

// rejectBackTo marks all that Undo took back: it restores the text last kept,
// which may be from several requests ago.
func (t *timeline) rejectBackTo(hash string, histories []*history) {
	if len(histories) < 2 {
		return
	}
	restored, found := t.contents(hash)
	for i, h := range slices.Backward(histories) {
		if found && h.baseline.isString() && unixLines(h.baseline.str()) == restored {
			for _, undone := range histories[i:] {
				undone.rejected = true
			}
			return
		}
	}
}

// contents returns a saved version of a file. The hash comes from a file that
// anyone may have written, so it must be nothing but a hash.
func (t *timeline) contents(hash string) (text string, found bool) {
	if !isHex(hash, 7) {
		return "", false
	}
	text, err := t.src.Sidecar(filepath.Join(t.dir, "contents", hash)).Text()
	return unixLines(text), err == nil
}

// applyTimeline improves the request's changes, and adds those that only the timeline knows.
func (r *request) applyTimeline() {
	made := map[string][]*change{}
	for _, ch := range r.changes.all {
		// An edit that the timeline has is made, even if its call has no result yet.
		if ch.Status != parse.EditFailed && (ch.call == nil || ch.call.approval == allowed || ch.call.approval == resultWaiting) {
			made[fileKey(ch.Path)] = append(made[fileKey(ch.Path)], ch)
		}
	}
	id := r.value.get("requestId").str()
	for _, h := range r.timeline.histories[id] {
		key := fileKey(h.path)
		changes := slices.DeleteFunc(made[key], func(ch *change) bool { return ch.Status == parse.EditWaiting && len(h.steps) == 0 })
		whole, known := parse.Edit{}, false
		if len(h.steps) == 0 && !r.timeline.edited[key] && (len(changes) == 0 || len(changes) == 1 && !changes[0].fromArgs) {
			whole, known = r.timeline.wholeEdit(h)
		}
		if len(changes) == 0 && h.path != "" && (known || len(h.steps) > 0) && !r.changes.movedAway(h.path) {
			source := h.entry
			if !known {
				source = h.steps[0]
			}
			changes = []*change{r.changes.add(&change{Edit: parse.Edit{Path: h.path}, item: r.b.AddNotice(source, "edit", "").Item()})}
		}
		if known && len(changes) == 1 {
			changes[0].takeDiff(whole)
		}
		new(*h).assignSteps(changes) // on a copy, as the last requests are read again and again
		parse.Set(r.b, r.timeline.edited, strings.Clone(key), true)
	}
	if r.timeline.histories[id] != nil {
		parse.Set(r.b, r.timeline.histories, strings.Clone(id), nil)
	}
	for key := range made {
		parse.Set(r.b, r.timeline.edited, strings.Clone(key), true)
	}
}

// wholeEdit returns all that the chat did to a file. That is one edit only if
// the chat changed the file once.
func (t *timeline) wholeEdit(h *history) (edit parse.Edit, known bool) {
	before, hasBefore := t.contents(h.firstHash)
	after, hasAfter := t.contents(h.lastHash)
	if !hasBefore || !hasAfter || before == after {
		return parse.Edit{}, false
	}
	return parse.EditFromContents(h.path, before, after), true
}
