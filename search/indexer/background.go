package indexer

import (
	"context"
	"errors"
	"sync"
	"time"

	"turnlog/search/gctarget"
	"turnlog/search/index"
)

func (l *loop) hasBackgroundWork() bool {
	if l.listing == nil || l.failing {
		return false
	}
	w := l.folder.Writer()
	at, routine := w.CompactAt()
	// A command does not keep its user waiting for routine work.
	return w.HasBacklog() || isDue(at) && (!routine || l.follower != nil)
}

// Background work goes on for at least the shorter time, so that running
// agents do not starve it, and at most the longer, so that polling is not starved.
const shortestSlice, longestSlice = 700 * time.Millisecond, 5 * time.Second

// workInBackground works off the backlog, or else compacts the index, until something else is to be done.
func (l *loop) workInBackground() error {
	stop, cancel := context.WithCancel(l.ctx)
	until := earliest(time.Now().Add(longestSlice), l.follower.nextRead())
	var waiter sync.WaitGroup
	waiter.Go(func() {
		defer cancel()
		select {
		case <-time.After(shortestSlice):
			l.wait(stop.Done(), until)
		case <-stop.Done():
		}
	})
	defer waiter.Wait()
	defer cancel()

	w := l.folder.Writer()
	defer l.publish(w)
	if w.HasBacklog() {
		return l.workOffBacklog(w, stop)
	}
	err := w.Compact(l.ctx, stop)
	if errors.Is(err, index.ErrPostponed) {
		if w.Erasing() { // whoever asked for that should not take it for done
			for _, reply := range l.settleWaiters {
				reply <- answer{err: err}
			}
			l.settleWaiters = nil
		}
		return nil
	}
	return err
}

func (l *loop) workOffBacklog(w *index.Writer, stop context.Context) error {
	const manyBlocks = 1000 // a second's work or so
	if w.Unindexed() > manyBlocks {
		l.beginBulk(0)
	}
	told := time.Now()
	return w.WorkOffBacklog(l.ctx, stop, func(left int) {
		if time.Since(told) > progressEvery {
			told = time.Now()
			l.update(func(s *state) { s.TurnsIndexed = s.TurnsToIndex - left })
		}
	})
}

// beginBulk lets the heap grow further between collections, until endBulk.
func (l *loop) beginBulk(transcripts int) {
	if l.bulkDone == nil {
		l.bulkDone = gctarget.Bulk(transcripts)
	}
}

func (l *loop) endBulk() {
	if l.bulkDone != nil {
		l.bulkDone()
		l.bulkDone = nil
	}
}
