package archive

import (
	"context"
	"errors"
	"slices"

	"turnlog/search/catalog"
	"turnlog/search/marks"
)

// Catalog is what a Keeper needs to know of the index.
type Catalog interface {
	Snapshot() *catalog.Snapshot
	Scope() Scope
	// Searchable reports whether the snapshot has every transcript.
	Searchable() bool
}

// Keeper carries out the person's choices about copies and stars. It is safe for concurrent use.
//
// A copy that exists is kept up to date, whatever the marks say. One is deleted
// only when the person has asked for that, and then only if they forget the
// session or its original has all that it does.
type Keeper struct {
	archive *Archive
	marks   *marks.Store
	catalog Catalog
	changed func() // tells pages and the index that copies or marks have changed
	schedule
}

// NewKeeper returns a Keeper that does nothing by itself until Follow.
func NewKeeper(a *Archive, m *marks.Store, c Catalog, changed func()) *Keeper {
	return &Keeper{archive: a, marks: m, catalog: c, changed: changed}
}

// copiesOf lists, oldest first, the copies that belong in a session's one zip.
func (k *Keeper) copiesOf(c *catalog.Snapshot, s *catalog.Session) []*Copy {
	return slices.DeleteFunc(k.archive.WithID(s.Agent, s.ID), func(copied *Copy) bool {
		switch {
		case copied.ID == "": // nothing is known of it but its name
			return !copied.Damaged || s.Kept
		case copied.Zip == s.Archive || copied.Path == s.File && copied.Row == s.Row:
			return false
		}
		return !k.catalog.Scope().Continues(copied, s) || hasOwnOriginal(c, copied)
	})
}

// hasOwnOriginal reports whether a copy's original exists, and has not been superseded.
func hasOwnOriginal(c *catalog.Snapshot, copied *Copy) bool {
	for _, s := range c.WithID(copied.ID) {
		for _, file := range append([]*catalog.Session{s}, s.Duplicates()...) {
			its, shown := file.Fields().Copy, s.Fields().Copy
			superseded := its.Of != "" && its.Of == shown.Of && its.Rank < shown.Rank
			if !file.Kept && !superseded && file.File == copied.Path && file.Row == copied.Row {
				return true
			}
		}
	}
	return false
}

// allCopiesOf adds to copiesOf those of identical files elsewhere.
func (k *Keeper) allCopiesOf(c *catalog.Snapshot, s *catalog.Session) []*Copy {
	own := k.copiesOf(c, s)
	return slices.DeleteFunc(k.archive.WithID(s.Agent, s.ID), func(copied *Copy) bool {
		return copied.ID != "" && !slices.Contains(own, copied) && !s.HasOriginal(copied.Path, copied.Row)
	})
}

// Marks returns the marks as they were last read.
func (k *Keeper) Marks() *marks.Marks {
	m, _ := k.marks.Current()
	return m
}

// needsWork reports whether keep has anything to do. It reads no file.
func (k *Keeper) needsWork(c *catalog.Snapshot, s *catalog.Session) bool {
	copies := k.copiesOf(c, s)
	switch {
	case s.Kept || len(copies) > 1:
		return len(copies) > 1
	case len(copies) == 0:
		return len(s.Outline) > 0 && k.Marks().Keeps(c, s)
	}
	return copies[0].Damaged || copies[0].State != s.State || k.isUnwanted(c, s) && copies[0].redundant()
}

func (k *Keeper) isUnwanted(c *catalog.Snapshot, s *catalog.Session) bool {
	m, err := k.marks.Current()
	return err == nil && m.TurnedOff && !m.Keeps(c, s)
}

// redundant reports whether a copy holds no more than its original did.
func (c *Copy) redundant() bool { return c.Earlier == 0 && !c.HasGone && c.Problem == "" }

// keep makes, updates or merges a session's copy. With release, or after keeping
// was turned off, it deletes a copy that is neither wanted nor needed.
func (k *Keeper) keep(ctx context.Context, c *catalog.Snapshot, s *catalog.Session, release bool) error {
	err := k.archive.locked(ctx, func(t transaction) error {
		k.marks.Reload() // another process may just have forgotten it
		copies := k.copiesOf(c, s)
		var err error
		switch {
		case !k.needsWork(c, s):
		case s.Kept:
			err = t.rewrite(copies, nil, nil)
		case len(copies) == 1 && !copies[0].Damaged && t.equalsOriginal(copies[0], s):
			t.amend(copies[0], func(c *Copy) { c.State = s.State })
		default:
			err = t.rewrite(copies, s, nil)
		}
		if err != nil || s.Kept || !k.isUnwanted(c, s) && !(release && !k.Marks().Keeps(c, s)) {
			return err
		}
		if copies = k.copiesOf(c, s); len(copies) == 1 && copies[0].redundant() && t.equalsOriginal(copies[0], s) {
			return t.remove(copies[0].Zip)
		}
		return nil
	})
	if errors.Is(err, errNotNow) {
		return nil
	}
	return err
}

// KeepAll turns the keeping of every session on or off. The copies follow with the next Sync.
func (k *Keeper) KeepAll(on bool) error {
	defer k.changed()
	if on {
		k.verifyAllNext.Store(true)
	}
	return k.marks.Update(func(m *marks.Marks) { m.KeepAll, m.TurnedOff = on, !on })
}

// NotCopiedError is the error of a star or note that was saved, but whose session could not be kept.
type NotCopiedError struct{ Cause error }

func (e NotCopiedError) Error() string {
	return "it is saved, but the session could not be copied yet: " + e.Cause.Error()
}

// SetStar stars a turn or marks.WholeSession, or takes the star off. It returns
// once the session is kept, since the agent may rewind the turn a moment later.
func (k *Keeper) SetStar(ctx context.Context, s *catalog.Session, turn int, on bool) error {
	if _, exists := s.Turn(turn); on && !exists && turn != marks.WholeSession {
		return catalog.ErrNotFound
	}
	return k.mark(ctx, s, on, func(m *marks.Marks, c *catalog.Snapshot) { m.SetStar(c, s, turn, on) })
}

// SetNote is SetStar for a turn's note, which "" deletes.
func (k *Keeper) SetNote(ctx context.Context, s *catalog.Session, turn int, text string) error {
	if _, exists := s.Turn(turn); !exists {
		return catalog.ErrNotFound
	}
	return k.mark(ctx, s, text != "", func(m *marks.Marks, c *catalog.Snapshot) { m.SetNote(c, s, turn, text) })
}

// DeleteNote deletes a note by its ID, as is needed for one whose turn is gone.
func (k *Keeper) DeleteNote(ctx context.Context, s *catalog.Session, id string) error {
	return k.mark(ctx, s, false, func(m *marks.Marks, _ *catalog.Snapshot) { m.DeleteNote(s.MainKey(), id) })
}

// mark saves a change that puts a mark on a session or takes one off, and then makes or drops its copy.
func (k *Keeper) mark(ctx context.Context, s *catalog.Session, on bool, change func(*marks.Marks, *catalog.Snapshot)) error {
	c := k.catalog.Snapshot()
	defer k.changed()
	if err := k.migrateStars(c); err != nil {
		return err
	}
	if err := k.marks.Update(func(m *marks.Marks) { change(m, c) }); err != nil {
		return err
	}
	if s = c.Session(s.MainKey()); s == nil {
		return nil
	}
	if on {
		if err := k.keep(ctx, c, s, false); err != nil {
			return NotCopiedError{err}
		}
		return nil
	}
	var err error
	for _, member := range family(c, s) {
		if len(k.copiesOf(c, member)) > 0 && !k.Marks().Keeps(c, member) {
			err = errors.Join(err, k.keep(ctx, c, member, true))
		}
	}
	return err
}

func family(c *catalog.Snapshot, s *catalog.Session) []*catalog.Session {
	return append([]*catalog.Session{s}, c.SubAgents(s)...)
}

// Forget deletes the copies and stars of a session and of its sub-agents. An
// original that still exists is not kept again unless it is starred.
func (k *Keeper) Forget(ctx context.Context, s *catalog.Session) error {
	c := k.catalog.Snapshot()
	members := family(c, s)
	return k.forget(ctx, members, (*marks.Marks).Forget, func(t transaction, member *catalog.Session) (err error) {
		for _, copied := range k.allCopiesOf(c, member) {
			err = errors.Join(err, t.remove(copied.Zip))
		}
		return err
	})
}

// ForgetEarlier deletes the earlier versions of a session and of its sub-agents,
// with the stars of their turns. The latest version stays kept.
func (k *Keeper) ForgetEarlier(ctx context.Context, s *catalog.Session) error {
	c := k.catalog.Snapshot()
	return k.forget(ctx, family(c, s), (*marks.Marks).ForgetEarlier, func(t transaction, member *catalog.Session) (err error) {
		for _, copied := range k.allCopiesOf(c, member) {
			// The original may have been scrubbed since the copy was last brought up to date.
			var original *catalog.Session
			if !member.Kept {
				original = member
			}
			if copied.Earlier > 0 || original != nil && (copied.State != original.State || copied.HasGone) {
				err = errors.Join(err, t.rewrite([]*Copy{copied}, original, func(d *draft) { d.dropEarlier(original != nil) }))
			}
		}
		return err
	})
}

func (d *draft) dropEarlier(withGone bool) {
	d.versions, d.compared, d.changed = d.versions[len(d.versions)-1:], 0, true
	if withGone {
		clear(d.versions[0].gone)
	}
}

func (k *Keeper) forget(ctx context.Context, members []*catalog.Session, unmark func(*marks.Marks, []*catalog.Session), erase func(transaction, *catalog.Session) error) error {
	defer k.changed()
	defer k.archive.SaveCache()
	if err := k.marks.Update(func(m *marks.Marks) { unmark(m, members) }); err != nil {
		return err
	}
	return k.archive.locked(ctx, func(t transaction) (err error) {
		for _, member := range members {
			err = errors.Join(err, erase(t, member))
		}
		return errors.Join(err, t.removeDamaged(members))
	})
}
