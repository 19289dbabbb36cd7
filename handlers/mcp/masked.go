package mcp

import (
	"cmp"
	"fmt"

	"turnlog/parse"
	"turnlog/parse/mask"
	"turnlog/search"
	"turnlog/search/catalog"
)

// masked gives a session's text with its secrets masked. The tools read
// sessions only through it, so that none can forget to mask.
type masked struct {
	entry  *catalog.Session
	facts  parse.Session // without turns
	lib    *search.Library
	masker *mask.Masker
	last   *parse.Turn // that was read, since a list often has several entries from one
}

func (a *answerer) masked(s *catalog.Session) (m *masked, err error) {
	if a.sessions[s] == nil {
		a.sessions[s], err = a.newMasked(s)
	}
	return a.sessions[s], err
}

// newMasked knows the secrets of the whole session, since a turn may repeat a password that only another gives away.
func (a *answerer) newMasked(s *catalog.Session) (*masked, error) {
	masker, err := a.secrets.Masker(a.ctx, s)
	if err != nil {
		return nil, err
	}
	m := &masked{entry: s, facts: *s.Fields(), lib: a.lib, masker: masker}
	if _, hasPrompt := s.Turn(1); s.Untitled { // the catalog's title was cut before it could be masked
		m.facts.Title = ""
		if hasPrompt {
			turn, err := a.lib.Turn(s, 1)
			if err != nil {
				return nil, err
			}
			m.facts.Title = turn.Items[0].Content
		}
	}
	m.masker.Mask(&m.facts)
	return m, nil
}

func (m *masked) turn(id int) (parse.Turn, error) {
	if m.last == nil || m.last.ID != id {
		turn, err := m.lib.Turn(m.entry, id)
		if err != nil {
			return turn, err
		}
		m.masker.Mask(&turn)
		m.last = &turn
	}
	return *m.last, nil
}

// about describes a session on one line.
func (a *answerer) about(m *masked) string {
	text := fmt.Sprintf("session %s %s, by %s", m.entry.Key, named(cmp.Or(m.facts.Title, "Untitled")), named(m.facts.Agent))
	if m.facts.Parent != "" {
		text += " as a sub-agent"
	}
	if a.Scope.All && m.facts.Cwd != "" {
		text += " in " + named(m.facts.Cwd)
	}
	return text
}
