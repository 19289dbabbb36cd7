package marks

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"turnlog/search/catalog"
)

// Note is the person's own words on a turn. It follows its turn as a Star does.
type Note struct {
	Star
	Text string `json:"text"`
}

// MaxNoteRunes is the length of the longest note.
const MaxNoteRunes = 10_000

// ErrNoteTooLong refuses a note, since cutting it would lose some of it.
var ErrNoteTooLong = fmt.Errorf("a note can have up to %d characters: shorten it", MaxNoteRunes)

// CleanNote takes the line ends that browsers send for plain ones, and trims the text.
func CleanNote(text string) (string, error) {
	text = strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r\n", "\n"))
	if utf8.RuneCountInString(text) > MaxNoteRunes {
		return "", ErrNoteTooLong
	}
	return text, nil
}

// ID tells a note from the others of its session, also once its turn is gone.
func (n Note) ID() string { return n.At.UTC().Format("20060102T150405.000000000") }

// Equal reports whether both are the same state of one note.
func (n Note) Equal(other Note) bool {
	return n.Session == other.Session && n.At.Equal(other.At) && n.Text == other.Text
}

// NotesOf lists the notes on the turns of the session with this key.
func (m *Marks) NotesOf(key string) []Note { return m.notes[key] }

// NoteOn returns the text of a turn's note, or "". Should two have come to lie on one turn, it has both.
func (m *Marks) NoteOn(c *catalog.Snapshot, s *catalog.Session, turn int) string {
	var texts []string
	for _, note := range m.notes[s.MainKey()] {
		if note.IsOn(c, s, turn) {
			texts = append(texts, note.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}

// SetNote replaces the note on a turn that exists, or with "" deletes it. The session
// may be an earlier version. Call it only in Store.Update.
func (m *Marks) SetNote(c *catalog.Snapshot, s *catalog.Session, turn int, text string) {
	m.Notes = slices.DeleteFunc(m.Notes, func(note Note) bool { return note.IsOn(c, s, turn) })
	if i, exists := s.Turn(turn); exists && text != "" {
		m.Notes = append(m.Notes, Note{Star{Session: s.MainKey(), Turn: turn, At: time.Now().UTC(), Anchor: new(s.Outline[i].Anchor)}, text})
	}
}

// DeleteNote deletes a note by its ID. Call it only in Store.Update.
func (m *Marks) DeleteNote(key, id string) {
	m.Notes = slices.DeleteFunc(m.Notes, func(note Note) bool { return note.Session == key && note.ID() == id })
}
