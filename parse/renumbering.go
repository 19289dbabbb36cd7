package parse

// Renumbering says how a session's turn numbers differ from those that the first
// release gave it. Stars from that release hold nothing but a number.
type Renumbering struct {
	Dropped int   // how many of its first turns are now left out
	Added   []int // the turns that it did not have, in order
}

// Now returns the present number of what was once this turn. It reports false for one that is left out.
func (r Renumbering) Now(turn int) (int, bool) {
	switch {
	case turn == 0 && len(r.Added) > 0 && r.Added[0] == 1:
		return 1, true // the preamble held that turn's text
	case turn <= 0:
		return turn, true
	case turn <= r.Dropped:
		return 0, false
	}
	turn -= r.Dropped
	for _, added := range r.Added {
		if added <= turn {
			turn++
		}
	}
	return turn, true
}
