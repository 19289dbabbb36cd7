package engine

import (
	"container/heap"
	"math"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/catalog"
	"turnlog/search/index"
	"turnlog/search/postings"
	"turnlog/search/query"
)

// hitsPerSession is how many hits a session gets before the others have theirs.
const hitsPerSession = 3

// scopeWeights rank a hit in a title above one in a prompt above one in a reply.
var scopeWeights = map[query.Scope]float32{query.InTitle: 3, query.InUser: 1.5, query.InAssistant: 1}

// termScorer works out what one term adds to each turn's score, before its rarity.
type termScorer struct {
	density []float32      // the term's count over the square root of its field's length
	whole   *bitset.BitSet // the turns that hold the very word, and not only longer ones
}

func newTermScorer(slots int) *termScorer {
	return &termScorer{make([]float32, slots), bitset.New(uint(slots))}
}

func (s *termScorer) add(slot uint, weight float32, p postings.Posting) {
	if s.density[slot] += weight * float32(p.Count) * p.Norm; p.Whole {
		s.whole.Set(slot)
	}
}

// scores counts a whole word more than any number of prefixes, and repeats less and less.
func (s *termScorer) scores(turns *bitset.BitSet) []float32 {
	const halfway = 0.3 // the density that earns half of what repeats can
	all := make([]float32, 0, turns.Count())
	for slot := range turns.EachSet() {
		score := s.density[slot] / (s.density[slot] + halfway)
		if s.whole.Test(slot) {
			score++
		}
		all = append(all, score)
	}
	return all
}

// addScores adds a term to the turns' scores, the more so if it is rare among those that are searched.
func (p *planner) addScores(found *termTurns) {
	rarity := float32(math.Log(1 + float64(p.pool.Count())/float64(1+found.turns.IntersectionCardinality(p.pool))))
	scores := found.scores
	for slot := range found.turns.EachSet() {
		p.scores[slot] += rarity * scores[0]
		scores = scores[1:]
	}
}

// order lists the tiers in the order of the results.
func (x *executor) order() []tier {
	if x.newest {
		return []tier{anywhere}
	}
	return []tier{inMessages, anywhere}
}

func (x *executor) turnsInOrder(limit int) (found []match) {
	taken := x.none()
	perSession := map[int]int{}
	crowds := func(slot uint) bool {
		return taken.Test(slot) || !x.newest && perSession[x.sessionOf(slot)] >= hitsPerSession
	}
	for _, t := range x.order() {
		clear(perSession)
		for _, skip := range []func(uint) bool{crowds, taken.Test} {
			for m := range x.matches(t, x.pool, skip) {
				if found = append(found, m); len(found) >= limit {
					return found
				}
				taken.Set(m.slot)
				perSession[x.sessionOf(m.slot)]++
			}
		}
	}
	return found
}

// sessionsInOrder returns the best match of each session.
func (x *executor) sessionsInOrder(limit int) (found []match) {
	seen := make([]bool, len(x.slots.Sessions))
	for _, t := range x.order() {
		for m := range x.matches(t, x.pool, func(slot uint) bool { return seen[x.sessionOf(slot)] }) {
			if found = append(found, m); len(found) >= limit {
				return found
			}
			seen[x.sessionOf(m.slot)] = true
		}
	}
	return found
}

// bestOf returns a session's matches, up to one more than it may show.
func (x *executor) bestOf(s *catalog.Session, first match) []match {
	own := x.none()
	x.addWithVersions(own, s)
	best := []match{first}
	taken := func(slot uint) bool { return slices.ContainsFunc(best, func(m match) bool { return m.slot == slot }) }
	for _, t := range x.order() {
		for m := range x.matches(t, own, taken) {
			if best = append(best, m); len(best) > hitsPerSession {
				return best
			}
		}
	}
	return best
}

// queue hands out turns in order, without sorting those that nobody reaches.
type queue struct {
	turns  []index.TurnRef
	ranked []ranked
}

type ranked struct {
	slot  uint32
	score float32
}

func (x *executor) newQueue(t tier, slots *bitset.BitSet) *queue {
	q := &queue{turns: x.slots.Turns, ranked: make([]ranked, 0, slots.Count())}
	for slot := range slots.EachSet() {
		r := ranked{slot: uint32(slot)}
		if t == inMessages {
			r.score = x.scores[slot]
		}
		q.ranked = append(q.ranked, r)
	}
	heap.Init(q)
	return q
}

func (q *queue) take() uint {
	slot := q.ranked[0].slot
	heap.Pop(q)
	return uint(slot)
}

// Less goes by score, then by time, then by the session's last activity, and puts its later turn first.
func (q *queue) Less(i, j int) bool {
	if a, b := q.ranked[i].score, q.ranked[j].score; a != b {
		return a > b
	}
	a, b := &q.turns[q.ranked[i].slot], &q.turns[q.ranked[j].slot]
	switch {
	case a.Unix != b.Unix:
		return a.Unix > b.Unix
	case a.Session != b.Session:
		return a.Session < b.Session
	}
	return q.ranked[i].slot > q.ranked[j].slot
}

func (q *queue) Len() int      { return len(q.ranked) }
func (q *queue) Swap(i, j int) { q.ranked[i], q.ranked[j] = q.ranked[j], q.ranked[i] }
func (q *queue) Push(any)      { panic("a queue only shrinks") }
func (q *queue) Pop() any      { q.ranked = q.ranked[:len(q.ranked)-1]; return nil }
