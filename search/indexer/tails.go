package indexer

import (
	"maps"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/search/index"
	"turnlog/search/scan"
)

const (
	// A file gets a tail if it was written this recently, and loses it after so long without a change.
	activeFor = 30 * time.Minute
	// Past either of these, the tails that were used longest ago are dropped.
	maxTails, maxTailBytes = 64, 256 << 20
	// lateEvent is how long after a reading an event may still be about what it read.
	lateEvent = time.Second
)

// verifyAfter is how long after an append a large file is checked whole, for an edit in its middle.
var verifyAfter = 2 * time.Minute

// tail is what is kept of a growing file between its readings. A job has it to itself.
type tail struct {
	*parse.Tail // nil until the format is known
	facts       *index.LiveFacts
	state       uint64 // the State of the session that it last gave to the index

	memory int64
	used   time.Time
	// The file is checked whole at verifyAt, or at the sooner suspectAt if it had
	// an event and has not grown since. They are zero if nothing is in doubt.
	verifyAt, suspectAt time.Time
}

func (t *tail) verifyDue() time.Time { return earliest(t.verifyAt, t.suspectAt) }

// read returns what has changed. Verify has it check all of the file.
func (t *tail) read(file scan.File, old *index.Entry, verify bool, reserve func(int64)) (parse.Update, error) {
	unchanged := old != nil && old.Fingerprint == file.Fingerprint
	update, err := t.Read(verify || isDue(t.verifyDue()) || unchanged && time.Since(t.used) > lateEvent, reserve)
	if err == nil && update.Unchanged+update.UnchangedItems > 0 && !update.StartedAt.Equal(old.Session().StartedAt) {
		t.Reset() // the index dates turns that have no time by the session's start
		update, err = t.Read(false, reserve)
	}
	if err != nil {
		return update, err
	}
	if update.Unchanged+update.UnchangedItems == 0 {
		t.facts = new(index.LiveFacts)
	}
	if update.StartedAt.IsZero() {
		t.Reset() // and that by the file's time, which moves with every append
	}
	t.memory, t.used = t.Memory(), time.Now()
	switch {
	case t.Verified():
		t.verifyAt, t.suspectAt = time.Time{}, time.Time{}
	case unchanged:
		t.suspectAt = earliest(t.suspectAt, t.used.Add(2*lateEvent))
	default:
		t.verifyAt, t.suspectAt = earliest(t.verifyAt, t.used.Add(verifyAfter)), time.Time{}
	}
	return update, nil
}

// tails are those of one index, by the name of their file.
type tails struct {
	writer *index.Writer
	byName map[string]*tail
}

// of returns the tail that can go on from a file's entry, or nil.
func (all *tails) of(w *index.Writer, name string) *tail {
	if all.writer != w { // the index was reopened or rebuilt
		*all = tails{w, map[string]*tail{}}
	}
	if t, s := all.byName[name], w.Entry(name).Session(); t != nil && s != nil && s.State == t.state {
		return t
	}
	return nil
}

// take is of, for a job. The tail is gone unless it is put back.
func (all *tails) take(w *index.Writer, name string) *tail {
	defer func() { delete(all.byName, name) }()
	return all.of(w, name)
}

// put keeps a tail, which may be nil, if it can go on.
func (all *tails) put(name string, t *tail) {
	if t == nil || t.Tail == nil || !t.Resumable() {
		return
	}
	all.byName[name] = t
	var memory int64
	for _, t := range all.byName {
		memory += t.memory
	}
	for len(all.byName) > maxTails || memory > min(maxTailBytes, parse.MemoryLimit()/4) {
		oldest := slices.MinFunc(slices.Collect(maps.Keys(all.byName)), func(a, b string) int { return all.byName[a].used.Compare(all.byName[b].used) })
		memory -= all.byName[oldest].memory
		delete(all.byName, oldest)
	}
}

// due drops the tails of files that are idle or gone, and returns the files that are to be checked whole now.
func (all *tails) due(w *index.Writer) (names []string) {
	for name, t := range all.byName {
		if time.Since(t.used) > activeFor || all.of(w, name) == nil {
			delete(all.byName, name)
		} else if isDue(t.verifyDue()) {
			names = append(names, name)
		}
	}
	return names
}
