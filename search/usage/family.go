package usage

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"turnlog/search"
)

// ancestors lists the sessions that one was forked from or started by, at any
// remove, as far as the library has them.
func (m *Meter) ancestors(s *search.Session) []*search.Session {
	line := []*search.Session{s}
	for i := 0; i < len(line); i++ {
		for _, id := range [...]string{line[i].ForkedFrom, line[i].Parent} {
			if ancestor := m.lib.Session(id); ancestor != nil && !slices.ContainsFunc(line, sameAs(ancestor)) {
				line = append(line, ancestor)
			}
		}
	}
	return line[1:]
}

// sameAs goes by key, since each change of the catalog makes new entries.
func sameAs(s *search.Session) func(*search.Session) bool {
	return func(other *search.Session) bool { return other.Key == s.Key }
}

// sortByOrigin puts each session after those that it may have copied from. A
// copy can begin with the times of its original, so descent counts as well.
func (m *Meter) sortByOrigin(books []book) {
	type origin struct {
		started  time.Time
		descent  int
		activity time.Time // shared by the transcripts with its id
	}
	origins := make(map[*search.Session]origin, len(books))
	for _, b := range books {
		s := b.Session
		o := origin{started: s.StartedAt, activity: cmp.Or(m.lib.Session(s.ID), s).UpdatedAt}
		for _, ancestor := range m.ancestors(s) {
			if o.descent++; ancestor.StartedAt.After(o.started) {
				o.started = ancestor.StartedAt
			}
		}
		origins[s] = o
	}
	slices.SortFunc(books, func(a, b book) int {
		x, y := origins[a.Session], origins[b.Session]
		// Of two sessions that begin alike, the one that went on is taken for the
		// copy. Of two states of one session, the later is the fuller.
		return cmp.Or(x.started.Compare(y.started), x.descent-y.descent, x.activity.Compare(y.activity),
			strings.Compare(a.ID, b.ID), b.UpdatedAt.Compare(a.UpdatedAt), cmp.Compare(b.Size, a.Size), strings.Compare(a.Key, b.Key))
	})
}

// sources lists the sessions from which one may have copied responses: its
// ancestors, other forks of its origin, and whatever has its id or its start.
func (m *Meter) sources(s *search.Session) []*search.Session {
	sources := m.ancestors(s)
	for _, other := range m.lib.Sessions() {
		if other.ID == s.ID || other.StartedAt.Equal(s.StartedAt) || s.ForkedFrom != "" && other.ForkedFrom == s.ForkedFrom {
			sources = append(sources, other)
		}
	}
	return sources
}

// subAgents lists the sessions that s started, and those that they did.
func (m *Meter) subAgents(s *search.Session) []*search.Session {
	var found []*search.Session
	for _, other := range m.lib.Sessions() {
		if other.Parent != "" && slices.ContainsFunc(m.parents(other), sameAs(s)) {
			found = append(found, other)
		}
	}
	return found
}

// parents lists the sessions for which a sub-agent works, nearest first. What a
// client starts for itself is in no list, so it stands alone.
func (m *Meter) parents(s *search.Session) []*search.Session {
	var parents []*search.Session
	for at := s; at.Parent != "" && !at.Unlisted; {
		if at = m.lib.Session(at.Parent); at == nil || at.Key == s.Key || slices.ContainsFunc(parents, sameAs(at)) {
			break
		}
		parents = append(parents, at)
	}
	return parents
}

// top is the session under which s is counted in a list of sessions.
func (m *Meter) top(s *search.Session) *search.Session {
	if parents := m.parents(s); len(parents) > 0 {
		return parents[len(parents)-1]
	}
	return s
}
