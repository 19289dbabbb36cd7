package blame

import "strings"

// hunk is a range of a file as an edit left it.
type hunk struct {
	lines   []line // kept and added ones
	changes []change
	openers map[int]int // of the lines that close a block
}

type line struct {
	key    string
	weight int
	added  bool
	// was is the removed line that an added one only moves.
	was *node
}

// change is a place in a hunk where lines[from:to] replaced the removed ones.
type change struct {
	from, to int
	removed  []*node
}

// separator stands after each hunk, so that all of an edit can be aligned at once.
var separator = diffLine{sign: ' ', key: "\n", indent: -1}

// readDiff returns a diff's lines, with separators.
func readDiff(diff string) (all []diffLine) {
	var lines []diffLine
	for text := range strings.Lines(diff + "\n@@") {
		switch sign := text[0]; {
		case sign == '@' && len(lines) > 0:
			all, lines = append(append(append(all, lines...), hiddenContext(lines)...), separator), nil
		case sign == '+' || sign == '-' || sign == ' ':
			lines = append(lines, newDiffLine(sign, text[1:]))
		}
	}
	return all
}

func readHunks(diff string) (hunks []hunk) {
	a := align(readDiff(diff))
	removed := newNodes(a.before.lines)
	var h hunk
	from, next := 0, 0 // where the open change begins, in h.lines and in removed
	endChange := func(upTo int) {
		if from < len(h.lines) || next < upTo {
			h.changes = append(h.changes, change{from, len(h.lines), removed[next:upTo]})
		}
		from, next = len(h.lines)+1, upTo+1
	}
	for i, after := range a.after.lines {
		l := line{key: after.key, weight: after.weight, added: true}
		switch j := a.partner[i]; {
		case after == separator:
			endChange(j)
			h.openers = openersOf(a.after.lines[i-len(h.lines) : i])
			hunks, h, from = append(hunks, h), hunk{}, 0
			continue
		case j >= next && a.before.hunk[j] == a.after.hunk[i]:
			endChange(j)
			l.added = false
		case j != none:
			l.was, removed[j].moved = removed[j], true
		}
		h.lines = append(h.lines, l)
	}
	return hunks
}
