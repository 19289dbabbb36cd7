package index

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"turnlog/search/postings"
)

// backlog is stored blocks on their way into Bleve. It outlasts an interruption,
// since a load that was committed early would cost Bleve its terms once more.
type backlog struct {
	ids  []uint32
	load *postings.Load // has those that were taken from ids; may be nil
}

func (b *backlog) len() int {
	if b.load == nil {
		return len(b.ids)
	}
	return len(b.ids) + b.load.Len()
}

// Unindexed counts the blocks whose terms are still to be indexed.
func (w *Writer) Unindexed() int { return max(w.unindexed[Messages].len(), w.unindexed[Details].len()) }

// HasBacklog reports whether WorkOffBacklog has anything to do.
func (w *Writer) HasBacklog() bool { return w.Unindexed() > 0 || w.finishing || w.store.HasDrafts() }

// WorkOffBacklog indexes the blocks that Commit left for later, and recompresses the store. It returns
// when that is done, or soon after stop ends. Several goroutines tell progress how many blocks are left, one at a time.
func (w *Writer) WorkOffBacklog(ctx, stop context.Context, progress func(left int)) error {
	if err := w.indexAll(ctx, Messages); err != nil {
		return err
	}
	proceed := func(left int) bool {
		progress(left)
		return stop.Err() == nil
	}
	for b := &w.unindexed[Details]; ; w.finishing = true {
		// Recompressing comes between loads, so that their memory does not add up.
		if b.load == nil {
			if done, err := w.recompress(stop); !done {
				return err
			}
		}
		if b.len() == 0 {
			return w.finish(stop)
		}
		if committed, err := w.indexLoad(ctx, Details, proceed); !committed {
			return err
		}
	}
}

// finish waits for the merges that follow the last load. A command would otherwise exit, and
// leave the index with dozens of segments.
func (w *Writer) finish(stop context.Context) error {
	for _, terms := range w.terms {
		if err := terms.AwaitMerges(stop); stop.Err() != nil {
			return nil
		} else if err != nil && !errors.Is(err, ErrPostponed) { // nothing is lost without a merge
			return err
		}
	}
	w.finishing = false
	return nil
}

// recompress leaves the drafts that are still to be indexed, since those are quicker to read.
func (w *Writer) recompress(stop context.Context) (done bool, err error) {
	waiting, before := w.unindexed[Details].ids, uint32(math.MaxUint32)
	if len(waiting) > 0 {
		before = waiting[0]
	}
	for !done && err == nil && stop.Err() == nil {
		done, err = w.store.RecompressSome(before)
	}
	return done, err
}

// indexAll commits a part's backlog in as many loads as it fills.
func (w *Writer) indexAll(ctx context.Context, part Part) (err error) {
	for w.unindexed[part].len() > 0 && err == nil {
		_, err = w.indexLoad(ctx, part, func(int) bool { return true })
	}
	return err
}

// indexLoad fills a load from a part's backlog and commits it, unless proceed interrupts that.
func (w *Writer) indexLoad(ctx context.Context, part Part, proceed func(left int) bool) (committed bool, err error) {
	b := &w.unindexed[part]
	if b.load == nil {
		b.load = w.terms[part].NewLoad()
	}
	if err = w.fill(ctx, part, b, func() bool { return !b.load.Full() && proceed(len(b.ids)) }); err == nil {
		if len(b.ids) > 0 && !b.load.Full() {
			return false, nil
		}
		err = b.load.Commit(ctx)
	}
	if b.load = nil; err != nil {
		w.incomplete.Store(true) // the blocks of a lost load are found again at the next opening
	}
	if part == Details {
		w.deferMerges()
	}
	return err == nil, err
}

// deferMerges tells Bleve whether more loads are to come.
func (w *Writer) deferMerges() {
	for _, terms := range w.terms {
		terms.DeferMerges(w.unindexed[Details].len() > 0)
	}
}

// fill moves blocks to a backlog's load, on several cores, for as long as proceed says so.
func (w *Writer) fill(ctx context.Context, part Part, b *backlog, proceed func() bool) error {
	const together = 32 // neighbouring blocks share the most terms
	var mu sync.Mutex
	take := func() (ids []uint32) {
		mu.Lock()
		defer mu.Unlock()
		if count := min(len(b.ids), together); count > 0 && proceed() {
			if ids, b.ids = b.ids[:count], b.ids[count:]; len(b.ids) == 0 {
				b.ids = nil
			}
		}
		return ids
	}
	group, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), 16, 1+len(b.ids)/together) {
		group.Go(func() error {
			t, batch := tokenizer{part: part}, b.load.NewBatch()
			for ids := take(); len(ids) > 0; ids = take() {
				if err := errors.Join(t.addStored(batch, w.store, ids), ctx.Err()); err != nil {
					return err
				}
			}
			return batch.Flush()
		})
	}
	return group.Wait()
}
