package postings

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/blevesearch/bleve/v2/index/scorch"

	"turnlog/search/store"
)

// Bleve writes and merges segments in goroutines of its own. These callbacks run
// in them, and keep their troubles from becoming a crash, a hang or a busy loop.
const callbackName = "turnlog"

// watched has each open Index twice: by its folder of segments, which is what an
// error names, and by its *scorch.Scorch, which is what an event does.
var watched sync.Map

func segmentsDir(dir string) string { return filepath.Join(dir, "store") }

func init() {
	scorch.RegistryEventCallbacks[callbackName] = func(event scorch.Event) (proceed bool) {
		if event.Kind != scorch.EventKindPreMergeCheck && event.Kind != scorch.EventKindPurgerCheck {
			return true
		}
		debug.SetPanicOnFault(true) // Bleve recovers from a panic, but not from a mapped file that was cut short
		x, known := watched.Load(event.Scorch)
		return !known || event.Kind != scorch.EventKindPreMergeCheck || x.(*Index).mayMerge()
	}
	scorch.RegistryAsyncErrorCallbacks[callbackName] = func(err error, dir string) {
		if x, known := watched.Load(filepath.Clean(dir)); known {
			x.(*Index).failedInBackground(err)
		}
	}
}

// Bleve tries again at once after a failure, which on a full disk would take a core.
const (
	writePause        = 300 * time.Millisecond
	longestMergePause = 10 * time.Minute
)

// mayMerge refuses damaged segments, which would come out with a good checksum.
// Bleve asks again as soon as it is refused.
func (x *Index) mayMerge() bool {
	if x.holds.Load() > 0 || x.isDeferring() {
		x.pause(10 * time.Millisecond)
		return false
	}
	if x.Intact() != nil {
		x.pause(longestMergePause)
		return false
	}
	return true
}

// DeferMerges says whether more loads are about to follow. If so, Bleve merges only once it has
// segmentsPerMerge. That is no more work than a merge for each load, and leaves fewer copies of each term.
func (x *Index) DeferMerges(deferred bool) { x.deferred.Store(deferred) }

func (x *Index) isDeferring() bool {
	if !x.deferred.Load() {
		return false
	}
	segments, _, _, err := x.count()
	return err == nil && segments < segmentsPerMerge
}

// segmentsPerMerge is large because a merge costs as much for a few segments as writing them did.
const segmentsPerMerge = 64

// holdMerges keeps Bleve from starting a merge until release is called. It would
// otherwise merge a load's first segments again with each that follows.
func (x *Index) holdMerges() (release func()) {
	x.holds.Add(1)
	return func() { x.holds.Add(-1) }
}

func (x *Index) failedInBackground(err error) {
	failure, _ := errors.AsType[*scorch.ScorchError](err)
	switch {
	case errors.Is(err, scorch.ErrAsyncPanic):
		x.crash(fmt.Errorf("%w: %v", store.ErrDamaged, err))
	case failure != nil && failure.Source == "merger":
		// Nothing is lost without the merge, so only Reclaim is told.
		x.mergeFailure.announce(err)
		x.mergePause = min(max(4*x.mergePause, time.Second), longestMergePause)
		x.pause(x.mergePause)
	case errors.Is(err, scorch.ErrPersist):
		// Bleve keeps only the text of the cause, which ends in the system's words.
		text := err.Error()
		x.writeFailure.announce(fmt.Errorf("write %s:%s", x.dir, text[strings.LastIndex(text, ":")+1:]))
		x.pause(writePause)
	}
}

// failures passes errors from Bleve's goroutines to those who wait for their work.
type failures struct {
	mu     sync.Mutex
	ctx    context.Context
	cancel context.CancelCauseFunc
}

// next returns a context that the next failure ends, as its cause.
func (f *failures) next() context.Context {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ctx == nil || f.ctx.Err() != nil {
		f.ctx, f.cancel = context.WithCancelCause(context.Background())
	}
	return f.ctx
}

func (f *failures) announce(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.cancel != nil {
		f.cancel(err)
	}
}

func (x *Index) pause(duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-x.closing:
	}
}
