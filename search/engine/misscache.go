package engine

import (
	"slices"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/index"
	"turnlog/search/query"
)

// missCache remembers in which turns recent searches looked for a term in vain.
// The longer term that the next keystroke makes cannot be in those either.
type missCache struct {
	mu    sync.Mutex
	notes []*misses // the newest last
}

const maxMissNotes = 32

type misses struct {
	term   query.Term
	scopes query.Scope
	part   index.Part

	mu    sync.Mutex
	slots *bitset.BitSet
}

func (a *misses) add(slot uint) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.slots.Set(slot)
}

func (a *misses) addAll(slots *bitset.BitSet) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.slots.InPlaceUnion(slots)
}

// start returns a note for a term's search to add to, and takes the turns in
// which the term is already known to be absent out of may.
func (r *missCache) start(term query.Term, scopes query.Scope, part index.Part, may *bitset.BitSet) *misses {
	note := &misses{term: term, scopes: scopes, part: part, slots: bitset.New(may.Len())}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, earlier := range r.notes {
		if earlier.part == part && scopes&^earlier.scopes == 0 && term.Implies(earlier.term) {
			earlier.mu.Lock()
			note.slots.InPlaceUnion(earlier.slots)
			earlier.mu.Unlock()
		}
	}
	may.InPlaceDifference(note.slots)
	r.notes = append(slices.Delete(r.notes, 0, max(0, len(r.notes)+1-maxMissNotes)), note)
	return note
}
