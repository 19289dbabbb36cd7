package catalog

// LastSharedTurn returns the turn of an origin after which a fork leaves it. It is 0 if
// the fork holds none of the origin's turns, as when its agent only refers to them.
func LastSharedTurn(origin, fork *Session) (last int) {
	copied := make(map[Anchor]bool, len(fork.Outline))
	for _, turn := range fork.Outline {
		copied[turn.Anchor] = true
	}
	for _, turn := range origin.Outline {
		if turn.Anchor.Time != 0 && copied[turn.Anchor] {
			last = turn.ID
		}
	}
	if last > 0 {
		return last
	}
	// Some agents give the copies a new time, which leaves the prompts to go by.
	for _, turn := range origin.Outline {
		i, found := fork.Turn(turn.ID)
		if turn.ID > 0 && (!found || fork.Outline[i].Anchor.Prompt != turn.Anchor.Prompt) {
			break
		}
		last = turn.ID
	}
	return last
}
