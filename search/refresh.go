package search

import (
	"context"
	"errors"
	"os"
	"runtime/debug"
	"sync"

	"golang.org/x/sync/errgroup"

	"turnlog/search/store"
)

// Refresh brings the index up to date, or with full builds it anew, and waits
// until it is complete. If ctx ends first, the work goes on.
func (l *Library) Refresh(ctx context.Context, full bool) (Report, error) {
	var report Report
	done := make(chan error, 1)
	attempt := func() (err error) {
		l.writing.Lock()
		p, err := l.bringUp(full, nil)
		l.writing.Unlock()
		if err != nil {
			return err
		}
		report = p.report
		_ = l.keepUp() // Status.KeepProblem has it
		return l.indexWork()
	}
	started := l.spawn(func() {
		err := attempt()
		if err != nil && l.ctx.Err() == nil {
			err = attempt() // which repairs the index first
		}
		done <- err
	})
	if !started {
		return Report{}, ErrClosed
	}
	select {
	case err := <-done:
		l.Rescan(false) // so that a follower watches any new folders
		return report, err
	case <-ctx.Done():
		return Report{}, ctx.Err()
	}
}

// bringUp makes a whole pass, after repairing the index if it has failed.
func (l *Library) bringUp(rebuild bool, touched []string) (p *pass, err error) {
	if l.checkFiles(); l.failed() != nil {
		if err := l.reopen(); err != nil {
			return nil, l.fail(err)
		}
	}
	if rebuild {
		p, err = l.rebuild()
	} else {
		p = l.newPass(l.index.Load())
		err = p.everything(touched)
	}
	if err != nil {
		return nil, l.fail(err)
	}
	return p, nil
}

// checkFiles finds damage before anyone stumbles on it.
func (l *Library) checkFiles() {
	if err := l.using((*index).intact); err != nil && l.failed() == nil {
		_ = l.fail(err) // which is all that is needed for a repair
	}
}

// rebuild fills a new index while the old one goes on serving.
func (l *Library) rebuild() (*pass, error) {
	l.update(func() { l.rebuilding, l.rebuildWanted = true, false })
	defer l.update(func() { l.rebuilding = false })
	fresh, err := createIndex(l.dir)
	if err != nil {
		return nil, err
	}
	p := l.newPass(fresh)
	discard := fresh
	if err = p.everything(nil); err == nil {
		fresh.publish(p.all)
		discard = l.index.Swap(fresh)
	}
	discard.use.Lock()
	defer discard.use.Unlock()
	_ = discard.close()           // its content no longer matters
	_ = os.RemoveAll(discard.dir) // tried again at the next opening
	return p, err
}

// reopen is the one cure for a failed write or a damaged file: once the disk
// takes data again, the index is verified, and replaced if it is not whole.
func (l *Library) reopen() error {
	if err := writable(l.dir); err != nil {
		return err
	}
	old := l.index.Load()
	old.use.Lock()
	defer old.use.Unlock()
	if errors.Is(old.close(), store.ErrDamaged) {
		_ = condemn(old.dir) // its files are still locked; this fails if they are gone
	}
	x, damaged, err := openOrCreate(l.dir, true)
	if err != nil {
		return err
	}
	if damaged {
		l.onDamage()
	}
	x.publish(l.currentRoots())
	l.update(func() {
		l.index.Store(x)
		l.failure, l.status.Searchable = nil, false
	})
	return nil
}

// fail records that the index needs reopening, and words the cause.
func (l *Library) fail(cause error) error {
	if l.ctx.Err() != nil || errors.Is(cause, ErrClosed) {
		return ErrClosed
	}
	defer l.nudge()
	if errors.Is(cause, store.ErrDamaged) { // which is repaired without anyone's help
		l.update(func() { l.failure = cause })
		return cause
	}
	l.update(func() { l.failure, l.status.Problem = cause, cause.Error() })
	return cannotWrite(l.dir, cause)
}

func (l *Library) failed() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failure
}

// indexWork is the second stage: it indexes the thoughts and tool text of the
// stored turns, until none is left.
func (l *Library) indexWork() error {
	if l.index.Load().unindexed(store.Work) > manyTurns {
		defer frugally()()
	}
	var both errgroup.Group
	for range 2 { // see half
		both.Go(func() (err error) {
			for done := false; !done && err == nil; {
				done, err = l.indexSomeWork()
			}
			return err
		})
	}
	if err := both.Wait(); err != nil {
		return l.fail(err)
	}
	// Not before: a disk with room for the first stage only would seem to recover at every try.
	if l.Status().Problem != "" {
		l.update(func() {
			if l.failure == nil && l.status.Searchable {
				l.status.Problem = ""
			}
		})
	}
	return nil
}

// manyTurns is enough to fill several batches.
const manyTurns = 1000

var frugal sync.Mutex

// frugally trades a little time for a lower peak of memory, until the function
// that it returns is called. That hands back what is free, which the runtime
// would take minutes over.
func frugally() (done func()) {
	if !frugal.TryLock() {
		return func() {}
	}
	usual := debug.SetGCPercent(60)
	return func() {
		debug.SetGCPercent(usual)
		debug.FreeOSMemory()
		frugal.Unlock()
	}
}

func (l *Library) indexSomeWork() (done bool, err error) {
	err = l.using(func(x *index) error {
		if err := x.indexBatch(l.ctx, x.halves[store.Work]); err != nil {
			return err
		}
		done = x.unindexed(store.Work) == 0
		if !x.caughtUp.Load() {
			l.update(func() { x.caughtUp.Store(done) })
		}
		return nil
	})
	return done, err
}
