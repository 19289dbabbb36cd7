package engine

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/index"
)

// candidate is a turn that may match, with the highest score that it can have.
type candidate struct {
	slot  uint32
	score float32
}

// queue hands out candidates in order. A page needs few of them, so it sorts
// only the best, and fetches more from the rest whenever those run out.
type queue struct {
	turns  []index.TurnRef
	scores []float32

	best []candidate    // a heap
	rest *bitset.BitSet // nil once it is empty
	last candidate      // all of the rest come after it
	size int            // of the next fetch
}

// newQueue takes over the slots.
func (x *executor) newQueue(slots *bitset.BitSet) *queue {
	q := &queue{turns: x.slots.Turns, scores: x.scores, rest: slots, size: 256}
	q.fetch()
	return q
}

func (q *queue) fetch() {
	var found []candidate
	cut := false
	trim := func() {
		slices.SortFunc(found, q.compare)
		found, q.last, cut = found[:q.size], found[q.size-1], true
	}
	for slot := range q.rest.EachSet() {
		if c := (candidate{uint32(slot), q.scores[slot]}); !cut || c.score >= q.last.score && q.compare(c, q.last) < 0 {
			if found = append(found, c); len(found) == 2*q.size {
				trim()
			}
		}
	}
	if cut {
		trim()
		for _, c := range found {
			q.rest.Clear(uint(c.slot))
		}
	} else {
		q.rest = nil
	}
	q.best, q.size = append(q.best, found...), 8*q.size
	heap.Init(q)
}

func (q *queue) isEmpty() bool { return len(q.best) == 0 && q.rest == nil }

func (q *queue) take() candidate {
	for q.rest != nil && (len(q.best) == 0 || q.compare(q.best[0], q.last) > 0) {
		q.fetch()
	}
	first := q.best[0]
	heap.Pop(q)
	return first
}

func (q *queue) put(c candidate) {
	q.best = append(q.best, c)
	heap.Fix(q, len(q.best)-1)
}

// compare goes by score, then by time, then by the session's last activity, and puts its later turn first.
func (q *queue) compare(first, second candidate) int {
	if first.score != second.score {
		return cmp.Compare(second.score, first.score)
	}
	a, b := &q.turns[first.slot], &q.turns[second.slot]
	return cmp.Or(cmp.Compare(b.Unix, a.Unix), cmp.Compare(a.Session, b.Session), cmp.Compare(second.slot, first.slot))
}

// These are for package heap.

func (q *queue) Len() int           { return len(q.best) }
func (q *queue) Less(i, j int) bool { return q.compare(q.best[i], q.best[j]) < 0 }
func (q *queue) Swap(i, j int)      { q.best[i], q.best[j] = q.best[j], q.best[i] }
func (q *queue) Push(any)           { panic("put does this without an allocation") }
func (q *queue) Pop() any           { q.best = q.best[:len(q.best)-1]; return nil }
