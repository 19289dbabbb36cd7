package search

import (
	"maps"
	"slices"
	"time"

	"turnlog/search/store"
)

// Follow keeps the library up to date in the background, until Close.
func (l *Library) Follow() { l.follow(watchBudget()) }

func (l *Library) follow(budget int) {
	l.spawn(func() {
		f := &follower{Library: l, watcher: newWatcher(budget), touched: map[string]bool{}, resting: map[string]time.Time{}}
		defer f.watcher.close()
		f.run()
	})
	l.spawn(l.followWork)
	if l.keeper != nil {
		l.spawn(l.followKeeping)
	}
}

// follower decides when to read what. File events are its first source. Twice a
// second it glances at what cannot be watched, and now and then it scans
// everything, in case an event was lost. Each of these pauses in proportion to
// its cost, which bounds the share of a core that following takes.
type follower struct {
	*Library
	watcher *watcher

	touched map[string]bool      // files to read
	resting map[string]time.Time // until when a file is not read again

	nextScan, earliestScan, nextGlance time.Time

	failing     bool // only a scan, which repairs the index first, is tried
	lastFailure time.Time
	retry       time.Duration
}

const (
	settleTime      = 15 * time.Millisecond // lets a burst of events arrive
	glanceInterval  = 500 * time.Millisecond
	scanInterval    = 30 * time.Second
	pollingInterval = 5 * time.Second // between scans, while some folders are not watched
	idleCostFactor  = 400             // routine looks take one part in so many of the time
	longestRetry    = 10 * time.Second
	// recent is how long after its last change a file is glanced at.
	recent = 24 * time.Hour
)

func (f *follower) run() {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-f.ctx.Done():
			return
		case <-f.watcher.ready:
			time.Sleep(settleTime)
		case <-f.wake:
		case <-timer.C:
		}
		f.writing.Lock()
		f.step()
		f.writing.Unlock()
		timer.Reset(time.Until(f.nextStep()))
	}
}

func (f *follower) nextStep() time.Time {
	times := []time.Time{f.nextScan}
	if !f.failing {
		times = append(times, f.nextGlance)
		for path := range f.touched {
			times = append(times, f.resting[path])
		}
	}
	return slices.MinFunc(times, time.Time.Compare)
}

func (f *follower) step() {
	f.mu.Lock()
	wanted, rebuild, failed := f.scanWanted, f.rebuildWanted, f.failure != nil
	f.scanWanted = false
	f.mu.Unlock()

	paths, lost := f.watcher.take()
	if wanted {
		f.nextScan = time.Time{}
	}
	if failed && !f.failing {
		f.pauseAfterFailure()
	}
	if f.listing != nil && !f.failing {
		structural := f.sort(paths)
		if f.glance() || structural || lost {
			f.scanSoon()
		}
	}

	now := time.Now()
	maps.DeleteFunc(f.resting, func(_ string, until time.Time) bool { return !until.After(now) })
	var due []string
	for path := range f.touched {
		if _, rests := f.resting[path]; !rests {
			due = append(due, path)
			delete(f.touched, path)
		}
	}
	if !now.Before(f.nextScan) {
		f.scanAll(rebuild, due)
	} else if len(due) > 0 && !f.failing {
		p := f.newPass(f.index.Load())
		if err := p.only(due); err != nil {
			_ = f.fail(err) // the status has it
		}
		f.rest(p)
	}
}

func (f *follower) scanSoon() {
	if f.earliestScan.Before(f.nextScan) {
		f.nextScan = f.earliestScan
	}
}

func (f *follower) pauseAfterFailure() {
	if time.Since(f.lastFailure) > time.Minute {
		f.retry = 0
	}
	f.failing, f.lastFailure = true, time.Now()
	f.retry = min(max(2*f.retry, 250*time.Millisecond), longestRetry)
	f.nextScan = time.Now().Add(f.retry)
}

func (f *follower) scanAll(rebuild bool, touched []string) {
	p, err := f.bringUp(rebuild, touched)
	if err != nil {
		f.pauseAfterFailure()
		return
	}
	f.failing = false
	f.rest(p)
	grew, polling := f.watcher.watch(f.listing.folders)
	if polling != f.Status().Polling {
		f.update(func() { f.status.Polling = polling })
	}
	interval := scanInterval
	if len(f.watcher.unwatched) > 0 {
		interval = pollingInterval
	}
	f.nextScan = time.Now().Add(max(interval, idleCostFactor*f.listing.took))
	f.earliestScan = time.Now().Add(4 * f.listing.took)
	if grew {
		f.scanSoon() // for what changed before its folder was watched
	}
}

// rest keeps a large file that grows all the time from taking a whole core.
func (f *follower) rest(p *pass) {
	if len(p.took) > manyFiles {
		return
	}
	for path, took := range p.took {
		f.resting[path] = time.Now().Add(took)
	}
}

// workDelay gathers a running agent's turns into fewer, larger batches. Until
// then, searches read those turns directly.
const workDelay = 3 * time.Second

// followWork runs the second stage whenever the first is done.
func (l *Library) followWork() {
	for l.ctx.Err() == nil {
		changed := l.Changed()
		status, x := l.Status(), l.index.Load()
		done := x.unindexed(store.Work) == 0 && x.caughtUp.Load() && status.Problem == ""
		if !status.Searchable || l.failed() != nil || done {
			select {
			case <-changed:
			case <-l.ctx.Done():
			}
			continue
		}
		if x.caughtUp.Load() {
			l.pause(workDelay)
		}
		_ = l.indexWork() // a failure is in the status, and the follower repairs it
	}
}
