// Package marks holds what the person has said about sessions: their stars, notes and titles,
// which are hidden, and which are to be kept. docs/keeping.md describes the file.
package marks

import (
	"slices"
	"time"

	"turnlog/search/catalog"
)

// Marks is the content of keeping.json. One that a Store has handed out never changes.
type Marks struct {
	Version int  `json:"version"`
	KeepAll bool `json:"all"` // keep every session, not only the starred
	// TurnedOff says that the person turned KeepAll off. Only then are copies
	// deleted for not being starred, so that losing this file deletes none.
	TurnedOff bool   `json:"turnedOff,omitempty"`
	Stars     []Star `json:"stars,omitempty"` // oldest first
	Notes     []Note `json:"notes,omitempty"` // oldest first
	// Forgotten lists the keys of the sessions that KeepAll passes over.
	Forgotten []string `json:"forgotten,omitempty"`
	// Annotations has the titles that the person gave and the sessions that they hid, by key.
	Annotations map[string]catalog.Annotation `json:"sessions,omitempty"`

	stars     map[string][]Star // by session
	notes     map[string][]Note // likewise
	forgotten map[string]bool
}

// Star marks a session or one of its turns.
type Star struct {
	Session string    `json:"session"` // its key
	Turn    int       `json:"turn"`    // the number that it had then, or WholeSession
	At      time.Time `json:"at"`
	// Anchor identifies the turn. A star of version 1 has none until it is migrated.
	Anchor *catalog.Anchor `json:"anchor,omitempty"`
}

// WholeSession is the Turn of a star on a session.
const WholeSession = -1

func (m *Marks) buildLookups() {
	m.stars, m.forgotten = map[string][]Star{}, map[string]bool{}
	for _, star := range m.Stars {
		m.stars[star.Session] = append(m.stars[star.Session], star)
	}
	m.notes = map[string][]Note{}
	for _, note := range m.Notes {
		m.notes[note.Session] = append(m.notes[note.Session], note)
	}
	for _, key := range m.Forgotten {
		m.forgotten[key] = true
	}
}

// Locate finds the turn that a star is on, in the session or in one of its
// earlier versions. The holder is nil if the turn is gone.
func (star Star) Locate(s *catalog.Session) (holder *catalog.Session, turn catalog.Turn) {
	if star.Turn == WholeSession {
		return s, catalog.Turn{ID: WholeSession}
	}
	if star.Anchor == nil {
		now, stays := s.Fields().Renumbering.Now(star.Turn)
		return s.FindTurn(func(t catalog.Turn) bool { return stays && t.ID == now })
	}
	want := *star.Anchor
	if i, exists := s.Turn(star.Turn); exists && s.Outline[i].Anchor == want { // it has not moved
		return s, s.Outline[i]
	}
	if holder, turn = s.FindTurn(func(t catalog.Turn) bool { return t.Anchor == want }); holder != nil {
		return holder, turn
	}
	// A starred session is kept, so a turn that was replaced has been found by now.
	// This one is the same turn with a new time, or a prompt that is now read otherwise.
	return s.FindTurn(func(t catalog.Turn) bool {
		return t.ID == star.Turn && (t.Anchor.Prompt == want.Prompt || t.Anchor.Time == want.Time && want.Time != 0)
	})
}

// IsOn reports whether the star is on a turn, or on WholeSession, of a session
// or of one of its earlier versions.
func (star Star) IsOn(c *catalog.Snapshot, s *catalog.Session, turn int) bool {
	if star.Session != s.MainKey() || turn == WholeSession || star.Turn == WholeSession {
		return star.Session == s.MainKey() && star.Turn == turn
	}
	main := s
	if s.Version != nil {
		main = c.Session(star.Session)
	}
	i, exists := s.Turn(turn)
	if main == nil || !exists {
		return false
	}
	if here := s.Outline[i].Anchor; star.Anchor != nil && star.Anchor.Prompt != here.Prompt && star.Anchor.Time != here.Time {
		return false // Locate finds no turn that has neither, and may read all to tell
	}
	holder, starred := star.Locate(main)
	return holder != nil && starred.Anchor == s.Outline[i].Anchor
}

// Starred reports whether just this turn, or WholeSession, has a star.
func (m *Marks) Starred(c *catalog.Snapshot, s *catalog.Session, turn int) bool {
	return slices.ContainsFunc(m.stars[s.MainKey()], func(star Star) bool { return star.IsOn(c, s, turn) })
}

// IsForgotten reports whether the person had the session's copy deleted, and has not starred it since.
func (m *Marks) IsForgotten(key string) bool { return m.forgotten[key] }

// Keeps reports whether a session is to be kept. A sub-agent goes with its
// parent, unless it has a star or was forgotten itself.
func (m *Marks) Keeps(c *catalog.Snapshot, s *catalog.Session) bool {
	for _, member := range append([]*catalog.Session{s}, c.Parents(s)...) {
		if starred := len(m.stars[member.Key]) > 0; starred || m.forgotten[member.Key] {
			return starred
		}
		if len(m.notes[member.Key]) > 0 { // or its notes would be lost with it
			return true
		}
	}
	return m.KeepAll
}

// SetStar stars a turn or WholeSession, or takes the star off. The session may
// be an earlier version. Call it only in Store.Update.
func (m *Marks) SetStar(c *catalog.Snapshot, s *catalog.Session, turn int, on bool) {
	i, exists := s.Turn(turn)
	m.Stars = slices.DeleteFunc(m.Stars, func(star Star) bool {
		// A star whose turn is gone can still be taken off by its number.
		return star.IsOn(c, s, turn) || !exists && star.Session == s.Key && star.Turn == turn
	})
	if !on {
		return
	}
	star := Star{Session: s.MainKey(), Turn: turn, At: time.Now().UTC()}
	if exists {
		star.Anchor = new(s.Outline[i].Anchor)
	}
	m.Stars, m.Forgotten = append(m.Stars, star), slices.DeleteFunc(m.Forgotten, func(key string) bool { return key == star.Session })
}

// Forget deletes the sessions' stars, and has KeepAll pass them over. Call it only in Store.Update.
func (m *Marks) Forget(sessions []*catalog.Session) {
	keys := map[string]bool{}
	for _, s := range sessions {
		if keys[s.Key] = true; !s.Kept && !m.forgotten[s.Key] {
			m.Forgotten = append(m.Forgotten, s.Key)
		}
		if s.Kept { // the session goes with its copy
			delete(m.Annotations, s.Key)
			m.Notes = slices.DeleteFunc(m.Notes, func(note Note) bool { return note.Session == s.Key })
		}
	}
	m.Stars = slices.DeleteFunc(m.Stars, func(star Star) bool { return keys[star.Session] })
}

// ForgetEarlier deletes the stars of turns that only the sessions' earlier
// versions have. Call it only in Store.Update.
func (m *Marks) ForgetEarlier(sessions []*catalog.Session) {
	byKey := map[string]*catalog.Session{}
	for _, s := range sessions {
		byKey[s.Key] = s
	}
	m.Stars = slices.DeleteFunc(m.Stars, func(star Star) bool {
		if byKey[star.Session] == nil {
			return false
		}
		holder, _ := star.Locate(byKey[star.Session])
		return holder != nil && holder.Version != nil
	})
}
