// Package changes answers what the agents changed, and why a line is there.
//
// session.go lists one session's edits. log.go gathers those of all sessions by
// file, and history.go follows one file through renames and checkouts; none of
// them opens a turn. net.go has package compose join the edits of a file.
// For blame.go, tree.go and sources.go pick the files whose edits concern a text,
// and package blame says which edit wrote each line.
package changes

import (
	"cmp"
	"time"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/facts"
)

// Change is one edit of one file, without its diff. Its paths are absolute
// where the session has a working directory.
type Change struct {
	facts.Edit
	Session *catalog.Session
	// Copied says that a fork took the edit over from its original. Only a
	// session's own list has such edits.
	Copied bool
}

// Time is when the edit was made, or else when its turn began.
func (c *Change) Time() time.Time { return time.Unix(c.Unix, 0) }

// URL is the address of the call that made the edit.
func (c *Change) URL() string { return c.Session.TurnURL(c.Turn, c.Seq) }

// Counts reports whether the edit belongs in totals.
func (c *Change) Counts() bool { return c.Status == "" && !c.Copied }

// Totals sums the changes that count.
type Totals struct {
	Edits, Added, Removed int
	Uncounted             int // failed, undone, waiting or copied
}

func (t *Totals) add(c *Change) {
	if c.Counts() {
		t.Edits, t.Added, t.Removed = t.Edits+1, t.Added+c.Added, t.Removed+c.Removed
	} else {
		t.Uncounted++
	}
}

func changesIn(s *catalog.Session, f *facts.Session) []*Change {
	all := make([]*Change, 0, len(f.Edits))
	var latest int64
	for _, edit := range f.Edits {
		if edit.Path == "" {
			continue
		}
		edit.Path = parse.ResolvePath(s.Cwd, edit.Path)
		if edit.OldPath != "" {
			edit.OldPath = parse.ResolvePath(s.Cwd, edit.OldPath)
		}
		latest = max(latest, edit.Unix) // a clock that was set back does not reorder a session
		edit.Unix = latest
		all = append(all, &Change{Edit: edit, Session: s})
	}
	return all
}

// oldestFirst orders changes, with no ties.
func oldestFirst(a, b *Change) int {
	if a.Unix != b.Unix {
		return cmp.Compare(a.Unix, b.Unix)
	}
	return cmp.Or(cmp.Compare(a.Session.Key, b.Session.Key), a.Turn-b.Turn, a.Seq-b.Seq, a.Index-b.Index)
}

// identity is the same in every copy of an edit.
type identity struct {
	callID, name          string
	index, added, removed int
	unix                  int64
}

// A call id shorter than this may be a counter, which other sessions use too.
const uniqueIDBytes = 16

func (c *Change) identity() identity {
	id := identity{callID: c.CallID, name: parse.BaseName(c.Path), index: c.Index, added: c.Added, removed: c.Removed}
	if len(c.CallID) < uniqueIDBytes {
		id.name, id.unix = c.Path, c.Unix
	}
	return id
}

// owners knows the first session in which each edit was seen.
type owners map[identity]*catalog.Session

// isCopy enters an edit, and reports whether another session has it already.
func (o owners) isCopy(c *Change) bool {
	id := c.identity()
	owner, seen := o[id]
	if !seen {
		o[id] = c.Session
	}
	return seen && owner.Key != c.Session.Key
}
