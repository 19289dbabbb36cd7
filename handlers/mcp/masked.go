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
	masker mask.Masker
}

func (a *answerer) masked(s *catalog.Session) (m *masked, err error) {
	if a.sessions[s] == nil {
		a.sessions[s], err = a.newMasked(s)
	}
	return a.sessions[s], err
}

// newMasked reads the whole session first, in order: a turn may repeat a password
// that only another gives away, and a call says whether its output is a secret.
func (a *answerer) newMasked(s *catalog.Session) (*masked, error) {
	m := &masked{entry: s, facts: s.Session, lib: a.lib}
	known, err := a.secrets.OfRelatives(a.ctx, s)
	if err != nil {
		return nil, err
	}
	m.masker.AddSecrets(known)
	m.masker.Learn(&m.facts)
	prompt := ""
	for _, info := range s.Outline {
		turn, err := a.lib.Turn(s, info.ID)
		if err := cmp.Or(err, a.ctx.Err()); err != nil {
			return nil, err
		}
		if m.masker.Learn(&turn); info.ID == 1 {
			prompt = turn.Items[0].Content
		}
	}
	if s.Untitled { // the catalog's title was cut before it could be masked
		m.facts.Title = prompt
	}
	m.masker.Mask(&m.facts)
	return m, nil
}

func (m *masked) turn(id int) (parse.Turn, error) {
	turn, err := m.lib.Turn(m.entry, id)
	m.masker.Mask(&turn)
	return turn, err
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
