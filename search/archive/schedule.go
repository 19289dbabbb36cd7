package archive

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/marks"
)

// schedule is what a Keeper remembers from one round to the next.
type schedule struct {
	problem       atomic.Pointer[string]
	verifyAllNext atomic.Bool

	round     sync.Mutex // held during one, and guards the rest
	seen      uint64     // the Snapshot.Change of the last
	seenMarks *marks.Marks
	lastFull  time.Time
	due       map[string]bool    // sessions, by key
	failures  map[string]error   // by key
	resting   map[string]resting // by key
}

// resting is a session that was copied lately. Each copy packs the whole
// transcript, so a running session waits in proportion to its size and to the time that took.
type resting struct {
	until  time.Time
	copied *catalog.Session
}

const (
	restFactor            = 50                    // copying a running session takes one part in so many of the time
	restPerByte           = 10 * time.Microsecond // and packs at most 100 KB a second, which bounds what is written
	shortRest, longRest   = 500 * time.Millisecond, time.Hour
	retryAfter, fullEvery = 10 * time.Second, 10 * time.Minute
	// verifyEvery is how often each copy is checked against its checksums, so that
	// a damaged one is replaced while its original is still there.
	verifyEvery = 7 * 24 * time.Hour
)

// Problem says why a session could not be kept, or the marks not be read.
func (k *Keeper) Problem() string {
	if _, err := k.marks.Current(); err != nil {
		return err.Error()
	}
	if problem := k.problem.Load(); problem != nil {
		return *problem
	}
	return ""
}

// Sync brings every copy up to date now. A session that cannot be copied does
// not hold up the others: Problem tells of it.
func (k *Keeper) Sync(ctx context.Context) { k.runRound(ctx, true) }

// Follow keeps the copies up to date until ctx ends. Next returns a channel that
// the next change of the catalog or the marks closes.
func (k *Keeper) Follow(ctx context.Context, next func() <-chan struct{}) {
	const settle = 100 * time.Millisecond // lets a burst of changes arrive
	for ctx.Err() == nil {
		changed, again := next(), time.Now().Add(fullEvery)
		if k.catalog.Searchable() {
			again = k.runRound(ctx, false)
		}
		select {
		case <-changed:
		case <-time.After(time.Until(again)):
		case <-ctx.Done():
		}
		select {
		case <-time.After(settle):
		case <-ctx.Done():
		}
	}
}

// runRound returns when the next is due, if nothing changes before.
func (k *Keeper) runRound(ctx context.Context, urgent bool) (again time.Time) {
	k.round.Lock()
	defer k.round.Unlock()
	if k.due == nil {
		k.due, k.failures, k.resting = map[string]bool{}, map[string]error{}, map[string]resting{}
	}
	c := k.catalog.Snapshot()
	migrationErr := k.migrateStars(c)
	routine := !urgent && time.Since(k.lastFull) >= fullEvery
	if k.archive.takeForeignChange() || routine || urgent || k.Marks() != k.seenMarks {
		k.seen, k.seenMarks = 0, k.Marks()
		k.verify(ctx, routine)
	}
	for s := range c.ChangedSince(k.seen) {
		if k.needsWork(c, s) {
			k.due[s.Key] = true
		}
	}
	k.seen = c.Change()
	if migrationErr == nil { // until then, the old copies are what tells where the stars belong
		again = k.keepDue(ctx, urgent)
	}
	k.reportProblem(migrationErr)
	if routine {
		k.lastFull = time.Now()
	}
	if routine || urgent {
		k.archive.SaveCache()
	}
	if next := k.lastFull.Add(fullEvery); again.IsZero() || next.Before(again) {
		return next
	}
	return again
}

// verify checks the copies that are new to this instance. A routine round also
// checks those that were last checked long ago, for a few seconds at a time.
func (k *Keeper) verify(ctx context.Context, routine bool) {
	const routineTime = 5 * time.Second
	all, start, verified := k.verifyAllNext.Swap(false), time.Now(), false
	for _, c := range k.archive.Copies() {
		stale := routine && time.Since(c.Verified) > verifyEvery && time.Since(start) < routineTime
		if ctx.Err() == nil && c.Readable && (all || stale || c.Verified.IsZero()) {
			k.archive.verify(c)
			verified = true
		}
	}
	if verified {
		k.changed()
	}
}

func (k *Keeper) keepDue(ctx context.Context, urgent bool) (again time.Time) {
	maps.DeleteFunc(k.resting, func(_ string, r resting) bool { return time.Now().After(r.until) })
	told, worked := time.Now(), false
	for _, key := range slices.Sorted(maps.Keys(k.due)) {
		c := k.catalog.Snapshot()
		s := c.Session(key)
		if rest, rests := k.resting[key]; s != nil && rests && !urgent && !hasShrunk(rest.copied, s) || ctx.Err() != nil {
			continue
		}
		delete(k.due, key)
		delete(k.failures, key)
		if s == nil || !k.needsWork(c, s) {
			continue
		}
		start := time.Now()
		err := k.keep(ctx, c, s, false)
		rest := min(max(shortRest, restFactor*time.Since(start), restPerByte*time.Duration(s.Size)), longRest)
		if err != nil && ctx.Err() == nil {
			k.due[key], k.failures[key], rest = true, fmt.Errorf("%s could not be kept: %w", s.File, err), retryAfter
		}
		if k.resting[key], worked = (resting{time.Now().Add(rest), s}), true; time.Since(told) > time.Second {
			k.changed() // pages show how many copies are still to be made
			told = time.Now()
		}
	}
	if worked {
		k.changed()
	}
	for key := range k.due {
		if until := k.resting[key].until; again.IsZero() || until.Before(again) {
			again = until
		}
	}
	return again
}

// hasShrunk reports whether a session has lost text, which cannot be read or found until its copy is updated.
func hasShrunk(before, now *catalog.Session) bool {
	if len(now.Outline) < len(before.Outline) {
		return true
	}
	for i, turn := range before.Outline {
		// While an agent appends, a reader replaces what it showed of an unfinished call or response.
		unfinished := i == len(before.Outline)-1 && now.Size > before.Size
		if now.Outline[i].Anchor != turn.Anchor || now.Outline[i].Bytes < turn.Bytes && !unfinished {
			return true
		}
	}
	return false
}

func (k *Keeper) reportProblem(err error) {
	if len(k.failures) > 0 && err == nil {
		err = k.failures[slices.Min(slices.Collect(maps.Keys(k.failures)))]
	}
	problem := ""
	if err != nil {
		problem = err.Error()
	}
	if before := k.problem.Swap(&problem); before == nil && problem != "" || before != nil && *before != problem {
		k.changed()
	}
}
