package search

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"turnlog/parse/agents"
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

// sort notes the transcripts that events concern. It reports whether a folder
// came or went, which takes a scan.
func (f *follower) sort(paths map[string]bool) (structural bool) {
	if len(paths) == 0 {
		return false
	}
	folders := map[string]bool{}
	for path, written := range paths {
		folders[filepath.Dir(path)] = true
		info, err := os.Stat(path)
		_, skipped := f.listing.skipped[path]
		_, known := f.listing.files[path]
		switch database, inDatabase := f.listing.databaseOf(path); {
		case inDatabase && !written && !skipped: // SQLite run by root sets the owner at every read
		case inDatabase && stampAt(database) != (stamp{}):
			f.touched[database] = true
		case agents.Skipped(path):
		case err == nil && info.IsDir(), f.watcher.wanted[path], skipped:
			structural = true
		case !f.watcher.wanted[filepath.Dir(path)]: // late news of a folder that has gone
		case err != nil && stampAt(filepath.Dir(path)) == (stamp{}):
			structural = true // perhaps the whole root is away
		case known || agents.Claimed(path):
			f.touched[path] = true
		}
	}
	for path, e := range f.index.Load().entries {
		for side := range e.Sides {
			if (paths[side] || folders[side]) && e.Absent.IsZero() {
				f.touched[path] = true
			}
		}
	}
	return structural
}

// glance looks at what no watch covers, and reports whether a scan is needed.
func (f *follower) glance() (structural bool) {
	start := time.Now()
	if start.Before(f.nextGlance) {
		return false
	}
	defer func() { f.nextGlance = time.Now().Add(max(glanceInterval, idleCostFactor*time.Since(start))) }()
	for path, was := range f.listing.anchors {
		structural = structural || stampAt(path) != was
	}
	f.checkFiles()
	f.glanceAtSides()
	if len(f.watcher.unwatched) == 0 {
		return structural
	}
	for main, db := range f.listing.databases {
		for path, was := range db.stamps {
			if stampAt(path) != was {
				f.touched[main] = true
			}
		}
	}
	since := start.Add(-recent).UnixNano()
	for _, dir := range f.listing.folders {
		if f.watcher.unwatched[dir.path] && (dir.latest > since || dir.branches) {
			structural = structural || stampAt(dir.path) != dir.stamp
		}
	}
	for path, file := range f.listing.files {
		if file.key == "" && file.stamp.Modified > since && f.watcher.unwatched[filepath.Dir(path)] && stampAt(path) != file.stamp {
			f.touched[path] = true
		}
	}
	return structural
}

// glanceAtSides covers the side files of sessions that are under way, many of
// which are in folders that are not walked.
func (f *follower) glanceAtSides() {
	x := f.index.Load()
	for _, s := range x.catalog.Load().sessions {
		if time.Since(s.UpdatedAt) > idleAfter {
			return // they are in order of activity
		}
		if e := x.entries[s.name]; e != nil && !s.Kept && !e.sidesCurrent() {
			f.touched[s.File] = true
		}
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
