package index

import (
	"context"
	"errors"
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

// IndexDetails indexes the blocks that Commit left for later. It returns when
// there are none left, or soon after proceed, which is told how many are left,
// returns false. Several goroutines call that, one at a time.
func (w *Writer) IndexDetails(ctx context.Context, proceed func(left int) bool) error {
	if err := w.indexTerms(ctx, Messages, nil); err != nil {
		return err
	}
	return w.indexTerms(ctx, Details, proceed)
}

// indexTerms commits a part's backlog in as many loads as it fills. proceed may be nil.
func (w *Writer) indexTerms(ctx context.Context, part Part, proceed func(left int) bool) error {
	for b := &w.unindexed[part]; b.len() > 0; b.load = nil {
		if b.load == nil {
			b.load = w.terms[part].NewLoad()
		}
		err := w.fill(ctx, part, b, func() bool { return !b.load.Full() && (proceed == nil || proceed(len(b.ids))) })
		if err == nil && len(b.ids) > 0 && !b.load.Full() {
			return nil
		} else if err == nil {
			err = b.load.Commit(ctx)
		}
		if err != nil {
			b.load = nil
			w.incomplete.Store(true) // the blocks of a lost load are found again at the next opening
			return err
		}
	}
	return nil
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
