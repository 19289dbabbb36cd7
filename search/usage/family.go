package usage

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/search/catalog"
)

// sameAs compares keys and not pointers, since a session that changes gets a new pointer.
func sameAs(s *catalog.Session) func(*catalog.Session) bool {
	return func(other *catalog.Session) bool { return other.Key == s.Key }
}

// origin is when a session's responses can first have been made. A copy can
// begin with the times of its original, so descent counts as well.
type origin struct {
	started  int64 // in Unix microseconds, as is activity
	descent  int
	activity int64 // shared by the transcripts with its id
}

func originOf(c *catalog.Snapshot, s *catalog.Session) origin {
	o := origin{started: s.StartedAt.UnixMicro(), activity: s.UpdatedAt.UnixMicro()}
	if s.Key != s.ID {
		o.activity = cmp.Or(c.ByID(s.ID), s).UpdatedAt.UnixMicro()
	}
	for _, ancestor := range c.Ancestors(s) {
		o.descent, o.started = o.descent+1, max(o.started, ancestor.StartedAt.UnixMicro())
	}
	return o
}

// byOrigin puts each session after those that it may have copied from.
func byOrigin(a, b *sessionUsage) int {
	if order := cmp.Compare(a.started, b.started); order != 0 {
		return order
	}
	// Of two sessions that begin alike, the one that went on is taken for the
	// copy. Of two states of one session, the later is the fuller.
	return cmp.Or(a.descent-b.descent, cmp.Compare(a.activity, b.activity),
		strings.Compare(a.ID, b.ID), b.UpdatedAt.Compare(a.UpdatedAt), cmp.Compare(b.Size, a.Size), strings.Compare(a.Key, b.Key))
}

// sources lists the sessions from which one may have copied responses: its
// ancestors, other forks of its origin, and whatever has its id or its start.
func sources(c *catalog.Snapshot, s *catalog.Session) []*catalog.Session {
	sources := c.Ancestors(s)
	for _, other := range c.Sessions() {
		if other.ID == s.ID || other.StartedAt.Equal(s.StartedAt) || s.ForkedFrom != "" && other.ForkedFrom == s.ForkedFrom {
			sources = append(sources, other)
		}
	}
	return sources
}

// subAgents lists those whose tokens count for s. Unlisted sessions, such as
// a client's warm-ups, are left out: they have rows of their own.
func subAgents(c *catalog.Snapshot, s *catalog.Session) []*catalog.Session {
	return slices.DeleteFunc(c.SubAgents(s), func(other *catalog.Session) bool {
		return other.Unlisted || !slices.ContainsFunc(c.Parents(other), sameAs(s))
	})
}
