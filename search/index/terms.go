package index

import (
	"errors"
	"sync"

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
	return batch.EndBlock(t.joins.Shrunk())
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

// termsInMemory indexes one part of some packed blocks. Their ordinals are their places in the list.
func termsInMemory(part Part, packed ...[]byte) (*postings.Reader, error) {
	var load postings.Load
	var ids store.IDs
	batch, t := load.NewBatch(), tokenizer{part: part}
	for i := range packed {
		ids.List = append(ids.List, uint32(i))
		if err := t.add(batch, uint32(i), packed[i]); err != nil {
			return nil, err
		}
	}
	if err := batch.Flush(); err != nil {
		return nil, err
	}
	return postings.InMemory(&load, ids)
}

func (b *unsavedBlock) start(id uint32) {
	b.id = id
	for _, part := range Parts {
		b.terms[part] = sync.OnceValues(func() (*postings.Reader, error) { return termsInMemory(part, b.packed[part]) })
	}
}
