package compose

import (
	"slices"
	"strings"
)

// region is some consecutive lines of the file as it is now, and what stood there at first.
type region struct {
	lines        []line
	removedBelow []string
	start        int // the number of its first line, or noNumber
}

type line struct {
	text string
	// key is the text without white space, which formatters change between edits.
	key          string
	added        bool
	removedAbove []string
}

func newLine(text string) line { return line{text: text, key: strings.Join(strings.Fields(text), "")} }

func newLines(texts []string) []line {
	lines := make([]line, len(texts))
	for i, text := range texts {
		lines[i] = newLine(text)
	}
	return lines
}

// changed reports whether an edit has touched the line or the place above it.
func (l *line) changed() bool { return l.added || len(l.removedAbove) > 0 }

func withNarrowTabs(text string) string {
	rest := strings.TrimLeft(text, "\t")
	return strings.Repeat("  ", len(text)-len(rest)) + rest
}

// join makes one region of a hunk's old lines and the regions that they overlap. It also returns where in that they start.
func join(old []line, overlaps []overlap) (joined *region, at int) {
	from, to := 0, len(old)
	for _, o := range overlaps {
		from, to = min(from, o.offset), max(to, o.offset+len(o.lines))
	}
	if len(overlaps) == 1 && to-from == len(overlaps[0].lines) {
		return overlaps[0].region, -from
	}
	lines := make([]line, to-from+1) // the last stands for the place below
	copy(lines[-from:], old)
	joined = &region{}
	for _, o := range overlaps {
		there := lines[o.offset-from:]
		for i, l := range o.lines {
			l.added, l.removedAbove = l.added || there[i].added, slices.Concat(there[i].removedAbove, l.removedAbove)
			there[i] = l
		}
		there[len(o.lines)].removedAbove = slices.Concat(there[len(o.lines)].removedAbove, o.removedBelow)
		if joined.start == noNumber && o.start != noNumber {
			joined.start = max(1, o.start-(o.offset-from))
		}
	}
	joined.lines, joined.removedBelow = lines[:to-from], lines[to-from].removedAbove
	return joined, -from
}

// apply carries out a hunk whose old lines are the region's from this index on.
func (r *region) apply(h hunk, at int) {
	var result []line
	var gone []string // since the last line of the result
	next := at
	for _, change := range h.lines {
		l := newLine(change.text)
		if change.sign == added {
			l.added = true
		} else {
			l, next = r.lines[next], next+1
			gone = append(gone, l.removedAbove...)
		}
		if change.sign != removed {
			l.removedAbove, gone = gone, nil
			result = append(result, l)
		} else if !l.added {
			gone = append(gone, change.text)
		}
	}
	if next < len(r.lines) {
		r.lines[next].removedAbove = append(gone, r.lines[next].removedAbove...)
	} else {
		r.removedBelow = append(gone, r.removedBelow...)
	}
	r.lines = slices.Replace(r.lines, at, next, result...)
}

func (r *region) diffLines() (lines []diffLine) {
	for _, l := range r.lines {
		sign := byte(kept)
		if l.added {
			sign = added
		}
		lines = append(signed(lines, removed, l.removedAbove), diffLine{sign, l.text})
	}
	return signed(lines, removed, r.removedBelow)
}
