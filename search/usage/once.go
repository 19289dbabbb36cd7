package usage

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"turnlog/search"
	"turnlog/search/store"
)

// seen is the responses that have been counted. Given sessions in the order of
// sortByOrigin, it leaves each response to the session that made it.
type seen map[uint64]struct{}

var seed = maphash.MakeSeed()

// first reports whether a session's nth response is new, and remembers it.
func (counted seen) first(s *search.Session, n int, r *store.Response) bool {
	id := r.ID
	if id == 0 { // then only another copy of the same session can be told to repeat it
		id = maphash.String(seed, s.ID) + uint64(n)
	}
	// Some local servers and proxies give many responses one id. Output is left
	// out because a copy made during a response has too little of it.
	key := maphash.Comparable(seed, [...]uint64{id, uint64(max(0, r.Input)), uint64(max(0, r.Cached)), uint64(max(0, r.CacheWrite))})
	before := len(counted)
	counted[key] = struct{}{}
	return len(counted) > before
}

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
func (m *Meter) sortByOrigin(sessions []*search.Session) {
	type origin struct {
		started  time.Time
		descent  int
		activity time.Time // shared by the transcripts with its id
	}
	origins := make(map[*search.Session]origin, len(sessions))
	for _, s := range sessions {
		o := origin{started: s.StartedAt, activity: cmp.Or(m.lib.Session(s.ID), s).UpdatedAt}
		for _, ancestor := range m.ancestors(s) {
			if o.descent++; ancestor.StartedAt.After(o.started) {
				o.started = ancestor.StartedAt
			}
		}
		origins[s] = o
	}
	slices.SortFunc(sessions, func(a, b *search.Session) int {
		x, y := origins[a], origins[b]
		// Of two sessions that begin alike, the one that went on is taken for the
		// copy. Of two states of one session, the later is the fuller.
		return cmp.Or(x.started.Compare(y.started), x.descent-y.descent, x.activity.Compare(y.activity),
			strings.Compare(a.ID, b.ID), b.UpdatedAt.Compare(a.UpdatedAt), cmp.Compare(b.Size, a.Size), strings.Compare(a.Key, b.Key))
	})
}
