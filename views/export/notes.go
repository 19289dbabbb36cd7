package export

import (
	"fmt"
	"slices"

	"turnlog/parse"
	"turnlog/views/display"
)

// WithdrawnNote marks a turn that is no longer part of the conversation.
const WithdrawnNote = "Withdrawn: rewound or rolled back"

// Note is something that a reader must know of a session as a whole.
type Note struct {
	Text    string   `json:"text"`              // our own words, and none of the transcript's
	Details []string `json:"details,omitempty"` // which may quote it
}

// Notes says what a session's page says above its turns: where the session
// comes from, what of it could not be read, and what it waits for.
func Notes(s *parse.Session) []Note {
	var notes []Note
	if s.EarlierVersion {
		notes = append(notes, Note{Text: "This is an earlier version of the session. It has only the turns that were later rewound, cut or edited."})
	}
	if s.Parent != "" {
		notes = append(notes, Note{Text: "This is a sub-agent’s session: another agent gave it its task."})
	}
	if s.ForkedFrom != "" {
		notes = append(notes, Note{Text: "This session is a fork of another, and continues from its history."})
	}
	if s.Continues != "" {
		notes = append(notes, Note{Text: "This session carries out a plan that was approved in another."})
	}
	if len(s.Errors) > 0 {
		notes = append(notes, damageNote(s.Errors))
	}
	if i := slices.IndexFunc(s.Pending, func(wait parse.Pending) bool { return wait.Certain }); i >= 0 {
		notes = append(notes, Note{Text: "The transcript ends with the agent " + waitMark(&s.Pending[i]) + "."})
	}
	return notes
}

func damageNote(all []parse.Error) Note {
	const maxDetails = 50
	note := Note{Text: "The transcript is damaged: " + display.Count(len(all), "part") + " of it could not be read, so something may be missing."}
	for _, e := range all[:min(len(all), maxDetails)] {
		if e.Line > 0 {
			e.Message = fmt.Sprintf("Line %d: %s", e.Line, e.Message)
		}
		note.Details = append(note.Details, e.Message)
	}
	if len(all) > maxDetails {
		note.Details = append(note.Details, fmt.Sprintf("And %d more.", len(all)-maxDetails))
	}
	return note
}

// notes adds to Notes that a range is not the whole session.
func (d Document) notes() []Note {
	notes, turns := Notes(d.Session), d.Session.Turns
	if d.Choice.Turns.Limited && len(turns) > 0 {
		held := Between(turns[0].ID, turns[len(turns)-1].ID)
		notes = append(notes, Note{Text: "This holds only " + held.Words() + " of the session."})
	}
	return d.withReadingNote(notes)
}

// withReadingNote keeps a reader from taking the closing replies for all that the agent did.
func (d Document) withReadingNote(notes []Note) []Note {
	if d.Choice.Reading {
		notes = append(notes, Note{Text: "This holds only the prompts and the closing replies, and not the work in between."})
	}
	return notes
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
