package search

import (
	"context"
	"errors"
	"slices"
	"sync"

	"turnlog/search/postings"
	"turnlog/search/query"
	"turnlog/search/store"
)

// half is the Bleve index of one half of the turns. One batch can be prepared
// while another is added; taking the second lock before leaving the first keeps
// them in order.
type half struct {
	*postings.Index
	which store.Half

	preparing, adding sync.Mutex
	prepared          uint32 // the last revision that is in some batch
}

const (
	factsField = "facts"
	// batchPostings bounds a batch, and with it the memory that indexing takes.
	batchPostings = 200_000
)

func (x *index) revisionsAfter(last uint32) []uint32 {
	revisions := *x.revisions.Load()
	first, _ := slices.BinarySearch(revisions, last+1)
	return revisions[first:]
}

// unindexed counts the stored turns that a half has not reached.
func (x *index) unindexed(which store.Half) int {
	return len(x.revisionsAfter(x.halves[which].Reached()))
}

// catchUp adds all the turns that a half lacks.
func (x *index) catchUp(ctx context.Context, which store.Half) error {
	for x.unindexed(which) > 0 {
		if err := x.indexBatch(ctx, x.halves[which]); err != nil {
			return err
		}
	}
	return nil
}

var errBatchLost = errors.New("an earlier batch was not written")

// indexBatch adds some of the turns that a half lacks. If there are none left
// to take, it waits for those under way.
func (x *index) indexBatch(ctx context.Context, h *half) error {
	h.preparing.Lock()
	after := h.prepared
	batch, err := x.prepare(ctx, h, x.revisionsAfter(after))
	h.prepared = max(after, batch.Last())
	h.adding.Lock()
	defer h.adding.Unlock()
	h.preparing.Unlock()

	switch {
	case err != nil || ctx.Err() != nil:
		return errors.Join(err, ctx.Err())
	case h.Reached() != after:
		return errBatchLost
	case batch.Last() == 0:
		return nil
	}
	return h.Add(batch)
}

func (x *index) prepare(ctx context.Context, h *half, revisions []uint32) (*postings.Batch, error) {
	batch := h.NewBatch()
	var passage query.Passage
	var buffer store.Buffer
	for _, revision := range revisions {
		if batch.Postings() >= batchPostings || ctx.Err() != nil {
			break
		}
		section, err := x.store.Section(revision, h.which, &buffer)
		if errors.Is(err, store.ErrMissing) { // purged before its turn came
			section, err = &store.Section{}, nil
		}
		if err != nil {
			return batch, err
		}
		batch.StartTurn(revision)
		for i := range section.Items {
			if scope := query.ScopeOf(&section.Items[i]); scope != 0 {
				passage.Set(&section.Items[i])
				passage.Words().Terms(batch.Field(scope.String(), h.which == store.Talk).Add)
			}
		}
		for _, fact := range section.Facts {
			batch.Field(factsField, false).Add([]byte(fact))
		}
		batch.EndTurn()
	}
	return batch, nil
}
