// Package compose joins the edits of one file into a single diff. Transcripts seldom
// hold the whole file, so it keeps the regions that the diffs have shown, finds each
// new hunk among them (place.go), and applies it there (region.go).
package compose

import (
	"errors"
	"slices"
	"strings"

	"turnlog/parse"
)

// These say why an edit cannot be joined to those before it.
var (
	ErrUnseen    = errors.New("the transcript does not show all the lines that an edit replaced")
	ErrConflict  = errors.New("something else seems to have changed the file before one of the edits")
	ErrAmbiguous = errors.New("an edit has no line numbers, and fits several places")
)

// Edit is an applied edit of the file.
type Edit struct {
	Op   parse.EditOp
	Diff string
	// Fragment says that the diff may begin and end in the middle of a line.
	Fragment bool
	// Overwrites says that it may have replaced lines that the diff does not show.
	Overwrites bool
}

// File is what some edits have shown of a file, and done to it. The zero value has had none.
type File struct {
	regions []*region // in the file's order, as far as that is known
	edited  bool
	last    string // the latest diff
	whole   bool   // its one region is all of it
	// shifted says that line numbers have shown a change that no edit made.
	shifted bool
	// narrowTabs says that some diffs have two spaces for each tab of the indentation, as one client writes them.
	narrowTabs bool
}

// Shifted reports whether something else is known to have added or removed lines between the edits.
func (f *File) Shifted() bool { return f.shifted }

// Apply adds the next edit. After an error the File is of no further use.
func (f *File) Apply(edit Edit) error {
	hunks, isFirst := readHunks(edit.Diff), !f.edited
	f.edited = f.edited || len(hunks) > 0 || edit.Op != parse.OpRename
	repeated := edit.Diff == f.last
	f.last = edit.Diff
	switch {
	case edit.Op == parse.OpCreate && isFirst:
		f.regions, f.whole = []*region{{start: 1}}, true
		fallthrough
	case f.whole && (edit.Op == parse.OpCreate || edit.Op == parse.OpDelete):
		all := hunk{}
		for _, l := range f.regions[0].lines {
			all.lines = append(all.lines, diffLine{removed, l.text})
		}
		for i := 0; i < len(hunks) && edit.Op == parse.OpCreate; i++ {
			all.lines = signed(all.lines, added, hunks[i].side(added))
		}
		f.regions[0].apply(all, 0)
		return nil
	case edit.Op == parse.OpRename && len(hunks) == 0:
		return nil
	case edit.Op == parse.OpCreate || edit.Overwrites || len(hunks) == 0:
		return ErrUnseen
	case repeated: // so it was reverted, although its context still fits
		return ErrConflict
	}
	for _, h := range hunks {
		if err := f.applyHunk(h, edit.Fragment); err != nil {
			return err
		}
	}
	if edit.Op == parse.OpDelete {
		if len(f.regions) > 1 || len(f.regions[0].lines) > 0 {
			return ErrConflict
		}
		f.whole, f.regions[0].start = true, 1
	}
	return nil
}

func (f *File) applyHunk(h hunk, isFragment bool) error {
	if isFragment {
		h = f.widen(h)
	}
	old := newLines(h.side(removed))
	overlaps, err := f.overlaps(h, old)
	if err != nil {
		return err
	}
	for _, o := range overlaps {
		f.narrowTabs = f.narrowTabs || o.differsInTabs(old)
	}
	joined, at := join(old, overlaps)
	f.insert(joined, overlaps, h.start-at, h.start != noNumber)
	before := len(joined.lines)
	joined.apply(h, at)
	f.moveBelow(joined, len(joined.lines)-before)
	return nil
}

// insert puts a region in the place of those that it was joined from. If the hunk had line numbers, they say where it starts.
func (f *File) insert(joined *region, overlaps []overlap, start int, numbered bool) {
	i := len(f.regions)
	if len(overlaps) > 0 {
		i = slices.Index(f.regions, overlaps[0].region)
	} else if below := slices.IndexFunc(f.regions, func(r *region) bool { return r.start >= start }); numbered && below >= 0 {
		i = below
	}
	f.regions = slices.Insert(f.regions, i, nil)
	f.regions = slices.DeleteFunc(f.regions, func(r *region) bool {
		return slices.ContainsFunc(overlaps, func(o overlap) bool { return o.region == r })
	})
	f.regions[slices.Index(f.regions, nil)] = joined
	if numbered && joined.start != noNumber && joined.start != start {
		f.shifted = true
		f.moveBelow(joined, start-joined.start)
	}
	if numbered {
		joined.start = max(1, start)
	}
}

// moveBelow renumbers the regions below one that has grown. If its place is unknown, theirs now is too.
func (f *File) moveBelow(grown *region, lines int) {
	for i, at := 0, slices.Index(f.regions, grown); i < len(f.regions) && lines != 0; i++ {
		if r := f.regions[i]; grown.start == noNumber {
			r.start = noNumber
		} else if i > at && r.start != noNumber {
			r.start = max(1, r.start+lines)
		}
	}
}

// Diff returns the hunks that take the file from before the first edit to after the last.
// They have line numbers only if all of those are known.
func (f *File) Diff() string {
	var diff strings.Builder
	numbered := !f.shifted && !slices.ContainsFunc(f.regions, func(r *region) bool { return r.start == noNumber })
	grown := 0
	for _, r := range f.regions {
		lines := r.diffLines()
		for i := 0; i < len(lines) && f.narrowTabs; i++ {
			lines[i].text = withNarrowTabs(lines[i].text)
		}
		writeHunks(&diff, shortest(lines), r.start-grown, r.start, numbered)
		grown += count(lines, added) - count(lines, removed)
	}
	return diff.String()
}
