// Package indexer keeps an index up to date with the transcripts. One goroutine
// does all the writing, and others send it requests.
//
// loop.go decides when to do what, run.go which files to read, and read.go reads one.
package indexer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/search/index"
	"turnlog/search/projects"
	"turnlog/search/roots"
	"turnlog/search/scan"
	"turnlog/search/status"
)

// Options are what an Indexer works with.
type Options struct {
	Folder *index.Folder
	Roots  []roots.Root
	// Listing is of those roots, for the first scan to use in place of a walk. Optional.
	Listing *scan.Listing
	// Archive has the copies that stand in for originals which are gone. Optional.
	Archive *archive.Archive
	// OwnsArchive says that those are shown even if their originals were outside the roots.
	OwnsArchive bool
	Disk        *projects.Disk // is told the folders of the sessions
	Changed     *status.Signal // is notified when the catalog or the status changes
	OnPoll      func()         // is called at each scan, and twice a second while following
	OnDamage    func()         // is called when a damaged index is thrown away
}

// Indexer is safe for concurrent use.
type Indexer struct {
	opts Options
	ctx  context.Context // ends at Close
	stop context.CancelFunc
	done chan struct{}
	wake chan struct{}

	mu       sync.Mutex
	requests []func(*loop)
	state    state
}

// state is what the loop tells other goroutines. Its maps are replaced rather than changed.
type state struct {
	status.Index
	roots      []roots.Root
	skipped    map[string]string
	missing    map[string]bool
	rebuilding int // requests that are not done yet
}

// Start returns an Indexer that does nothing until it is asked to.
func Start(opts Options) *Indexer {
	x := &Indexer{opts: opts, done: make(chan struct{}), wake: make(chan struct{}, 1), state: state{roots: opts.Roots}}
	x.ctx, x.stop = context.WithCancel(context.Background())
	go func() {
		defer close(x.done)
		newLoop(x).run()
	}()
	return x
}

// Close stops the work. The caller closes the Folder afterwards.
func (x *Indexer) Close() {
	x.stop()
	<-x.done
}

// send has the loop's goroutine call request. It does not wait.
func (x *Indexer) send(request func(*loop)) {
	x.mu.Lock()
	x.requests = append(x.requests, request)
	x.mu.Unlock()
	x.Wake()
}

// Wake has the indexer look at the archive's changes. It does not wait.
func (x *Indexer) Wake() {
	select {
	case x.wake <- struct{}{}:
	default:
	}
}

func (x *Indexer) takeRequests() (requests []func(*loop)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	requests, x.requests = x.requests, nil
	return requests
}

// update changes the state, and tells those who wait for a change.
func (x *Indexer) update(change func(*state)) {
	x.mu.Lock()
	change(&x.state)
	x.mu.Unlock()
	x.opts.Changed.Notify()
}

func (x *Indexer) current() state {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.state
}

// Follow keeps the index up to date from now on. For the budget, see scan.WatchBudget.
func (x *Indexer) Follow(watchBudget int) { x.send(func(l *loop) { l.follow(watchBudget) }) }

// SetRoots changes where the indexer looks.
func (x *Indexer) SetRoots(all []roots.Root) {
	x.update(func(s *state) { s.roots, s.Searchable = all, false })
	x.Rescan(false)
}

// Republish has the catalog take up a change of its overlay. The channel is closed once it has.
func (x *Indexer) Republish() <-chan struct{} {
	done := make(chan struct{})
	x.send(func(l *loop) {
		if !l.failing {
			l.publish(l.folder.Writer())
		}
		close(done)
	})
	return done
}

// Roots returns where the indexer looks.
func (x *Indexer) Roots() []roots.Root { return x.current().roots }

// Scope says which kept copies belong with the roots.
func (x *Indexer) Scope() archive.Scope {
	return archive.Scope{Roots: x.Roots(), Owner: x.opts.OwnsArchive}
}

// Snapshot returns the catalog as it is now.
func (x *Indexer) Snapshot() *catalog.Snapshot { return x.opts.Folder.View().Catalog }

// Searchable reports whether the messages of every transcript are indexed.
func (x *Indexer) Searchable() bool { return x.current().Searchable }

// Rescan has the indexer look at all files now, or with rebuild build the index anew. It does not wait.
func (x *Indexer) Rescan(rebuild bool) { x.requestScan(rebuild) }

// answer is the outcome of a request that someone waits for.
type answer struct {
	status.Refresh
	err error
}

func (x *Indexer) requestScan(rebuild bool) <-chan answer {
	if rebuild {
		x.update(func(s *state) { s.rebuilding++ })
	}
	reply := make(chan answer, 1)
	x.send(func(l *loop) {
		if l.scanWaiters = append(l.scanWaiters, reply); rebuild {
			l.rebuilds++
		}
	})
	return reply
}

// Scan is Rescan, but waits until every transcript's messages can be searched.
func (x *Indexer) Scan(rebuild bool) (status.Refresh, error) { return x.await(x.requestScan(rebuild)) }

// Settle waits until the archive's changes are shown, the details are indexed,
// and text that is to be erased has left the index's files.
func (x *Indexer) Settle() error {
	reply := make(chan answer, 1)
	x.send(func(l *loop) { l.settleWaiters = append(l.settleWaiters, reply) })
	_, err := x.await(reply)
	return err
}

func (x *Indexer) await(reply <-chan answer) (status.Refresh, error) {
	select {
	case a := <-reply:
		return a.Refresh, a.err
	case <-x.ctx.Done():
		return status.Refresh{}, index.ErrClosed
	}
}

// WriteError words a failure to write the index in dir.
func WriteError(dir string, cause error) error {
	if errors.Is(cause, index.ErrDamaged) {
		return cause
	}
	return fmt.Errorf("the index in %s cannot be written: %w", dir, cause)
}

// Status says how far the index is.
func (x *Indexer) Status() status.Index {
	s, folder := x.current(), x.opts.Folder
	view := folder.View()
	s.Sessions, s.Epoch = view.Catalog.Count(), folder.Epoch()
	s.Complete = s.Searchable && !view.Partial && s.rebuilding == 0 && s.Problem == "" && folder.Failure() == nil
	return s.Index
}

// RootStatus lists the roots, and what the last scan found of each.
func (x *Indexer) RootStatus() (list []status.Root) {
	s, c := x.current(), x.Snapshot()
	for _, r := range s.roots {
		missing := s.missing[r.Dir] || r.InProjects != nil && c.CountIn(r.Name) == 0
		list = append(list, status.Root{
			Name: r.Name, Dir: r.Dir, Why: r.Why, Agent: r.Agent, Main: r.Main, Asked: r.Asked,
			Sessions: c.CountIn(r.Name), Missing: missing, Problem: s.skipped[r.Dir],
		})
	}
	return list
}

// Skipped lists what could not be read, by path, with these further reasons.
func (x *Indexer) Skipped(further map[string]string) (list []status.Skipped) {
	reasons := map[string]string{}
	for _, some := range []map[string]string{x.current().skipped, x.opts.Folder.View().Problems, further} {
		maps.Copy(reasons, some)
	}
	for _, path := range slices.Sorted(maps.Keys(reasons)) {
		list = append(list, status.Skipped{Path: path, Reason: reasons[path]})
	}
	return list
}
