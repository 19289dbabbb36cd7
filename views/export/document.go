package export

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"turnlog/parse"
	"turnlog/views/mask"
)

// Document is what a Choice leaves of a session, ready to be written.
type Document struct {
	Session *parse.Session
	Choice  Choice
	Masked  int // different values, unless the Choice keeps Secrets
}

// ErrNoTurns says that a Range misses the session.
var ErrNoTurns = errors.New("the session has no such turn")

// Prepare applies a Choice, and leaves s as it is. What is left out still
// teaches the masker, so s may well hold more than the chosen turns.
func Prepare(s *parse.Session, choice Choice) (Document, error) {
	part := *s
	part.Turns = make([]parse.Turn, 0, len(s.Turns))
	for _, turn := range s.Turns {
		if choice.Turns.Holds(turn.ID) {
			turn.Items = slices.DeleteFunc(slices.Clone(turn.Items), func(item parse.Item) bool { return !choice.Shows(&item) })
			part.Turns = append(part.Turns, turn)
		}
	}
	if choice.Turns.Limited {
		if len(part.Turns) == 0 {
			return Document{}, ErrNoTurns
		}
		// These tell of the whole session.
		part.Usage, part.Errors, part.Pending = nil, nil, nil
		if part.Untitled {
			part.Title = ""
		}
	}
	var masker mask.Masker
	if !choice.Secrets {
		part.Pending, part.Resume = nil, parse.Resume{} // no masked form shows them, so they must not count
		masker.Learn(s)
		masker.Mask(&part)
	}
	if part.Untitled && part.Title == "" {
		part.Title = firstPrompt(part.Turns)
	}
	return Document{Session: &part, Choice: choice, Masked: masker.Count()}, nil
}

// firstPrompt titles a part, whose session is named after a prompt that may not
// be in it. It prefers what the person typed to a command or a button.
func firstPrompt(turns []parse.Turn) (title string) {
	const titleRunes = 100
	for _, turn := range turns {
		if len(turn.Items) == 0 || !turn.Items[0].StartsTurn() {
			continue
		}
		text := parse.Excerpt(turn.Items[0].Content, titleRunes)
		if text != "" && turn.Items[0].Origin == "" {
			return text
		}
		title = cmp.Or(title, text)
	}
	return title
}

// MaskedNote says what masking did, and that it has limits.
func MaskedNote(count int) string {
	const caveat = "Masking is by pattern, and can miss a secret."
	switch count {
	case 0:
		return "No values were masked. " + caveat
	case 1:
		return "1 value was masked. " + caveat
	}
	return fmt.Sprintf("%d values were masked. %s", count, caveat)
}
