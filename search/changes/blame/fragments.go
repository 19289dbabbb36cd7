package blame

import "strings"

// maxScanned bounds the search for fragments, which has to look at every line.
const maxScanned = 5_000_000

// locateEnds finds the first and last line of a hunk as parts of longer lines.
func (s *lineList) locateEnds(lines []line, matches []match, taken map[*node]bool) {
	last := len(lines) - 1
	starts := func(n *node) bool { return !taken[n] && lines[0].key != "" && strings.HasSuffix(n.key, lines[0].key) }
	ends := func(n *node) bool {
		return !taken[n] && lines[last].key != "" && strings.HasPrefix(n.key, lines[last].key)
	}
	switch {
	case last == 0 && matches[0].node == nil && lines[0].weight >= distinctive:
		matches[0].node = s.only(func(n *node) bool { return strings.Contains(n.key, lines[0].key) })
	case last == 1 && matches[0].node == nil && matches[1].node == nil && lines[0].weight+lines[1].weight >= distinctive:
		if n := s.only(func(n *node) bool { return starts(n) && ends(n.next) }); n != nil {
			matches[0].node, matches[1].node = n, n.next
		}
	case last > 0:
		if second := matches[1].node; matches[0].node == nil && second != nil && starts(second.prev) {
			matches[0].node, taken[second.prev] = second.prev, true
		}
		if before := matches[last-1].node; matches[last].node == nil && before != nil && ends(before.next) {
			matches[last].node = before.next
		}
	}
}

// only returns the one line that fits, or nil.
func (s *lineList) only(fits func(*node) bool) (found *node) {
	for n := s.end.next; n != s.end; n = n.next {
		if s.scanned++; s.scanned > maxScanned || found != nil && fits(n) {
			return nil
		} else if found == nil && fits(n) {
			found = n
		}
	}
	return found
}
