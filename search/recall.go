package search

import (
	"slices"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/query"
	"turnlog/search/store"
)

// recall remembers in which turns recent searches looked for a term in vain.
// Stored turns never change, so that stays true, and it holds too for the longer
// term that the next keystroke makes.
type recall struct {
	mu    sync.Mutex
	notes []*absence // the newest last
}

const maxAbsences = 32

type absence struct {
	term   query.Term
	scopes query.Scope
	half   store.Half

	mu    sync.Mutex
	slots *bitset.BitSet
}

func (a *absence) add(slot uint) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.slots.Set(slot)
}

// start returns a note for a term's search to add to, and takes the turns in
// which the term is already known to be absent out of may.
func (r *recall) start(term query.Term, scopes query.Scope, half store.Half, may *bitset.BitSet) *absence {
	note := &absence{term: term, scopes: scopes, half: half, slots: bitset.New(may.Len())}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, earlier := range r.notes {
		if earlier.half == half && scopes&^earlier.scopes == 0 && term.Implies(earlier.term) {
			earlier.mu.Lock()
			note.slots.InPlaceUnion(earlier.slots)
			earlier.mu.Unlock()
		}
	}
	may.InPlaceDifference(note.slots)
	r.notes = append(slices.Delete(r.notes, 0, max(0, len(r.notes)+1-maxAbsences)), note)
	return note
}
