package compose

import (
	"slices"
	"strings"
)

// How much text lines must have to be known again by their content, in bytes that are no white space.
const (
	distinctive = 16
	// convincing is enough to overrule line numbers, if those are off by at most maxShift.
	convincing, maxShift = 60, 40
)

// overlap says that a region starts at this index in a hunk's old lines, or so many lines above them if it is negative.
type overlap struct {
	*region
	offset int
}

// shared returns the lines that the two have in common if they lie so: the region's, and the hunk's.
func (o overlap) shared(old []line) (mine, theirs []line) {
	from, to := max(0, o.offset), min(len(old), o.offset+len(o.lines))
	if from >= to {
		return nil, nil
	}
	return o.lines[from-o.offset : to-o.offset], old[from:to]
}

// agrees reports whether the shared lines are alike, and how much text they have.
func (o overlap) agrees(old []line) (size int, alike bool) {
	mine, theirs := o.shared(old)
	for i := range mine {
		if mine[i].key != theirs[i].key {
			return 0, false
		}
		size += len(mine[i].key)
	}
	return size, true
}

func (o overlap) holdsAll(old []line) bool { return o.offset <= 0 && o.offset+len(o.lines) >= len(old) }

func (o overlap) differsInTabs(old []line) bool {
	mine, theirs := o.shared(old)
	for i := range mine {
		if a, b := mine[i].text, theirs[i].text; a != b && withNarrowTabs(a) == withNarrowTabs(b) {
			return true
		}
	}
	return false
}

// overlaps finds the regions that a hunk's old lines touch, from the top down.
func (f *File) overlaps(h hunk, old []line) (found []overlap, err error) {
	if len(old) == 0 && h.start == noNumber {
		return nil, ErrAmbiguous
	}
	if f.whole {
		o, err := f.placeInWhole(h, old)
		return []overlap{o}, err
	}
	var byContent []*region
	for _, r := range f.regions {
		o := overlap{r, r.start - h.start}
		if size, alike := o.agrees(old); h.start != noNumber && r.start != noNumber && alike && o.offset <= len(old) && o.offset+len(r.lines) >= 0 && (size > 0 || !f.shifted) {
			found = append(found, o)
		} else {
			byContent = append(byContent, r)
		}
	}
	confirmed := len(found) > 0 // so the numbers are right
	for _, r := range byContent {
		o, isThere, err := f.place(r, h, old, confirmed)
		if err != nil {
			return nil, err
		} else if isThere {
			found = append(found, o)
		}
	}
	slices.SortStableFunc(found, func(a, b overlap) int { return a.offset - b.offset })
	if collide(found) {
		return nil, ErrAmbiguous
	}
	return found, f.checkMissed(h, old, found)
}

func (f *File) placeInWhole(h hunk, old []line) (overlap, error) {
	all := f.regions[0]
	byNumber := overlap{all, all.start - h.start}
	if _, alike := byNumber.agrees(old); h.start != noNumber && alike && byNumber.holdsAll(old) {
		return byNumber, nil
	}
	switch fits := slices.DeleteFunc(alignments(all, old, 0), func(o overlap) bool { return !o.holdsAll(old) }); {
	case len(fits) == 0:
		return overlap{}, ErrConflict
	case len(fits) == 1:
		return fits[0], nil
	case h.start == noNumber:
		return overlap{}, ErrAmbiguous
	default:
		return nearest(fits, byNumber.offset), nil
	}
}

// place looks for a region by its content, since its line numbers are unknown, or do not lead to the hunk.
func (f *File) place(r *region, h hunk, old []line, numbersConfirmed bool) (_ overlap, isThere bool, _ error) {
	if h.start == noNumber || r.start == noNumber {
		fits := slices.DeleteFunc(alignments(r, old, 1), func(o overlap) bool {
			size, _ := o.agrees(old)
			return size < distinctive && !o.holdsAll(old) || !o.matters(h, old)
		})
		if len(fits) > 1 {
			return overlap{}, false, ErrAmbiguous
		} else if len(fits) == 0 {
			return overlap{}, false, nil
		}
		return fits[0], true, nil
	}
	expected, least := overlap{r, r.start - h.start}, convincing
	_, alike := expected.agrees(old)
	switch {
	case !alike:
		f.shifted, least = true, distinctive
	case numbersConfirmed || expected.offset > len(old)+maxShift || expected.offset+len(r.lines) < -maxShift:
		if !f.shifted || numbersConfirmed {
			return overlap{}, false, nil
		}
	}
	fits := slices.DeleteFunc(alignments(r, old, least), func(o overlap) bool {
		return alike && (!o.matters(h, old) || !f.shifted && distance(o, expected.offset) > maxShift)
	})
	if len(fits) > 0 {
		return nearest(fits, expected.offset), true, nil
	}
	if !alike {
		if sharesText(r.lines, old) {
			return overlap{}, false, ErrConflict
		}
		r.start = noNumber
	}
	return overlap{}, false, nil
}

// alignments returns each way in which a region and a hunk's old lines can share at least so much text.
func alignments(r *region, old []line, least int) (fits []overlap) {
	for offset := 1 - len(r.lines); offset < len(old) && len(r.lines) > 0; offset++ {
		if len(old) > 0 && r.lines[max(0, -offset)].key != old[max(0, offset)].key {
			continue
		}
		if size, alike := (overlap{r, offset}).agrees(old); alike && size >= least {
			fits = append(fits, overlap{r, offset})
		}
	}
	return fits
}

func distance(o overlap, offset int) int { return max(o.offset-offset, offset-o.offset) }

func nearest(fits []overlap, offset int) overlap {
	return slices.MinFunc(fits, func(a, b overlap) int { return distance(a, offset) - distance(b, offset) })
}

// matters reports whether the two share more than context. If not, they need not be joined, and a likeness by chance does no harm.
func (o overlap) matters(h hunk, old []line) bool {
	mine, _ := o.shared(old)
	if slices.ContainsFunc(mine, func(l line) bool { return l.changed() }) {
		return true
	}
	at := 0
	for _, l := range h.lines {
		if inside := at - o.offset; l.sign != kept && inside >= 0 && inside < len(o.lines) && (l.sign == removed || inside > 0) {
			return true
		} else if l.sign != added {
			at++
		}
	}
	return false
}

// collide reports whether two regions claim one line that an edit has changed. They may share context.
func collide(found []overlap) bool {
	for i, upper := range found {
		for _, lower := range found[i+1:] {
			mine, theirs := overlap{lower.region, lower.offset - upper.offset}.shared(upper.lines)
			for n := range mine {
				if mine[n].key != theirs[n].key || mine[n].added && theirs[n].added || len(mine[n].removedAbove) > 0 && len(theirs[n].removedAbove) > 0 {
					return true
				}
			}
		}
	}
	return false
}

// checkMissed refuses a hunk that seems to concern a region in which it was not found. Line
// numbers that nothing has put in doubt say that it is another place with the same text.
func (f *File) checkMissed(h hunk, old []line, found []overlap) error {
	var unplaced []string
	at := 0
	for _, l := range h.lines {
		isPlaced := slices.ContainsFunc(found, func(o overlap) bool { return at >= o.offset && at < o.offset+len(o.lines) })
		if l.sign == removed && !isPlaced && len(old[at].key) >= distinctive {
			unplaced = append(unplaced, old[at].key)
		}
		if l.sign != added {
			at++
		}
	}
	for _, r := range f.regions {
		if h.start != noNumber && r.start != noNumber && !f.shifted || slices.ContainsFunc(found, func(o overlap) bool { return o.region == r }) {
			continue
		}
		if len(unplaced) > 0 && r.wroteMostOf(unplaced) || r.wasOnce(old) {
			return ErrConflict
		}
	}
	return nil
}

// wroteMostOf reports whether edits added most of these keys to the region, or a part of one at its edge.
func (r *region) wroteMostOf(keys []string) bool {
	written := map[string]bool{}
	for _, l := range r.lines {
		written[l.key] = written[l.key] || l.added
	}
	n := 0
	for _, key := range keys {
		holds := func(l line) bool { return l.added && len(l.key) >= distinctive/2 && strings.Contains(key, l.key) }
		if written[key] || len(r.lines) > 0 && (holds(r.lines[0]) || holds(r.lines[len(r.lines)-1])) {
			n++
		}
	}
	return 2*n > len(keys)
}

// wasOnce reports whether a hunk's old lines are what the region had before a change, as they are once that is reverted.
func (r *region) wasOnce(old []line) bool {
	if !sharesText(r.lines, old) {
		return false
	}
	var original region
	for _, l := range r.lines {
		if original.lines = append(original.lines, newLines(l.removedAbove)...); !l.added {
			original.lines = append(original.lines, l)
		}
	}
	original.lines = append(original.lines, newLines(r.removedBelow)...)
	return slices.ContainsFunc(alignments(&original, old, convincing), func(o overlap) bool { return o.holdsAll(old) })
}

func sharesText(a, b []line) bool {
	keys := map[string]bool{}
	for _, l := range a {
		keys[l.key] = len(l.key) >= distinctive
	}
	return slices.ContainsFunc(b, func(l line) bool { return keys[l.key] })
}

// widen gives a fragment the rest of its first and last lines, if a region holds it. Tools replace only a text that occurs once.
func (f *File) widen(h hunk) hunk {
	old, places := h.side(removed), 0
	var start, end string
	for _, r := range f.regions {
		for i := 0; len(old) > 0 && i+len(old) <= len(r.lines); i++ {
			if before, after, found := cutAround(r.lines[i:i+len(old)], old); found {
				start, end, places = before, after, places+1
			}
		}
	}
	if places != 1 || start+end == "" {
		return h // it is placed by whole lines, or not at all
	}
	whole := func(texts []string) []string { return strings.Split(start+strings.Join(texts, "\n")+end, "\n") }
	return hunk{lines: compare(signed(signed(nil, removed, whole(old)), added, whole(h.side(added))))}
}

// cutAround returns what some lines have before and after a fragment of as many lines. Its last one is whole if it is blank.
func cutAround(lines []line, fragment []string) (before, after string, found bool) {
	last := len(fragment) - 1
	if strings.TrimSpace(fragment[last]) == "" && lines[last].text != fragment[last] {
		return "", "", false
	}
	if last == 0 {
		return strings.Cut(lines[0].text, fragment[0])
	}
	before, starts := strings.CutSuffix(lines[0].text, fragment[0])
	after, ends := strings.CutPrefix(lines[last].text, fragment[last])
	return before, after, starts && ends && slices.EqualFunc(lines[1:last], fragment[1:last], func(l line, text string) bool { return l.text == text })
}
