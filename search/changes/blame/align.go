package blame

import "slices"

// alignment pairs the lines before and after an edit anew. A diff aims to be
// short, not true: it counts a re-indented or moved line as new, and gives a new
// function the `}` of the one above it.
type alignment struct {
	before, after side
	byDiff        []int // the partners that the diff gives
	partner       []int // in before, of each line after
	taken         []bool
}

// side is what a diff shows of the file before or after.
type side struct {
	lines []diffLine
	hunk  []int // of each line
}

// hunkKey is some text in one hunk, or with none in any.
type hunkKey struct {
	hunk int
	key  string
}

const none = -1

func (s side) hunkKey(i int) hunkKey { return hunkKey{s.hunk[i], s.lines[i].key} }

func (s side) positions() map[hunkKey][]int {
	found := map[hunkKey][]int{}
	for i, l := range s.lines {
		for _, at := range []hunkKey{s.hunkKey(i), {none, l.key}} {
			found[at] = append(found[at], i)
		}
	}
	return found
}

func align(lines []diffLine) *alignment {
	a, hunk := &alignment{}, 0
	for _, l := range lines {
		if l.sign == '+' {
			a.byDiff = append(a.byDiff, none)
		} else if l.sign == ' ' {
			a.byDiff = append(a.byDiff, len(a.before.lines))
		}
		if l.sign != '+' {
			a.before = side{append(a.before.lines, l), append(a.before.hunk, hunk)}
		}
		if l.sign != '-' {
			a.after = side{append(a.after.lines, l), append(a.after.hunk, hunk)}
		}
		if l == separator {
			hunk++
		}
	}
	a.partner, a.taken = slices.Repeat([]int{none}, len(a.byDiff)), make([]bool, len(a.before.lines))
	if !slices.ContainsFunc(a.before.lines, func(l diffLine) bool { return l != separator }) {
		a.partner = a.byDiff // a new file
		return a
	}
	before := a.before.positions()
	a.pairUnique(before)
	// Lines that close a block wait for a second round, by when their openers are settled.
	for _, closers := range []bool{false, true} {
		a.pairFollowers()
		a.pairRest(before, func(i int) bool { return a.partner[i] == none && (closers || !a.after.lines[i].closes()) })
	}
	return a
}

// pair joins two lines if they read the same and both are free.
func (a *alignment) pair(i, j int) {
	if 0 <= j && j < len(a.taken) && a.partner[i] == none && !a.taken[j] && a.after.lines[i].key == a.before.lines[j].key {
		a.partner[i], a.taken[j] = j, true
	}
}

// pairUnique pairs the lines that say something and occur once on each side.
func (a *alignment) pairUnique(before map[hunkKey][]int) {
	after := a.after.positions()
	for i, l := range a.after.lines {
		for _, at := range []hunkKey{a.after.hunkKey(i), {none, l.key}} {
			significant := l.weight >= distinctive || at.hunk != none && (l.weight > 0 || l == separator)
			if significant && len(before[at]) == 1 && len(after[at]) == 1 {
				a.pair(i, before[at][0])
			}
		}
	}
}

// pairFollowers lets a line that closes a block go with the line that opens it,
// and any other line with the one above it.
func (a *alignment) pairFollowers() {
	openers, closers := openersOf(a.after.lines), map[int]int{}
	for closer, opener := range openersOf(a.before.lines) {
		closers[opener] = closer
	}
	next := 0
	for i, l := range a.after.lines {
		opener, closes := openers[i]
		follows := i > 0 && a.partner[i-1] != none
		switch {
		case closes:
			if closer, found := closers[a.partner[opener]]; found {
				a.pair(i, closer)
			}
		case next < len(a.taken) && (follows || l.indent == a.before.lines[next].indent):
			a.pair(i, next)
		}
		if a.partner[i] != none {
			next = a.partner[i] + 1
		}
	}
}

// pairRest pairs what is left by its neighbour below, as the diff does, or else
// in order. A line that a hunk both removes and adds is not new.
func (a *alignment) pairRest(before map[hunkKey][]int, due func(int) bool) {
	for i := len(a.partner) - 2; i >= 0; i-- {
		if due(i) && a.after.lines[i+1] != separator {
			a.pair(i, a.partner[i+1]-1)
		}
	}
	for i, j := range a.byDiff {
		if due(i) {
			a.pair(i, j)
		}
	}
	for i := range a.partner {
		for at := a.after.hunkKey(i); due(i) && len(before[at]) > 0; before[at] = before[at][1:] {
			a.pair(i, before[at][0])
		}
	}
}

// hiddenContext returns the lines that must follow a hunk, when its context ends
// in the middle of a tail that the change also begins with: `return nil`, `}`.
func hiddenContext(lines []diffLine) []diffLine {
	if last := lines[len(lines)-1]; last.sign != ' ' || last.weight > 0 {
		return nil
	}
	a := align(lines)
	lastAfter, lastBefore := len(a.partner)-1, len(a.taken)-1
	var rest []diffLine
	if j := a.partner[lastAfter]; j != none && !a.taken[lastBefore] {
		rest = a.before.lines[j+1:]
	} else if j == none && a.taken[lastBefore] {
		rest = a.after.lines[slices.Index(a.partner, lastBefore)+1:]
	}
	hidden := slices.Clone(rest[:max(0, slices.IndexFunc(rest, func(l diffLine) bool { return l.weight > 0 }))])
	for i := range hidden {
		hidden[i].sign = ' '
	}
	return hidden
}
