// Package search knows what is on disk. It finds transcripts, keeps them parsed
// and indexed as they change, and answers queries.
//
// A transcript's way through it: scan.go finds the file, read.go parses it,
// write.go stores and indexes its turns, and catalog.go shows it. update.go
// drives those steps, and follow.go decides when.
package search

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"turnlog/search/roots"
	"turnlog/search/store"
)

// Library is the transcripts below some roots. It is safe for concurrent use.
type Library struct {
	dir    string
	index  atomic.Pointer[index]
	keeper *keeper // nil if there is no shelf

	onDamage      func()
	openedDamaged bool

	ctx   context.Context // ends at Close
	stop  context.CancelFunc
	tasks sync.WaitGroup
	wake  chan struct{} // tells the follower to look at the wishes below

	// writing is held by whoever reads transcripts into the index.
	writing sync.Mutex
	listing *listing // of the last scan

	mu            sync.Mutex
	roots         []roots.Root
	status        Status
	skipped       map[string]string
	missing       map[string]bool
	changed       chan struct{}
	scanWanted    bool
	rebuildWanted bool
	rebuilding    bool
	failure       error // of the index, which needs reopening
}

// Open opens the index in dir, or makes one. What it already holds can be read
// at once; Follow or Refresh brings it up to date. The caller must make sure
// that no other process uses dir.
func Open(dir string, all []roots.Root) (*Library, error) {
	x, damaged, err := openOrCreate(dir, false)
	if err != nil {
		return nil, cannotWrite(dir, err)
	}
	x.publish(all)
	l := &Library{dir: dir, roots: all, skipped: map[string]string{}, wake: make(chan struct{}, 1), changed: make(chan struct{})}
	l.ctx, l.stop = context.WithCancel(context.Background())
	l.index.Store(x)
	l.onDamage, l.openedDamaged = func() {}, damaged
	return l, nil
}

// OnDamage has tell called whenever a damaged index is thrown away to be built
// again, and at once if Open did that. Call it right after Open.
func (l *Library) OnDamage(tell func()) {
	if l.onDamage = tell; l.openedDamaged {
		tell()
	}
}

func cannotWrite(dir string, cause error) error {
	return fmt.Errorf("the index in %s cannot be written: %w", dir, cause)
}

// Close stops all work and closes the index.
func (l *Library) Close() error {
	l.update(l.stop)
	l.tasks.Wait()
	x := l.index.Load()
	x.use.Lock()
	defer x.use.Unlock()
	if x.closed {
		return nil
	}
	whole := l.failed() == nil && x.intact() == nil
	err := x.close()
	if err == nil && whole {
		seal(x.dir)
	}
	return err
}

// ErrClosed says that the library is shutting down, or cannot open its index.
var ErrClosed = errors.New("the index is closed")

// ErrDamaged says that a read met damage in the index, which is being repaired.
var ErrDamaged = store.ErrDamaged

// spawn runs a task that Close waits for. It reports false after Close.
func (l *Library) spawn(task func()) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ctx.Err() == nil {
		l.tasks.Go(task)
	}
	return l.ctx.Err() == nil
}

// using calls work with the index, which stays open meanwhile. Calls must not nest.
func (l *Library) using(work func(*index) error) error {
	for {
		x := l.index.Load()
		x.use.RLock()
		if !x.closed {
			defer x.use.RUnlock()
			return work(x)
		}
		x.use.RUnlock()
		if x == l.index.Load() {
			return ErrClosed
		}
	}
}

// update changes the library's state, and tells those who wait for Changed.
func (l *Library) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	close(l.changed)
	l.changed = make(chan struct{})
}

// pause waits for a time, or until Close.
func (l *Library) pause(duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-l.ctx.Done():
	}
}

// Changed returns a channel that is closed at the next change of the sessions
// or the status. Take it before reading them, so as to miss nothing.
func (l *Library) Changed() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.changed
}

// SetRoots changes where the library looks.
func (l *Library) SetRoots(all []roots.Root) {
	l.update(func() { l.roots, l.status.Searchable = all, false })
	l.Rescan(false)
}

func (l *Library) currentRoots() []roots.Root {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.roots
}

// Rescan asks a library that follows its files to look at all of them now, or
// with full to build its index anew. It does not wait.
func (l *Library) Rescan(full bool) {
	l.update(func() { l.scanWanted, l.rebuildWanted = true, l.rebuildWanted || full })
	l.nudge()
}

func (l *Library) nudge() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *Library) catalog() *catalog { return l.index.Load().catalog.Load() }

// Sessions lists the sessions by last activity. The slice is shared: copy it
// before changing it.
func (l *Library) Sessions() []*Session { return l.catalog().listed }

// Session returns the session with this Key, or nil.
func (l *Library) Session(key string) *Session { return l.catalog().byKey[key] }

// ByAlias returns the session with this second address, or nil.
func (l *Library) ByAlias(alias string) *Session {
	return l.catalog().find(func(s *Session) bool { return alias != "" && s.Alias == alias })
}

// ByFileID returns the session in this file, or nil.
func (l *Library) ByFileID(id string) *Session {
	return l.catalog().find(func(s *Session) bool { return s.FileID == id })
}

// Relatives finds the sessions that s comes from, and those that come from it.
func (l *Library) Relatives(s *Session) Relatives {
	c := l.catalog()
	r := Relatives{}
	if s.Parent != "" {
		r.Parent = c.byKey[urlSafe(s.Parent)]
	}
	if s.ForkedFrom != "" {
		r.ForkedFrom = c.byKey[urlSafe(s.ForkedFrom)]
	}
	for _, other := range c.listed {
		if other.childOf(s) {
			r.Children = append(r.Children, other)
		} else if other.ForkedFrom == s.ID && other.Key != s.Key {
			r.Forks = append(r.Forks, other)
		}
	}
	return r
}

// childOf looks at the copies too, since a fork may hold a copy of a sub-agent.
func (s *Session) childOf(parent *Session) bool {
	for _, twin := range s.copies {
		if twin.childOf(parent) {
			return true
		}
	}
	return s.Parent == parent.ID && s.Key != parent.Key
}
