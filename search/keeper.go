package search

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"slices"
	"sync"
	"time"

	"turnlog/parse/agents"
	"turnlog/search/keep"
)

// keeper brings the shelf in line with the choices. It deletes a copy only when
// something else holds all that the copy does: a newer copy, or an original
// that is no longer to be kept.
type keeper struct {
	*keep.Shelf
	// own says that the shelf's copies are this library's to show even if their
	// originals were outside its roots.
	own bool

	working sync.Mutex
	// settled has the entry with which a file was found to add nothing to its copies.
	settled map[string]*entry
}

// identity is what the copies and the originals of one session share.
type identity struct{ agent, id string }

func (s *Session) identity() identity { return identity{s.Agent, s.ID} }

func (k *keeper) copiesByIdentity() map[identity][]*keep.Copy {
	copies := map[identity][]*keep.Copy{}
	for _, c := range k.Copies() {
		copies[identity{c.Agent, c.ID}] = append(copies[identity{c.Agent, c.ID}], c)
	}
	return copies
}

// state sums up the stamps of an entry's files.
func (e *entry) state() string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, e.Stamp, e.Sides, e.Shared, e.Session.shape())))
}

func (s *Session) shape() (shape keep.Shape) {
	for _, turn := range s.Outline {
		shape = append(shape, turn.Shape)
	}
	return shape
}

func (s *Session) originOf(c *keep.Copy) bool { return c.Path == s.File && c.Row == s.Row }

// wanted returns the test for sessions that are to be kept. A sub-agent goes
// with its parent.
func wanted(choices keep.Choices, c *catalog) func(*Session) bool {
	verdicts := map[string]bool{}
	for _, key := range choices.Forgotten {
		verdicts[key] = false
	}
	for _, star := range choices.Stars {
		verdicts[star.Session] = true
	}
	const deepest = 8 // against a transcript that names itself as its ancestor
	return func(s *Session) bool {
		for depth := 0; s != nil && depth < deepest; depth++ {
			if verdict, chosen := verdicts[s.Key]; chosen {
				return verdict
			}
			if s.Parent == "" {
				break
			}
			s = c.byKey[urlSafe(s.Parent)]
		}
		return choices.All
	}
}

// keepUp makes the copies that are due, and drops those that are not wanted.
// A session that cannot be copied does not hold up the others.
func (l *Library) keepUp() error {
	k := l.keeper
	if k == nil {
		return nil
	}
	k.working.Lock()
	defer k.working.Unlock()
	choices, err := k.Choices()
	if err != nil {
		return l.keepProblem(err)
	}
	c, copies := l.catalog(), k.copiesByIdentity()
	isWanted := wanted(choices, c)
	// Pages show the space used, and how many copies are still to be made.
	told, toldAt := k.Copies(), time.Now()
	tell := func() {
		if now := k.Copies(); !slices.Equal(now, told) {
			told = now
			l.update(func() {})
		}
		toldAt = time.Now()
	}
	defer tell()
	var failure error
	for _, s := range c.sessions {
		if time.Since(toldAt) > time.Second {
			tell()
		}
		var err error
		switch own := copies[s.identity()]; {
		case l.ctx.Err() != nil:
			return ErrClosed
		case s.Kept || len(s.Outline) == 0:
		case isWanted(s):
			err = l.keepSession(c, s, own)
		default:
			err = k.release(s, own)
		}
		// A file that has just gone is no failure.
		if err != nil && failure == nil && !(errors.Is(err, fs.ErrNotExist) && stampAt(s.File) == stamp{}) {
			failure = fmt.Errorf("%s could not be kept: %w", s.File, err)
		}
	}
	return l.keepProblem(failure)
}

func (l *Library) keepProblem(err error) error {
	problem := ""
	if err != nil && l.ctx.Err() == nil {
		problem = err.Error()
	}
	if problem != l.Status().KeepProblem {
		l.update(func() { l.status.KeepProblem = problem })
	}
	return err
}

func (l *Library) keepSession(c *catalog, s *Session, copies []*keep.Copy) error {
	k := l.keeper
	if k.settled[s.name] == s.entry && len(copies) > 0 {
		return nil
	}
	state := s.entry.state()
	if slices.ContainsFunc(copies, func(old *keep.Copy) bool { return s.originOf(old) && old.State == state }) {
		k.settled[s.name] = s.entry
		return nil
	}
	var earlier *keep.Reader
	if i := slices.IndexFunc(copies, s.originOf); i >= 0 {
		var err error
		if earlier, err = keep.Read(copies[i].Archive); err != nil {
			return err
		}
	}
	manifest := keep.Manifest{
		Format: s.Format, Agent: s.Agent, ID: s.ID, Path: s.File, Row: s.Row, FileID: s.FileID,
		Size: s.Size, Modified: s.Modified, State: state,
	}
	if !s.Untitled {
		manifest.Title = s.Title
	}
	draft, err := k.Draft(l.ctx, manifest, agents.Named(s.Format), s.entry.sidePaths(), earlier)
	if earlier != nil {
		_ = earlier.Close() // it was only read
	}
	if err != nil {
		return err
	}
	defer draft.Discard()
	if slices.ContainsFunc(copies, func(old *keep.Copy) bool { return old.Shape.Covers(draft.Shape) && !draft.Shape.Covers(old.Shape) }) {
		k.settled[s.name] = s.entry // the original is a shortened one
		return nil
	}
	if _, err := k.Add(draft, urlSafe(s.Agent+"-"+s.ID)); err != nil {
		return err
	}
	for _, old := range copies {
		ofAnother := c.find(func(other *Session) bool { return other != s && !other.Kept && other.originOf(old) }) != nil
		if draft.Shape.Covers(old.Shape) && (s.originOf(old) || !ofAnother && !hasOrphans(old)) {
			err = errors.Join(err, k.Remove(old))
		}
	}
	return err
}

// release drops the copies of a session that is not to be kept, if its
// original still has all that they do.
func (k *keeper) release(s *Session, copies []*keep.Copy) (err error) {
	for _, c := range copies {
		if s.originOf(c) && (s.Row != "" || stampAt(s.File) == s.entry.Stamp) && s.shape().Covers(c.Shape) && !hasOrphans(c) {
			err = errors.Join(err, k.Remove(c))
		}
	}
	return err
}

func hasOrphans(c *keep.Copy) bool {
	r, err := keep.Read(c.Archive)
	if err != nil {
		return true
	}
	defer r.Close()
	return len(r.Orphans()) > 0
}

const (
	keepPause      = 500 * time.Millisecond
	keepCostFactor = 10 // copying a running session takes one part in so many of the time
	longestPause   = time.Minute
)

// followKeeping keeps up after every change, and now and then after a failure.
func (l *Library) followKeeping() {
	for l.ctx.Err() == nil {
		changed, start := l.Changed(), time.Now()
		var retry <-chan time.Time
		if l.Status().Searchable && l.keepUp() != nil {
			retry = time.After(longestRetry)
		}
		l.pause(min(max(keepPause, keepCostFactor*time.Since(start)), longestPause))
		select {
		case <-changed:
		case <-retry:
		case <-l.ctx.Done():
		}
	}
}
