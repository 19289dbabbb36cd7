package catalog

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/btree"

	"turnlog/search/projects"
)

// Snapshot is the catalog at one moment.
type Snapshot struct {
	tables
	// Lists are made on first use, since most snapshots of a running agent are never read.
	all, listed func() []*Session
}

// tables are B-trees, which share their unchanged nodes with their copies.
type tables struct {
	byKey      *btree.Map[string, *Session]
	byChange   *btree.Map[uint64, *Session]
	byActivity *btree.BTreeG[*Session]
	links      *btree.BTreeG[link]
	unfinished *btree.BTreeG[*Session] // the listed ones that are in the middle of a turn, by activity

	perRoot     map[string]int // listed sessions
	projects    *projects.Grouping
	change      uint64
	firstChange uint64 // tells one Builder's snapshots from another's
}

func newSnapshot(t tables) *Snapshot {
	c := &Snapshot{tables: t, all: sync.OnceValue(t.byActivity.Items)}
	c.listed = sync.OnceValue(func() []*Session {
		if c.Count() == len(c.all()) {
			return slices.Clip(c.all())
		}
		return filter(c.all(), func(s *Session) bool { return !s.Unlisted })
	})
	return c
}

func filter(sessions []*Session, keep func(*Session) bool) (kept []*Session) {
	for _, s := range sessions {
		if keep(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// ByActivity orders sessions as a Snapshot lists them: the last active first.
func ByActivity(a, b *Session) int {
	if order := b.UpdatedAt.Compare(a.UpdatedAt); order != 0 {
		return order
	}
	return strings.Compare(a.Key, b.Key)
}

// Sessions lists the sessions by last activity, without the Unlisted. The slice
// is shared: copy it before changing it.
func (c *Snapshot) Sessions() []*Session { return c.listed() }

// All is Sessions with the Unlisted.
func (c *Snapshot) All() []*Session { return c.all() }

// Recent yields what All lists, for a caller that stops early.
func (c *Snapshot) Recent(yield func(*Session) bool) { c.byActivity.Scan(yield) }

// Count returns how many sessions are listed.
func (c *Snapshot) Count() (count int) {
	for _, inRoot := range c.perRoot {
		count += inRoot
	}
	return count
}

// CountIn returns how many sessions of one root are listed.
func (c *Snapshot) CountIn(root string) int { return c.perRoot[root] }

// Session returns the session with this Key, or nil.
func (c *Snapshot) Session(key string) *Session {
	s, _ := c.byKey.Get(key)
	return s
}

// Candidates lists the sessions that an id may mean as a person gives it, the last active
// first: the one with this Key, or else all whose Key starts so. It considers only the visible.
func (c *Snapshot) Candidates(id string, visible func(*Session) bool) (found []*Session) {
	if id = strings.TrimSpace(id); id == "" {
		return nil
	}
	for _, start := range []string{id, strings.ToLower(id)} {
		if s := c.Session(start); s != nil && visible(s) {
			return []*Session{s}
		}
		c.byKey.Ascend(start, func(key string, s *Session) bool {
			starts := strings.HasPrefix(key, start)
			// Some sub-agents' ids start with their parent's, and that part means the parent.
			meansParent := s.Parent != "" && strings.HasPrefix(key, KeyOf(s.Parent)) && len(start) <= len(KeyOf(s.Parent))
			if starts && !meansParent && visible(s) {
				found = append(found, s)
			}
			return starts
		})
		if len(found) > 0 {
			break
		}
	}
	slices.SortFunc(found, ByActivity)
	return found
}

// WithID lists the sessions that have this id of an agent's. Usually there is one.
func (c *Snapshot) WithID(id string) []*Session {
	return slices.DeleteFunc(c.wanting(KeyOf(id)), func(s *Session) bool { return s.ID != id })
}

// wanting lists the session that has a key, and those that have it with a suffix.
func (t *tables) wanting(key string) (sessions []*Session) {
	if s, found := t.byKey.Get(key); found {
		sessions = append(sessions, s)
	}
	suffixed := key + suffixMark
	t.byKey.Ascend(suffixed, func(other string, s *Session) bool {
		rival := strings.HasPrefix(other, suffixed)
		if rival {
			sessions = append(sessions, s)
		}
		return rival
	})
	return sessions
}

// ByAlias returns the session with this second address, or nil.
func (c *Snapshot) ByAlias(alias string) *Session {
	return c.find(func(s *Session) bool { return s.hasAlias && s.Fields().Alias == alias })
}

// ByFileID returns the session in this file, or nil.
func (c *Snapshot) ByFileID(id string) *Session {
	return c.find(func(s *Session) bool { return strings.HasSuffix(id, s.Below) && s.FileID() == id })
}

func (c *Snapshot) find(test func(*Session) bool) *Session {
	for s := range c.Recent {
		if s.matches(test) {
			return s
		}
	}
	return nil
}

// Change is a number that differs between the snapshots of one Builder whenever
// their sessions do. It only rises, also from one Builder to the next.
func (c *Snapshot) Change() uint64 { return c.change }

// ChangedSince yields the sessions that are new or changed since the snapshot
// with this Change.
func (c *Snapshot) ChangedSince(change uint64) iter.Seq[*Session] {
	return func(yield func(*Session) bool) {
		c.byChange.Ascend(change+1, func(_ uint64, s *Session) bool { return yield(s) })
	}
}
