package vscode

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
)

// change is one edit of one file. Up to three sources tell of it, each with a
// different share: the call's arguments have the old and new fragment, the edit
// part says that it really happened, and the timeline has the whole file.
type change struct {
	parse.Edit
	item     *parse.Item // that will show it
	call     *call       // nil if no call accounts for it
	fromArgs bool        // the diff is that of the arguments
	reported bool        // by an edit part
	batches  int         // of text edits in those parts
	hunks    []string    // of those parts
}

// changes pairs the edit calls of a request with the edit parts that follow them.
type changes struct {
	all        []*change
	lastCall   *call
	lastByFile map[string]*change
	expected   map[string][]*change // not yet reported, by the file's base name
	undone     bool                 // the parts being read were undone
}

func (cs *changes) add(ch *change) *change {
	if cs.lastByFile == nil {
		cs.lastByFile, cs.expected = map[string]*change{}, map[string][]*change{}
	}
	if cs.undone && ch.Status == "" {
		ch.Status = parse.EditUndone
	}
	cs.all, cs.lastByFile[fileKey(ch.Path)] = append(cs.all, ch), ch
	if ch.OldPath != "" {
		cs.lastByFile[fileKey(ch.OldPath)] = ch
	}
	return ch
}

// movedAway reports whether a change has already renamed this file, which the
// editor then reports as deleted.
func (cs *changes) movedAway(path string) bool {
	last := cs.lastByFile[fileKey(path)]
	return last != nil && last.OldPath != "" && fileKey(last.OldPath) == fileKey(path)
}

// addCall notes the changes that an edit call sets out to make.
func (cs *changes) addCall(c *call, args *node) {
	if c.parent != nil && c.parent.edits() {
		return // its wrapper has them
	}
	cs.lastCall = c
	var edits []parse.Edit
	if read := editTools[roundName(c.tool)]; read != nil {
		edits = read(args)
	}
	fromArgs := len(edits) > 0
	if !fromArgs {
		for _, path := range c.item.Paths {
			edits = append(edits, parse.Edit{Path: path})
		}
	}
	for _, edit := range edits {
		switch {
		case c.item.Failed:
			edit.Status = parse.EditFailed
		case c.approval != allowed && c.approval != resultWaiting:
			edit.Status = parse.EditWaiting
		}
		expected := edit.Status == ""
		if ch := cs.add(&change{Edit: edit, item: c.item, call: c, fromArgs: fromArgs}); expected {
			cs.expected[baseKey(edit.Path)] = append(cs.expected[baseKey(edit.Path)], ch)
		}
	}
}

func baseKey(path string) string { return strings.ToLower(parse.BaseName(path)) }

// claim returns the change that an edit part for this file belongs to, or nil.
func (cs *changes) claim(path string) *change {
	// A model may spell a path in its own way, so the name alone is enough if no whole path matches.
	const lookAhead = 100
	if queue := cs.expected[baseKey(path)]; len(queue) > 0 {
		exact := slices.IndexFunc(queue[:min(len(queue), lookAhead)], func(ch *change) bool { return fileKey(ch.Path) == fileKey(path) })
		if i := max(0, exact); exact >= 0 || queue[0].call == cs.lastCall && !cs.continues(path) {
			ch := queue[i]
			copy(queue[1:], queue[:i])
			ch.Path, cs.expected[baseKey(path)], cs.lastByFile[fileKey(path)] = path, queue[1:], ch
			return ch
		}
	}
	if cs.continues(path) {
		return cs.lastByFile[fileKey(path)]
	}
	return nil
}

// continues reports whether the last call is still at work on this file.
func (cs *changes) continues(path string) bool {
	last := cs.lastByFile[fileKey(path)]
	return last != nil && last.call == cs.lastCall && (last.fromArgs || cs.undone == (last.Status == parse.EditUndone))
}

// reportEdit takes in what an edit part says about one file.
func (r *request) reportEdit(part *node, edit parse.Edit, batches int) {
	cs := &r.changes
	if edit.Path == "" {
		r.b.AddUnknown(part, "edit of no file", part.json())
		return
	}
	if edit.Op == parse.OpDelete && cs.movedAway(edit.Path) {
		return
	}
	ch := cs.claim(edit.Path)
	if ch == nil {
		ch = &change{Edit: parse.Edit{Path: edit.Path}}
		if c := cs.lastCall; c != nil && c.round == nil && !c.item.Failed {
			ch.item, ch.call = c.item, c // with no arguments, nothing says that it is not this call's
		} else {
			ch.item, cs.lastCall = r.b.AddNotice(part, "edit", "").Item(), nil
		}
		cs.add(ch)
	}
	if cs.undone && ch.Status == "" && !ch.reported {
		ch.Status = parse.EditUndone // the stop of an undo lies between a call and its edit
	}
	ch.reported, ch.batches = true, ch.batches+batches
	if !ch.fromArgs {
		ch.Op, ch.OldPath = cmp.Or(edit.Op, ch.Op), cmp.Or(edit.OldPath, ch.OldPath)
		ch.hunks, ch.Added, ch.Removed = append(ch.hunks, edit.Diff), ch.Added+edit.Added, ch.Removed+edit.Removed
	}
}

// settleChanges puts each change on its item, in the best form that any source gives.
func (r *request) settleChanges() {
	reportedCalls := map[*call]bool{}
	for _, ch := range r.changes.all {
		reportedCalls[ch.call] = reportedCalls[ch.call] || ch.reported
	}
	for _, ch := range r.changes.all {
		if !ch.fromArgs {
			ch.Diff = strings.Join(ch.hunks, "")
		}
		if ch.call != nil && roundName(ch.call.tool) == createTool {
			ch.Op = parse.OpCreate
		}
		switch {
		case ch.reported || ch.Status != "":
		case ch.call.output.source == nil && r.state != stateComplete && (r.open || r.state != stateMissing):
			ch.Status = parse.EditWaiting
		case reportedCalls[ch.call] && ch.Op == "":
			ch.Status = parse.EditFailed // the call changed its other files, but not this one
		}
	}
	r.applyTimeline()
	for _, ch := range r.changes.all {
		ch.item.Edits, ch.item.Paths, ch.item.Subject = append(ch.item.Edits, ch.Edit), nil, ""
		if ch.call == nil {
			ch.item.Content = describe(ch.Edit)
		}
	}
}
