package index

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"turnlog/search/postings"
	"turnlog/search/store"
)

// garbage is what the index's files hold although no entry refers to it.
type garbage struct {
	retired map[uint32]time.Time // blobs, and since when
	bytes   int64                // of those, and of replaced records
	// deadline is when all of it is to be gone, however little it is. It is saved,
	// so that text which is to be erased is erased after a crash too.
	deadline      time.Time
	savedDeadline time.Time
	compacting    bool      // Compact has begun, and was interrupted
	notBefore     time.Time // after a failure
	// rewriting has the blocks that are indexed again, because they shared a load with garbage.
	rewriting [len(Parts)]backlog

	lastRetired, lastCompacted time.Time
}

const (
	// readersGrace is longer than any request holds on to a session. Until then
	// its replaced blocks stay readable.
	readersGrace = time.Minute
	// Garbage is removed once it is this share of the index, or this old.
	garbageShare    = 0.15
	garbageLifetime = 24 * time.Hour
	leastGarbage    = 32 << 10

	deadlineRecord = "" // no entry has this name
)

// eraseNow is the deadline of garbage that holds text which the person wants gone.
var eraseNow = time.Unix(1, 0)

// load takes the deadline out of the records, and returns the others.
func (g *garbage) load(records []store.Record) []store.Record {
	g.retired, g.lastCompacted = map[uint32]time.Time{}, time.Now()
	if i := slices.IndexFunc(records, func(r store.Record) bool { return r.Name == deadlineRecord }); i >= 0 {
		if unix, err := strconv.ParseInt(records[i].Value, 10, 64); err == nil {
			g.deadline = time.Unix(unix, 0)
		}
		records = slices.Delete(records, i, i+1)
	}
	g.savedDeadline = g.deadline
	return records
}

// record adds the deadline to the records of a change, if the disk has another.
func (g *garbage) record(records map[string]string, grows bool) {
	if grows && g.deadline.IsZero() {
		g.deadline = time.Now().Add(garbageLifetime)
	}
	if !g.deadline.Equal(g.savedDeadline) {
		records[deadlineRecord], g.savedDeadline = strconv.FormatInt(g.deadline.Unix(), 10), g.deadline
	}
}

func (w *Writer) retire(ids []uint32, since time.Time) {
	for _, id := range ids {
		if w.garbage.retired[id] = since; since.After(w.garbage.lastRetired) {
			w.garbage.lastRetired = since
		}
		w.garbage.bytes += w.store.Size(id)
	}
}

// replacedRecordBytes estimates the garbage in the journal.
func (w *Writer) replacedRecordBytes() int64 {
	const perBlob, perRecord = 16, 24
	bytes := w.store.JournalBytes() - perBlob*int64(w.Stored())
	for name, e := range w.entries {
		bytes -= int64(len(name) + e.recordBytes + perRecord)
	}
	return max(0, bytes)
}

// Erase makes the next Commit's garbage, and all before it, due for Compact at once.
func (w *Writer) Erase() { w.garbage.deadline, w.garbage.notBefore = eraseNow, time.Time{} }

// Erasing reports whether an Erase still waits for Compact.
func (w *Writer) Erasing() bool { return w.garbage.deadline.Equal(eraseNow) }

func (w *Writer) hasMuchGarbage() bool {
	byBytes, byCount := float64(w.garbage.bytes)/float64(w.store.Bytes()), float64(len(w.garbage.retired))/float64(max(1, w.Stored()))
	return w.garbage.bytes > leastGarbage && max(byBytes, byCount) > garbageShare
}

// CompactAt returns when Compact is due, or the zero time if it is not. Routine
// says that it is due only because the garbage is old.
func (w *Writer) CompactAt() (at time.Time, routine bool) {
	g := &w.garbage
	switch {
	case w.Erasing() || g.compacting:
		at = eraseNow
	case w.hasMuchGarbage():
		at = g.lastRetired.Add(readersGrace)
		if longest := g.lastCompacted.Add(3 * readersGrace); longest.Before(at) { // agents may never pause
			at = longest
		}
	default:
		at, routine = g.deadline, true
	}
	if !at.IsZero() && at.Before(g.notBefore) {
		at = g.notBefore
	}
	return at, routine
}

// Compact removes the garbage from the index's files, and gives its space back.
// If stop ends first it returns nil, and CompactAt says that it is still due.
// An error that wraps ErrPostponed needs no reopening.
func (w *Writer) Compact(ctx, stop context.Context) error {
	g := &w.garbage
	g.compacting = true
	if err := w.Save(ctx); err != nil {
		return err
	}
	stored, cutoff := w.store.IDs(), time.Now().Add(-readersGrace)
	drop := func(id uint32) bool {
		since, retired := g.retired[id]
		return retired && (since.Before(cutoff) || w.Erasing())
	}
	for _, part := range Parts {
		// A crash may have left documents of blocks that the store has dropped.
		if err := w.deleteTerms(ctx, stop, part, func(id uint32) bool { return drop(id) || stored.Ordinal(id, -1) < 0 }); err != nil {
			return err
		}
	}
	for done := false; !done; {
		if stop.Err() != nil {
			return nil
		}
		var err error
		if done, err = w.store.DropSome(drop); err != nil {
			return err
		}
	}
	for _, terms := range w.terms {
		if err := terms.Reclaim(stop); errors.Is(err, ErrPostponed) {
			g.notBefore = time.Now().Add(10 * time.Minute)
			return err
		} else if stop.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
	return w.finishCompacting()
}

// ErrPostponed says that Compact could not finish, and has left the index as usable as it was.
var ErrPostponed = postings.ErrReclaim

// deleteTerms replaces each stale load by one that has only its other blocks. Small ones are
// joined, but never to a large one: they hold running sessions, and will soon be stale again.
func (w *Writer) deleteTerms(ctx, stop context.Context, part Part, drop func(uint32) bool) (err error) {
	const smallLoad = 2000 // blocks
	var stale []postings.Stale
	for b := &w.garbage.rewriting[part]; stop.Err() == nil; *b = (backlog{}) {
		if b.load == nil && len(stale) == 0 {
			if stale, err = w.terms[part].FindStale(drop); err != nil || len(stale) == 0 {
				return err
			}
			slices.SortFunc(stale, func(a, b postings.Stale) int { return len(a.Staying) - len(b.Staying) })
		}
		if b.load == nil {
			for b.load = w.terms[part].NewLoad(); len(stale) > 0 && (len(b.ids) == 0 || len(b.ids)+len(stale[0].Staying) <= smallLoad); stale = stale[1:] {
				b.load.Replace(stale[0])
				b.ids = append(b.ids, stale[0].Staying...)
			}
		}
		if err := w.fill(ctx, part, b, func() bool { return stop.Err() == nil }); err != nil || len(b.ids) > 0 {
			return err
		}
		if err := b.load.Commit(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) finishCompacting() error {
	waiting := w.garbage.retired
	w.garbage = garbage{retired: map[uint32]time.Time{}, lastCompacted: time.Now()}
	for id, since := range waiting {
		if _, stored := slices.BinarySearch(w.store.IDs().List, id); stored {
			w.retire([]uint32{id}, since)
		}
	}
	return w.store.RewriteJournal(func(yield func(name, record string) bool) {
		extra := map[string]string{}
		if w.garbage.record(extra, len(w.garbage.retired) > 0); len(extra) > 0 && !yield(deadlineRecord, extra[deadlineRecord]) {
			return
		}
		for name, e := range w.entries {
			if !yield(name, e.encode(name)) {
				return
			}
		}
	})
}
