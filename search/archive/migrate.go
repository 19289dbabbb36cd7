package archive

import (
	"slices"
	"strings"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/marks"
)

// Version 1 of keeping.json names a starred turn by its number alone, and version 1
// of the copies left several zips for a session that was rewound, each shown as a
// session of its own. Before those zips are merged, they tell which turn a star meant.

// migrateStars gives anchors to the stars of version 1 whose sessions are in the catalog.
func (k *Keeper) migrateStars(c *catalog.Snapshot) error {
	m, err := k.marks.Current()
	if err != nil {
		return nil
	}
	type starID struct {
		session string
		turn    int
	}
	migrated := map[starID]marks.Star{}
	for _, star := range m.Stars {
		if star.Anchor == nil && (star.Turn != marks.WholeSession || strings.Contains(star.Session, "~")) {
			if now := k.migrate(c, star); now != star {
				migrated[starID{star.Session, star.Turn}] = now
			}
		}
	}
	if len(migrated) == 0 {
		return nil
	}
	defer k.changed()
	return k.marks.Update(func(m *marks.Marks) {
		for i, star := range m.Stars {
			if now, found := migrated[starID{star.Session, star.Turn}]; found && star.Anchor == nil {
				m.Stars[i] = now
			}
		}
	})
}

// turnState is the turn that had some number while the transcript had some time.
type turnState struct {
	modified time.Time
	started  int64
	anchor   catalog.Anchor
}

func (k *Keeper) migrate(c *catalog.Snapshot, star marks.Star) marks.Star {
	s, copies, onCopy := k.starredSession(c, star.Session)
	if s == nil {
		return star
	}
	if star.Session = s.Key; star.Turn == marks.WholeSession {
		return star
	}
	var states []turnState
	for _, copied := range copies {
		states = append(states, stateIn(copied, star.Turn)...)
	}
	turn, stays := s.Fields().Renumbering.Now(star.Turn)
	if i, found := s.Turn(turn); stays && found && !onCopy && !s.Kept {
		states = append(states, turnState{s.Modified, s.Outline[i].Unix, s.Outline[i].Anchor})
	}
	if len(states) == 0 {
		return star
	}
	// The last state before the star is what the person saw, unless the turn that
	// replaced it had started by then.
	chosen := states[0]
	for _, next := range states[1:] {
		if !next.modified.After(star.At) || chosen.modified.Unix() < next.started && next.started <= star.At.Unix() {
			chosen = next
		}
	}
	star.Anchor = &chosen.anchor
	return star
}

// starredSession finds the session that a key stands for now, and the copies that
// the star may have been set on. OnCopy says that the key was a copy's own.
func (k *Keeper) starredSession(c *catalog.Snapshot, key string) (s *catalog.Session, copies []*Copy, onCopy bool) {
	plain, _, _ := strings.Cut(key, "~")
	if main := c.Session(plain); main != nil && plain != key && (c.Session(key) == nil || c.Session(key).Kept) {
		copies = slices.DeleteFunc(k.copiesOf(c, main), func(copied *Copy) bool {
			return !slices.ContainsFunc([]string{copied.FileID, copied.Path + copied.Row, copied.Zip}, func(name string) bool {
				return catalog.SuffixedKey(copied.ID, name) == key
			})
		})
		if len(copies) > 0 {
			return main, copies, true
		}
	}
	if s = c.Session(key); s == nil {
		return nil, nil, false
	}
	return s, k.copiesOf(c, s), false
}

// stateIn returns nothing if the copy lacks the turn or cannot be read.
func stateIn(c *Copy, turn int) []turnState {
	r, err := OpenCopy(c.Zip)
	if err != nil {
		return nil
	}
	defer r.Close()
	session, err := r.latest().parse(nil)
	if err != nil {
		return nil
	}
	turn, stays := session.Renumbering.Now(turn)
	for i, anchor := range catalog.Anchors(nil, session.Turns) {
		if stays && session.Turns[i].ID == turn {
			return []turnState{{c.Modified, session.Turns[i].StartedAt.Unix(), anchor}}
		}
	}
	return nil
}
