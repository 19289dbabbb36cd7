package index

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"turnlog/search/postings"
	"turnlog/search/query"
	"turnlog/search/store"
	"turnlog/search/words"
)

// FactsField is the field of Messages that holds what filters ask for.
const FactsField = "facts"

// tokenizer adds the terms of blocks to batches. It is for one goroutine.
type tokenizer struct {
	part    Part
	passage query.Passage
	buffer  Buffer
	joins   words.JoinFilter
}

func (t *tokenizer) add(batch *postings.Batch, id uint32, packed []byte) error {
	t.buffer.reset()
	if err := t.buffer.unpack(packed); err != nil {
		return err
	}
	batch.StartBlock(id)
	if t.part == Details { // messages are quickly read
		t.joins.Reset(len(t.buffer.bytes))
	}
	for i := range t.buffer.items {
		if scope := query.ScopeOf(&t.buffer.items[i]); scope != 0 {
			t.passage.Set(&t.buffer.items[i])
			t.passage.Words().Terms(batch.Field(scope.String(), t.part == Messages).Add, t.joins)
		}
	}
	for _, fact := range t.buffer.facts {
		batch.Field(FactsField, false).Add([]byte(fact))
	}
	batch.EndBlock(t.joins.Shrunk())
	return nil
}

// addStored passes over blocks that were dropped before their turn came.
func (t *tokenizer) addStored(batch *postings.Batch, from *store.Store, ids []uint32) (err error) {
	for _, id := range ids {
		if t.buffer.packed, err = from.Read(id, int(t.part), t.buffer.packed); err == nil {
			err = t.add(batch, id, t.buffer.packed)
		}
		if err != nil && !errors.Is(err, store.ErrMissing) {
			return err
		}
	}
	return nil
}

func (b *unsavedBlock) start(id uint32) {
	b.id = id
	for _, part := range Parts {
		b.segment[part] = sync.OnceValues(func() (postings.Segment, error) {
			var batch postings.Batch
			if err := (&tokenizer{part: part}).add(&batch, id, b.packed[part]); err != nil {
				return postings.Segment{}, err
			}
			return postings.InMemory(&batch, store.IDs{List: []uint32{id}})
		})
	}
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

// indexTerms fills batches on several cores. Only half as many are given to
// Bleve at once, because that is where a batch takes the most memory.
func (w *Writer) indexTerms(ctx context.Context, part Part, proceed func(left int) bool) error {
	queue := &blockQueue{ids: &w.unindexed[part], proceed: proceed}
	workers := min(max(2, runtime.GOMAXPROCS(0)), 8, (len(*queue.ids)+blocksPerWorker-1)/blocksPerWorker)
	adding := make(chan struct{}, max(1, workers/2))
	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() error {
			t := tokenizer{part: part}
			for {
				batch := w.terms[part].NewBatch()
				for ids := queue.take(); len(ids) > 0; ids = queue.take() {
					if err := errors.Join(t.addStored(batch, w.store, ids), ctx.Err()); err != nil {
						return err
					}
					if batch.Full() {
						break
					}
				}
				if part == Details {
					w.expectBatches(queue.left())
				}
				if batch.Empty() {
					return nil
				}
				adding <- struct{}{}
				err := ctx.Err()
				if err == nil {
					err = w.terms[part].Add(batch)
				}
				if <-adding; err != nil {
					return err
				}
			}
		})
	}
	err := group.Wait()
	if err != nil {
		w.incomplete.Store(true) // the blocks of a lost batch are found again at the next opening
	}
	return err
}

// expectBatches ends a bulk load a little early, so that its merge runs beside its last batches.
func (w *Writer) expectBatches(blocksLeft int) {
	const lastBlocks = 5000 // which take about as long as that merge
	for _, terms := range w.terms {
		terms.ExpectMany(blocksLeft > lastBlocks)
	}
}

// blocksPerWorker is how few blocks are not worth a batch of their own.
const blocksPerWorker = 500

// blockQueue hands out neighbouring blocks together, since they share the most terms.
type blockQueue struct {
	mu      sync.Mutex
	ids     *[]uint32
	proceed func(left int) bool // may be nil
}

func (q *blockQueue) left() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(*q.ids)
}

func (q *blockQueue) take() (ids []uint32) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.proceed != nil && !q.proceed(len(*q.ids)) {
		return nil
	}
	const together = 32
	count := min(len(*q.ids), together)
	if ids, *q.ids = (*q.ids)[:count], (*q.ids)[count:]; len(*q.ids) == 0 {
		*q.ids = nil
	}
	return ids
}
