package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// link says that a session comes from the one with the id from.
type link struct {
	from    string // as KeyOf gives it
	kind    linkKind
	session *Session // nil sorts first, to start a range
}

type linkKind int

const (
	subAgent linkKind = iota
	fork
	continuation
)

func (a link) less(b link) bool {
	if order := cmp.Or(strings.Compare(a.from, b.from), int(a.kind-b.kind)); order != 0 {
		return order < 0
	}
	return b.session != nil && (a.session == nil || ByActivity(a.session, b.session) < 0)
}

// linksOf looks at duplicates too, since a fork may hold a copy of a sub-agent.
func linksOf(s *Session) (links []link) {
	if s.ForkedFrom != "" {
		links = append(links, link{KeyOf(s.ForkedFrom), fork, s})
	}
	if s.Continues != "" {
		links = append(links, link{KeyOf(s.Continues), continuation, s})
	}
	for _, file := range append([]*Session{s}, s.Duplicates()...) {
		if file.Parent != "" {
			links = append(links, link{KeyOf(file.Parent), subAgent, s})
		}
	}
	return links
}

func (c *Snapshot) linked(from *Session, kind linkKind) (sessions []*Session) {
	start := link{from: KeyOf(from.ID), kind: kind}
	c.links.Ascend(start, func(l link) bool {
		inRange := l.from == start.from && l.kind == kind
		if inRange && l.session.Key != from.Key {
			sessions = append(sessions, l.session)
		}
		return inRange
	})
	return sessions
}

// ByID returns the session that a transcript means by an agent's id, or nil.
func (c *Snapshot) ByID(id string) *Session {
	if id == "" {
		return nil
	}
	return c.Session(KeyOf(id))
}

// Relatives are the sessions that one session's page links to.
type Relatives struct {
	Parent      *Session // nil if there is none, or it is not in the catalog
	ForkedFrom  *Session // likewise
	Continues   *Session // likewise: the session whose plan this one carries out
	Children    []*Session
	Forks       []*Session
	ContinuedIn []*Session // those that carry out this one's plans
}

// Relatives finds the sessions that s comes from, and the listed ones that come from it.
func (c *Snapshot) Relatives(s *Session) Relatives {
	children := filter(c.linked(s, subAgent), func(child *Session) bool { return !child.Unlisted })
	forks := filter(c.linked(s, fork), func(f *Session) bool { return !f.Unlisted && f.Parent != s.ID })
	return Relatives{
		Parent: c.ByID(s.Parent), ForkedFrom: c.ByID(s.ForkedFrom), Continues: c.ByID(s.Continues),
		Children: children, Forks: forks, ContinuedIn: filter(c.linked(s, continuation), func(next *Session) bool { return !next.Unlisted }),
	}
}

// walk lists what can be reached from s by steps, nearest first, without s. It
// ends also if transcripts name each other in a circle.
func walk(s *Session, step func(*Session) []*Session) []*Session {
	found, seen := []*Session{s}, map[string]bool{s.Key: true}
	for i := 0; i < len(found); i++ {
		for _, next := range step(found[i]) {
			if next != nil && !seen[next.Key] {
				found, seen[next.Key] = append(found, next), true
			}
		}
	}
	return found[1:]
}

// SubAgents lists the sessions that s started and those that they did, the
// Unlisted too, parents first.
func (c *Snapshot) SubAgents(s *Session) []*Session {
	return walk(s, func(s *Session) []*Session { return c.linked(s, subAgent) })
}

// Parents lists the sessions for which a sub-agent works, nearest first.
func (c *Snapshot) Parents(s *Session) []*Session {
	if s.Parent == "" {
		return nil
	}
	return walk(s, func(s *Session) []*Session { return []*Session{c.ByID(s.Parent)} })
}

// Origins lists the sessions that s was forked from, nearest first.
func (c *Snapshot) Origins(s *Session) []*Session {
	if s.ForkedFrom == "" {
		return nil
	}
	return walk(s, func(s *Session) []*Session { return []*Session{c.ByID(s.ForkedFrom)} })
}

// Ancestors lists the sessions that s was forked from or started by, at any remove.
func (c *Snapshot) Ancestors(s *Session) []*Session {
	if s.Parent == "" && s.ForkedFrom == "" {
		return nil
	}
	return walk(s, func(s *Session) []*Session { return []*Session{c.ByID(s.ForkedFrom), c.ByID(s.Parent)} })
}

// Top returns the session under which lists show a sub-agent: its farthest
// listed parent. Any other session stands for itself, and so do the Unlisted
// and those that name each other as parents.
func (c *Snapshot) Top(s *Session) *Session {
	parents := c.Parents(s)
	if i := slices.IndexFunc(parents, func(p *Session) bool { return p.Unlisted }); i >= 0 {
		parents = parents[:i]
	}
	if len(parents) == 0 || s.Unlisted {
		return s
	}
	top := parents[len(parents)-1]
	if above := c.ByID(top.Parent); above != nil && !above.Unlisted {
		return s
	}
	return top
}
