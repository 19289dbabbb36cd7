package engine

import (
	"container/heap"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/index"
)

// candidate is a turn that may match, with the highest score that it can have.
type candidate struct {
	slot  uint32
	score float32
}

// queue hands out candidates in order, without sorting those that nobody reaches.
type queue struct {
	turns      []index.TurnRef
	candidates []candidate
}

func (x *executor) newQueue(slots *bitset.BitSet) *queue {
	q := &queue{turns: x.slots.Turns, candidates: make([]candidate, 0, slots.Count())}
	for slot := range slots.EachSet() {
		q.candidates = append(q.candidates, x.candidate(slot))
	}
	heap.Init(q)
	return q
}

func (q *queue) take() candidate {
	first := q.candidates[0]
	heap.Pop(q)
	return first
}

func (q *queue) put(c candidate) {
	q.candidates = append(q.candidates, c)
	heap.Fix(q, len(q.candidates)-1)
}

// Less goes by score, then by time, then by the session's last activity, and puts its later turn first.
func (q *queue) Less(i, j int) bool {
	first, second := q.candidates[i], q.candidates[j]
	if first.score != second.score {
		return first.score > second.score
	}
	a, b := &q.turns[first.slot], &q.turns[second.slot]
	switch {
	case a.Unix != b.Unix:
		return a.Unix > b.Unix
	case a.Session != b.Session:
		return a.Session < b.Session
	}
	return first.slot > second.slot
}

func (q *queue) Len() int      { return len(q.candidates) }
func (q *queue) Swap(i, j int) { q.candidates[i], q.candidates[j] = q.candidates[j], q.candidates[i] }
func (q *queue) Push(any)      { panic("put does this without an allocation") }
func (q *queue) Pop() any      { q.candidates = q.candidates[:len(q.candidates)-1]; return nil }
