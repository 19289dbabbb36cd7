package engine

import (
	"context"

	"github.com/bits-and-blooms/bitset"
	lru "github.com/hashicorp/golang-lru/v2"

	"turnlog/search/index"
	"turnlog/search/postings"
	"turnlog/search/query"
	"turnlog/search/words"
)

// postingCache remembers Bleve's latest answers. Each keystroke asks again about
// every word before the one that is being typed.
type postingCache struct {
	*lru.Cache[termsIn, *termTurns]
}

const cachedLookups = 96

func newPostingCache() postingCache {
	cache, _ := lru.New[termsIn, *termTurns](cachedLookups) // it fails only for a size below 1
	return postingCache{cache}
}

// termsIn names a word's terms in some scopes of one part.
type termsIn struct {
	words.Terms
	scopes query.Scope
}

// termTurns is the turns that hold some terms, and how much they count in each. It never changes.
type termTurns struct {
	frequencies
	// withWord has the turns that hold the word or its stem, and not only longer words.
	withWord *bitset.BitSet
}

func (c *caches) termTurns(ctx context.Context, terms *index.Terms, key termsIn) (*termTurns, error) {
	if found, cached := c.postings.Get(key); cached {
		return found, nil
	}
	slots := c.discounts()
	counts, turns, withWord := takeZeros(len(slots)), bitset.New(uint(len(slots))), bitset.New(uint(len(slots)))
	formOf := memoized(key.Terms)
	for scope := range key.scopes.Each {
		for _, r := range key.Ranges() {
			err := terms.Scan(ctx, postings.Scan{Field: scope.String(), Counted: scope&query.Messages != 0, From: r[0], Before: r[1], Form: formOf}, func(slot uint, p postings.Posting) {
				counts[slot] = addPosting(counts[slot], p, scope, &slots[slot])
				if turns.Words()[slot/64] |= 1 << (slot % 64); p.Form > words.Longer {
					withWord.Words()[slot/64] |= 1 << (slot % 64)
				}
			})
			if err != nil {
				return nil, err
			}
		}
	}
	found := &termTurns{withWord: withWord, frequencies: newFrequencies(turns, func(slot uint) (count float32) {
		count, counts[slot] = counts[slot], 0
		return count
	})}
	putZeros(counts)
	c.postings.Add(key, found)
	return found, nil
}

// memoized stems each term once, although every segment may have it.
func memoized(terms words.Terms) func(string) words.Form {
	if terms.Stem == "" {
		return terms.FormOf
	}
	known := map[string]words.Form{}
	return func(term string) words.Form {
		form, found := known[term]
		if !found {
			form = terms.FormOf(term)
			known[term] = form
		}
		return form
	}
}
