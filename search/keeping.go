package search

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"turnlog/search/keep"
)

// KeepIn gives the library a shelf for copies and stars. Call it right after
// Open. A library for other than the usual roots does not own the shelf, and
// shows only the copies of what was below its own.
func (l *Library) KeepIn(shelf *keep.Shelf, own bool) {
	l.keeper = &keeper{Shelf: shelf, own: own, settled: map[string]*entry{}}
}

// ErrNoShelf is the answer to keeping or starring in a library without a shelf.
var ErrNoShelf = errors.New("nothing can be kept or starred in a run that shows named paths")

// CanKeep reports whether the library has a shelf.
func (l *Library) CanKeep() bool { return l.keeper != nil }

// Choices returns what is starred, and whether everything is kept. If the file
// cannot be read, Status.KeepProblem says so.
func (l *Library) Choices() keep.Choices {
	if l.keeper == nil {
		return keep.Choices{}
	}
	choices, _ := l.keeper.Choices()
	return choices
}

func (l *Library) choose(change func(*keep.Choices)) error {
	if l.keeper == nil {
		return ErrNoShelf
	}
	defer l.update(func() {})
	return l.keeper.Choose(change)
}

// KeepAll turns the keeping of every session on or off. The copies follow in
// the background, or with the next Refresh. Turning it off deletes only the
// copies whose originals are still whole.
func (l *Library) KeepAll(on bool) error { return l.choose(func(c *keep.Choices) { c.All = on }) }

// SetStar stars a turn or keep.WholeSession, or takes the star off. A starred
// session is kept.
func (l *Library) SetStar(s *Session, turn int, on bool) error {
	if _, ok := s.Turn(turn); on && !ok && turn != keep.WholeSession {
		return ErrNotFound
	}
	err := l.choose(func(c *keep.Choices) {
		c.Stars = slices.DeleteFunc(c.Stars, func(star keep.Star) bool { return star.Session == s.Key && star.Turn == turn })
		if on {
			c.Stars = append(c.Stars, keep.Star{Session: s.Key, Turn: turn, At: time.Now().UTC()})
			c.Forgotten = slices.DeleteFunc(c.Forgotten, func(key string) bool { return key == s.Key })
		}
	})
	if err != nil || !on || s.Kept {
		return err
	}
	// A star promises a copy, so the caller should hear if there is none. If
	// copying is under way, that is left to get to it.
	if !l.keeper.working.TryLock() {
		return nil
	}
	defer l.keeper.working.Unlock()
	defer l.update(func() {}) // for the pages that show the copy
	l.keeper.Reload()
	return l.keepSession(l.catalog(), s, l.keeper.copiesByIdentity()[s.identity()])
}

// Forget deletes a session's copies and stars, and its sub-agents' too. If its
// original still exists, that stays, and is not kept again unless it is starred.
func (l *Library) Forget(s *Session) error {
	family := []*Session{s}
	for i := 0; i < len(family); i++ {
		for _, other := range l.catalog().sessions {
			if other.childOf(family[i]) && !slices.Contains(family, other) {
				family = append(family, other)
			}
		}
	}
	err := l.choose(func(c *keep.Choices) {
		for _, s := range family {
			c.Stars = slices.DeleteFunc(c.Stars, func(star keep.Star) bool { return star.Session == s.Key })
			if !s.Kept && !slices.Contains(c.Forgotten, s.Key) {
				c.Forgotten = append(c.Forgotten, s.Key)
			}
		}
	})
	if err != nil {
		return err
	}
	l.keeper.working.Lock()
	l.keeper.Reload() // nothing may have read the shelf yet, and another process may have added to it
	for _, s := range family {
		for _, c := range l.CopiesOf(s) {
			err = errors.Join(err, l.keeper.Remove(c))
		}
	}
	l.keeper.working.Unlock()
	l.writing.Lock()
	defer l.writing.Unlock()
	_, refreshErr := l.bringUp(false, nil)
	return cmp.Or(err, refreshErr)
}

// CopiesOf lists the copies that a session is shown from or stands for, the
// one that it is read from or the newest first.
func (l *Library) CopiesOf(s *Session) (copies []*keep.Copy) {
	if l.keeper == nil {
		return nil
	}
	for _, c := range l.keeper.Copies() {
		switch {
		case c.Archive == s.name:
			copies = slices.Insert(copies, 0, c)
		case c.Agent == s.Agent && c.ID == s.ID && s.shape().Covers(c.Shape) && (s.Kept || s.originOf(c) || stampAt(c.Path) == stamp{}):
			copies = append(copies, c)
		}
	}
	return copies
}

// FullerCopy returns the kept session that has what this one's original has lost, or nil.
func (l *Library) FullerCopy(s *Session) *Session {
	return l.catalog().find(func(other *Session) bool {
		return other.Kept && !s.Kept && other.identity() == s.identity() && other.File == s.File
	})
}

// Shelved sums up what is kept.
type Shelved struct {
	Dir    string
	Copies int
	Bytes  int64
	Due    int        // transcripts that are to be kept, and have no copy yet
	Only   []*Session // those that exist as a copy alone, by last activity
}

// Shelved sums up what is kept.
func (l *Library) Shelved() (sum Shelved) {
	if l.keeper == nil {
		return sum
	}
	sum.Dir = l.keeper.Dir()
	for _, c := range l.keeper.Copies() {
		sum.Copies, sum.Bytes = sum.Copies+1, sum.Bytes+c.Bytes
	}
	c, copies := l.catalog(), l.keeper.copiesByIdentity()
	isWanted := wanted(l.Choices(), c)
	for _, s := range c.sessions {
		if len(s.Outline) > 0 && copies[s.identity()] == nil && isWanted(s) {
			sum.Due++
		}
	}
	sum.Only = slices.DeleteFunc(slices.Clone(l.Sessions()), func(s *Session) bool { return !s.Kept })
	return sum
}

// ExpiryWarning is how long ahead people are told of their agents' deletions.
const ExpiryWarning = 7 * 24 * time.Hour

// Expiry says how many sessions in one root their agent will soon delete.
type Expiry struct {
	Agent    string // its label
	MaxAge   time.Duration
	Setting  string // where that can be changed
	Sessions int
}

// Expiring counts the sessions that are not being kept, and that their agent
// may have deleted by a given time. Sub-agents are not counted.
func (l *Library) Expiring(by time.Time) (expiring []Expiry) {
	c := l.catalog()
	isWanted := wanted(l.Choices(), c)
	forgotten := l.Choices().Forgotten
	for _, root := range l.currentRoots() {
		if root.Retention == nil || c.perRoot[root.Name] == 0 {
			continue
		}
		rule := root.Retention()
		expiry := Expiry{Agent: root.Agent, MaxAge: rule.MaxAge, Setting: rule.Setting}
		for _, s := range c.listed {
			if rule.MaxAge > 0 && s.Root == root.Name && !s.Kept && s.Parent == "" && s.Modified.Add(rule.MaxAge).Before(by) &&
				!isWanted(s) && !slices.Contains(forgotten, s.Key) {
				expiry.Sessions++
			}
		}
		if expiry.Sessions > 0 {
			expiring = append(expiring, expiry)
		}
	}
	return expiring
}
