package blame

// match is where a line of a hunk stands in the list, if it does.
type match struct {
	*node
	lone bool // its neighbours in the hunk are not its neighbours there
}

// locate finds the lines of a hunk. Trivial lines are found only along with others.
func (s *lineList) locate(h hunk, fragment bool) []match {
	accept := func(r run) bool {
		switch {
		case len(r.nodes) == len(h.lines):
			return r.weight > 0 || r.nonBlank >= 3
		case len(r.nodes) == s.original: // all of a few pasted lines
			return r.weight >= distinctive/2
		case r.nonBlank == 1 && r.nodes[r.lead()].repeated:
			return false
		}
		return r.weight >= distinctive
	}
	matches := make([]match, len(h.lines))
	for _, r := range choose(s.runs(h.lines), accept, true) {
		for i := r.lead(); i < len(r.nodes); i++ {
			matches[r.from+i] = match{r.nodes[i], r.nonBlank == 1 && len(r.nodes) < len(h.lines)}
		}
	}
	followOpeners(h, matches)
	taken := map[*node]bool{}
	for _, m := range matches {
		taken[m.node] = true
	}
	grow(h.lines, matches, taken)
	followOpeners(h, matches)
	if fragment && len(h.lines) > 0 {
		s.locateEnds(h.lines, matches, taken)
	}
	return matches
}

// grow lets each line that is found, from the top down, take its free neighbours.
func grow(lines []line, matches []match, taken map[*node]bool) {
	take := func(i int, n *node, by match) bool {
		if i < 0 || i == len(lines) || matches[i].node != nil || taken[n] || lines[i].key != n.key {
			return false
		}
		matches[i], taken[n] = match{n, by.lone && n.key == ""}, true
		return true
	}
	for i := range matches {
		if matches[i].node != nil {
			for j := i; take(j-1, matches[j].prev, matches[j]); j-- {
			}
			take(i+1, matches[i].next, matches[i])
		}
	}
}

// followOpeners finds each line that closes a block through the line that opens
// it. Its neighbours mislead once another block has been put around or inside.
func followOpeners(h hunk, matches []match) {
	owner := map[*node]int{}
	for closer, opener := range h.openers {
		if n := matches[opener].node; n != nil && n.closer != nil && n.closer.next != nil && n.closer.key == h.lines[closer].key {
			owner[n.closer] = closer
		}
	}
	for i, m := range matches {
		if _, owned := owner[m.node]; owned {
			matches[i] = match{}
		}
	}
	for n, i := range owner {
		matches[i] = match{node: n}
	}
}
