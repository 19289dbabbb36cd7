package indexer

import (
	"errors"
	"time"

	"turnlog/search/gctarget"
	"turnlog/search/index"
	"turnlog/search/scan"
)

// loop is the state of the one goroutine that writes. Each step serves the
// requests and reads what has changed. Between steps it indexes details and
// compacts the index, until there is something more urgent to do.
type loop struct {
	*Indexer
	folder   *index.Folder
	listing  *scan.Listing // nil before the first scan
	follower *follower     // nil unless it follows
	tails    tails
	projects scan.ProjectFinder

	scanWaiters, settleWaiters []chan<- answer
	rebuilds                   int    // requests
	bulkDone                   func() // set during bulk work

	// While the index is failing only a scan is tried, which repairs it first.
	failing     bool
	lastFailure time.Time
	retryAfter  time.Duration
}

func newLoop(x *Indexer) *loop { return &loop{Indexer: x, folder: x.opts.Folder} }

func (l *loop) run() {
	defer func() { l.follower.close() }()
	defer l.endBulk()
	for l.ctx.Err() == nil {
		for _, request := range l.takeRequests() {
			request(l)
		}
		err := l.step()
		busy := err == nil && l.hasBackgroundWork()
		if busy {
			err = l.workInBackground()
		}
		if err != nil {
			l.fail(err)
		} else if !l.hasBackgroundWork() {
			l.settle()
		}
		if !busy {
			l.endBulk()
			l.wait(l.ctx.Done(), l.nextStep())
		}
	}
}

// wait returns when there is something to do, at a time unless that is zero, or when cancel is closed.
func (l *loop) wait(cancel <-chan struct{}, until time.Time) {
	var timer <-chan time.Time
	if !until.IsZero() {
		timer = time.After(time.Until(until))
	}
	select {
	case <-l.follower.events():
		const burst = 15 * time.Millisecond // lets the events of one change arrive together
		time.Sleep(burst)
	case <-l.wake:
	case <-l.folder.Failed():
	case <-timer:
	case <-cancel:
	}
}

func (l *loop) nextStep() time.Time {
	switch {
	case l.follower == nil:
		return time.Time{}
	case l.failing:
		return l.follower.nextScan
	}
	compactAt, _ := l.folder.Writer().CompactAt()
	return earliest(l.follower.next(), l.folder.Writer().SaveAt(), compactAt)
}

// earliest passes over zero times.
func earliest(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

func isDue(t time.Time) bool { return !t.IsZero() && !t.After(time.Now()) }

func (l *loop) step() error {
	if err := l.folder.Failure(); err != nil && !l.failing && len(l.scanWaiters) == 0 {
		return err
	}
	var touched []string
	if l.follower != nil && l.listing != nil && !l.failing {
		var err error
		if touched, err = l.collectChanges(); err != nil {
			return err
		}
	} else if l.follower != nil {
		l.follower.watcher.Discard() // the next scan finds it all
	}
	switch {
	case len(l.scanWaiters) > 0 || l.follower != nil && isDue(l.follower.nextScan):
		return l.scan(touched)
	case l.listing == nil || l.failing:
		return nil
	}
	r := l.newRun(l.folder.Writer())
	if err := r.readSome(touched); err != nil {
		return err
	}
	l.follower.noteRun(r)
	if w := l.folder.Writer(); isDue(w.SaveAt()) {
		return l.save(w)
	}
	return nil
}

func (l *loop) save(w *index.Writer) error {
	err := w.Save(l.ctx)
	if err == nil {
		l.publish(w)
	}
	return err
}

// scan looks at all files, after repairing the index if it has failed.
func (l *loop) scan(touched []string) (err error) {
	if err := l.repair(); err != nil {
		return err
	}
	l.opts.OnPoll()
	r := l.newRun(l.folder.Writer())
	if r.asked = len(l.scanWaiters) > 0; l.rebuilds == 0 {
		err = r.readAll(touched)
	} else {
		r.rebuilding = true
		err = l.folder.Rebuild(r.roots, func(fresh *index.Writer) error {
			r.writer = fresh
			return r.readAll(nil)
		})
		l.endRebuilds()
	}
	if err != nil {
		return err
	}
	l.failing = false
	l.follower.afterScan(l, r)
	for _, reply := range l.scanWaiters {
		reply <- answer{Refresh: r.report}
	}
	l.scanWaiters = nil
	return nil
}

func (l *loop) endRebuilds() {
	l.update(func(s *state) { s.rebuilding -= l.rebuilds })
	l.rebuilds = 0
}

func (l *loop) repair() error {
	if l.folder.Failure() == nil && l.folder.Writer().Intact() == nil {
		return nil
	}
	l.folder.Writer().Fail(index.ErrDamaged) // unless it has failed already
	damaged, err := l.folder.Reopen(l.Roots())
	if err != nil {
		return err
	}
	if damaged {
		l.opts.OnDamage()
	}
	l.update(func(s *state) { s.Searchable = false })
	return nil
}

// fail has the index reopened by the next scan, and answers all who wait.
func (l *loop) fail(cause error) {
	if l.ctx.Err() != nil {
		return
	}
	l.folder.Writer().Fail(cause)
	l.endRebuilds()
	if !errors.Is(cause, index.ErrDamaged) { // which is repaired without anyone's help
		l.update(func(s *state) { s.Problem = cause.Error() })
	}
	for _, reply := range append(l.scanWaiters, l.settleWaiters...) {
		reply <- answer{err: WriteError(l.folder.Dir(), cause)}
	}
	l.scanWaiters, l.settleWaiters = nil, nil

	const shortestRetry, longestRetry = 250 * time.Millisecond, 10 * time.Second
	if time.Since(l.lastFailure) > time.Minute {
		l.retryAfter = 0
	}
	l.failing, l.lastFailure, l.retryAfter = true, time.Now(), min(max(2*l.retryAfter, shortestRetry), longestRetry)
	if l.follower != nil {
		l.follower.nextScan = time.Now().Add(l.retryAfter)
	}
}

// settle is called when no work is left.
func (l *loop) settle() {
	if l.failing && len(l.settleWaiters) > 0 {
		l.fail(l.folder.Failure())
	}
	if l.failing {
		return
	}
	if w := l.folder.Writer(); l.follower == nil && len(l.settleWaiters) > 0 { // a command, which should hear of a full disk
		if err := l.save(w); err != nil {
			l.fail(err)
			return
		}
	}
	// Not before now: a disk with room for the messages alone would seem to recover at every try.
	if s := l.current(); s.Problem != "" && s.Searchable {
		l.update(func(s *state) { s.Problem = "" })
	}
	for _, reply := range l.settleWaiters {
		reply <- answer{}
	}
	l.settleWaiters = nil
}

// publish shows what a writer has committed, if that is news.
func (l *loop) publish(w *index.Writer) {
	if gctarget.SetIndexSize(w.StoredBytes()); w.Publish() {
		stored, left := w.Stored(), w.Unindexed()
		l.update(func(s *state) { s.TurnsToIndex, s.TurnsIndexed = stored, stored-left })
	}
}
