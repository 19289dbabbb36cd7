package engine

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/index"
)

func TestTheQueueAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for count := range 200 {
		q := &queue{rest: bitset.New(0), size: 1 + count%5}
		var left []candidate
		for slot := range uint32(count) {
			q.turns = append(q.turns, index.TurnRef{Unix: random.Int64N(3), Session: random.Int32N(3)})
			if q.scores = append(q.scores, float32(random.IntN(8))); random.IntN(5) > 0 {
				q.rest.Set(uint(slot))
				left = append(left, candidate{slot, q.scores[slot]})
			}
		}
		for q.fetch(); len(left) > 0; {
			slices.SortFunc(left, q.compare)
			if got := q.take(); got != left[0] {
				t.Fatalf("of %d turns, got %v before %v", count, got, left[0])
			}
			if random.IntN(3) > 0 {
				left = left[1:]
			} else { // reading the turn has lowered its score
				left[0].score -= float32(random.IntN(4))
				q.put(left[0])
			}
			if q.isEmpty() != (len(left) == 0) {
				t.Fatalf("of %d turns %d are left, and isEmpty is %v", count, len(left), q.isEmpty())
			}
		}
	}
}
