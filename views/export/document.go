package export

import (
	"cmp"
	"errors"
	"fmt"

	"turnlog/parse"
	"turnlog/parse/mask"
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
			turn.Items = shownItems(&turn, choice.Toggles)
			part.Turns = append(part.Turns, turn)
		}
	}
	if choice.Turns.Limited {
		if len(part.Turns) == 0 {
			return Document{}, ErrNoTurns
		}
		part.Usage, part.Errors, part.Pending = nil, nil, nil // these tell of the whole session
	}
	d := Document{Session: &part, Choice: choice}
	retitled := part.Untitled && (choice.Turns.Limited || !choice.Secrets || !choice.Tools)
	if retitled {
		part.Title = ""
	}
	if !choice.Secrets {
		d.Masked = maskPart(&part, s)
	}
	if retitled {
		part.Title = firstPrompt(part.Turns)
	}
	return d, nil
}

func shownItems(turn *parse.Turn, toggles Toggles) []parse.Item {
	items := make([]parse.Item, 0, len(turn.Items))
	for item := range toggles.shown(turn) {
		items = append(items, *item)
		items[len(items)-1].Raw = "" // no export has it, so its secrets must not count
	}
	return items
}

// maskPart counts only in what every masked form shows, so that they all agree.
func maskPart(part, whole *parse.Session) (count int) {
	var masker mask.Masker
	masker.Learn(whole)
	shown := parse.Session{Title: part.Title, Turns: part.Turns}
	masker.Mask(&shown)
	count = masker.Count()
	part.Turns = nil
	masker.Mask(part)
	part.Turns = shown.Turns
	return count
}

// firstPrompt names a part anew, since the prompt that named its session may not
// be in it, or may have been cut within a secret. It prefers what the person typed to a command or a button.
func firstPrompt(turns []parse.Turn) (title string) {
	const titleRunes = 100
	for _, turn := range turns {
		if len(turn.Items) == 0 || !turn.Items[0].StartsTurn() {
			continue
		}
		text := parse.Excerpt(turn.Items[0].Content, titleRunes)
		if origin := turn.Items[0].Origin; text != "" && (origin == "" || origin == parse.FromAgent) {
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
