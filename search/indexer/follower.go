package indexer

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/index"
	"turnlog/search/scan"
)

// follower decides when to read what. The watcher is its first source. Twice a
// second it polls what is in no walked folder, and now and then it scans everything,
// in case an event was lost. Each of these pauses in proportion to its cost,
// which bounds the share of a core that following takes.
//
// Its methods do nothing on nil, which is the follower of a command.
type follower struct {
	watcher *scan.Watcher

	touched   map[string]bool      // files to read
	throttled map[string]time.Time // until when a file is not read again
	bySidecar map[string][]string  // the transcripts that have each sidecar or folder

	nextScan, earliestScan, nextPoll time.Time
}

const (
	pollInterval      = 500 * time.Millisecond
	scanInterval      = 30 * time.Second
	unwatchedInterval = 5 * time.Second // between scans, while some folders are not watched
	idleCostFactor    = 400             // routine looks take one part in so many of the time
)

func (l *loop) follow(watchBudget int) {
	if l.follower == nil {
		l.follower = &follower{
			watcher: scan.NewWatcher(watchBudget), touched: map[string]bool{}, throttled: map[string]time.Time{},
			nextScan: time.Now(), nextPoll: time.Now(),
		}
	}
}

func (f *follower) close() {
	if f != nil {
		f.watcher.Close()
	}
}

func (f *follower) events() <-chan struct{} {
	if f == nil {
		return nil
	}
	return f.watcher.Ready()
}

// next returns when the follower has something to do.
func (f *follower) next() time.Time { return earliest(f.nextRead(), f.nextPoll) }

// nextRead returns when files are to be read that are known to need it.
func (f *follower) nextRead() time.Time {
	if f == nil {
		return time.Time{}
	}
	next := f.nextScan
	for path := range f.touched {
		next = earliest(next, f.throttled[path])
	}
	return next
}

// collectChanges returns the files that are to be read now.
func (l *loop) collectChanges() (due []string, err error) {
	f := l.follower
	f.note(f.watcher.Changes(l.ctx, l.listing))
	if start := time.Now(); isDue(f.nextPoll) {
		err = l.poll()
		f.nextPoll = time.Now().Add(max(pollInterval, idleCostFactor*time.Since(start)))
	}
	maps.DeleteFunc(f.throttled, func(_ string, until time.Time) bool { return isDue(until) })
	for path := range f.touched {
		if _, waits := f.throttled[path]; !waits {
			due = append(due, path)
			delete(f.touched, path)
		}
	}
	return due, err
}

func (f *follower) note(changes scan.Changes) {
	for _, path := range changes.Files {
		f.touched[path] = true
	}
	for _, sidecar := range changes.Other {
		for _, path := range slices.Concat(f.bySidecar[sidecar], f.bySidecar[filepath.Dir(sidecar)]) {
			f.touched[path] = true
		}
	}
	if changes.Rewalk {
		f.scanSoon()
	}
}

func (f *follower) scanSoon() { f.nextScan = earliest(f.nextScan, f.earliestScan) }

// poll looks at what no event would tell of.
func (l *loop) poll() error {
	f, w := l.follower, l.folder.Writer()
	f.note(f.watcher.Poll(l.listing))
	f.note(scan.Changes{Files: l.tails.due(w)})
	l.opts.OnPoll()
	if l.opts.Archive != nil {
		l.opts.Archive.Poll()
	}
	// Many sidecars are in folders that are not walked, so those of sessions under way are polled.
	for s := range w.View().Catalog.Recent {
		if time.Since(s.UpdatedAt) > catalog.IdleAfter {
			break
		}
		if e := w.Entry(scan.Name(s.File, s.Row)); !s.Kept && e.Session() != nil && !sidecarsCurrent(e) {
			f.touched[s.File] = true
		}
	}
	return w.Intact()
}

// noteRun keeps a large file that changes all the time from taking a whole core,
// and learns the sidecars of what was read.
func (f *follower) noteRun(r *run) {
	if f == nil || f.bySidecar == nil || len(r.took) > manyFiles && r.walked {
		return
	}
	for name, took := range r.took {
		f.throttled[name] = time.Now().Add(took)
		f.addSidecars(r.writer.Entry(name))
	}
}

func (f *follower) addSidecars(e *index.Entry) {
	if s := e.Session(); s != nil && !e.IsCopy && e.Absent.IsZero() {
		for _, sidecar := range s.Sidecars {
			if !slices.Contains(f.bySidecar[sidecar], s.File) {
				f.bySidecar[sidecar] = append(f.bySidecar[sidecar], s.File)
			}
		}
	}
}

func (f *follower) afterScan(l *loop, r *run) {
	if f == nil {
		return
	}
	f.bySidecar = map[string][]string{}
	for _, e := range r.writer.Entries() {
		f.addSidecars(e)
	}
	f.noteRun(r)
	grew, polling := f.watcher.Watch(l.listing)
	if polling != l.current().Polling {
		l.update(func(s *state) { s.Polling = polling })
	}
	pause := max(scanInterval, idleCostFactor*l.listing.Took)
	if f.watcher.Polls() { // which costs time of its own, and misses only a change that keeps a file's size and time
		pause = max(unwatchedInterval, 4*idleCostFactor*l.listing.Took)
	}
	f.nextScan = time.Now().Add(pause)
	f.earliestScan = time.Now().Add(4 * l.listing.Took)
	if grew {
		f.scanSoon() // for what changed before its folder was watched
	}
}
