package engine

import (
	"context"

	"github.com/bits-and-blooms/bitset"
	lru "github.com/hashicorp/golang-lru/v2"

	"turnlog/search/index"
	"turnlog/search/postings"
	"turnlog/search/query"
)

// postingCache remembers Bleve's latest answers. Each keystroke asks again about
// every word before the one that is being typed.
type postingCache struct {
	*lru.Cache[termRange, *termTurns]
}

func newPostingCache() postingCache {
	cache, _ := lru.New[termRange, *termTurns](16) // it fails only for a size below 1
	return postingCache{cache}
}

// termRange names the terms from one up to another, in some scopes of one part.
type termRange struct {
	from, before string
	scopes       query.Scope
}

// termTurns is the turns that hold a term of a range. It never changes.
type termTurns struct {
	turns  *bitset.BitSet
	scores []float32 // of the term in each of the turns, in messages only
}

func (c postingCache) get(ctx context.Context, terms *index.Terms, slots int, r termRange) (*termTurns, error) {
	if found, cached := c.Get(r); cached {
		return found, nil
	}
	found := &termTurns{turns: bitset.New(uint(slots))}
	var scorer *termScorer
	if r.scopes&query.Messages != 0 {
		scorer = newTermScorer(slots)
	}
	words := found.turns.Words()
	for scope := range r.scopes.Each {
		weight := scopeWeights[scope]
		err := terms.Scan(ctx, postings.Scan{Field: scope.String(), From: r.from, Before: r.before}, func(slot uint, p postings.Posting) {
			if words[slot/64] |= 1 << (slot % 64); scorer != nil {
				scorer.add(slot, weight, p)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if scorer != nil {
		found.scores = scorer.scores(found.turns)
	}
	c.Add(r, found)
	return found, nil
}
