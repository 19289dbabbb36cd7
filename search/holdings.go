package search

import (
	"context"
	"slices"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/postings"
	"turnlog/search/query"
)

// holdings remembers Bleve's latest answers. Each keystroke asks again about
// every word before the one that is being typed.
type holdings struct {
	mu     sync.Mutex
	latest []*holding // the newest last
}

const maxHoldings = 16

// question is all that an answer depends on. Deleting turns changes none of it,
// and need not: the catalog leaves those out.
type question struct {
	from, before string
	scopes       query.Scope // of one half
	reached      uint32      // by that half's index
	slots        int
}

// holding is the turns that hold a term. It never changes.
type holding struct {
	question
	turns *bitset.BitSet
	worth []float32 // for each of the turns, in the talk
}

func (h *holdings) get(ctx context.Context, reader *postings.Reader, q question) (*holding, error) {
	held := h.take(q)
	if held == nil {
		var err error
		if held, err = q.ask(ctx, reader); err != nil {
			return nil, err
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.latest = append(slices.Delete(h.latest, 0, max(0, len(h.latest)+1-maxHoldings)), held)
	return held, nil
}

func (h *holdings) take(q question) *holding {
	h.mu.Lock()
	defer h.mu.Unlock()
	for i, held := range h.latest {
		if held.question == q {
			h.latest = slices.Delete(h.latest, i, i+1)
			return held
		}
	}
	return nil
}

// scopeWeights rank a hit in a title above one in a prompt above one in a reply.
var scopeWeights = map[query.Scope]float32{query.InTitle: 3, query.InUser: 1.5, query.InAssistant: 1}

func (q question) ask(ctx context.Context, reader *postings.Reader) (*holding, error) {
	holders := postings.Holders{Turns: bitset.New(uint(q.slots))}
	ranked := q.scopes&query.Talk != 0
	if ranked {
		holders.Density, holders.Whole = make([]float32, q.slots), bitset.New(uint(q.slots))
	}
	for scope := range q.scopes.Each {
		scan := postings.Scan{Field: scope.String(), From: q.from, Before: q.before, Weight: scopeWeights[scope]}
		if err := reader.Gather(ctx, scan, &holders); err != nil {
			return nil, err
		}
	}
	held := &holding{question: q, turns: holders.Turns}
	if ranked {
		held.worth = worthOf(holders)
	}
	return held, nil
}

// worthOf counts a whole word more than any number of prefixes, and repeats less and less.
func worthOf(holders postings.Holders) []float32 {
	const halfway = 0.3 // the density that earns half of what repeats can
	all := make([]float32, 0, holders.Turns.Count())
	for slot := range holders.Turns.EachSet() {
		worth := holders.Density[slot] / (holders.Density[slot] + halfway)
		if holders.Whole.Test(slot) {
			worth++
		}
		all = append(all, worth)
	}
	return all
}
