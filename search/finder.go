package search

import (
	"container/heap"
	"context"
	"errors"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/query"
)

// finder goes through a plan's candidates in the order of the results, and
// reads only as many turns as a page needs.
type finder struct {
	*plan
	ctx     context.Context
	library *Library
	index   *index
	catalog *catalog
	wanted  []query.Term
	newest  bool

	// matched and refuted hold the verdicts so far, by tier.
	matched, refuted [2]*bitset.BitSet
	examiners        []*examiner
	err              error
}

// match is a turn for which the query holds.
type match struct {
	slot uint
	tier tier
}

func (f *finder) sessionOf(slot uint) int32 { return f.catalog.turns[slot].session }

// order lists the tiers in the order of the results.
func (f *finder) order() []tier {
	if f.newest {
		return []tier{anywhere}
	}
	return []tier{inTalk, anywhere}
}

// matches yields a tier's matches among pool, best first. It passes over those
// that skip reports, without reading them.
func (f *finder) matches(t tier, pool *bitset.BitSet, skip func(slot uint) bool) iter.Seq[match] {
	return func(yield func(match) bool) {
		queue := f.newQueue(t, pool.Intersection(f.tiers[t].may))
		// Rounds start small, so as not to read past a page that fills at once,
		// and grow to keep every core busy in a long scan.
		for size := 2; queue.Len() > 0; size = min(2*size, 128) {
			var round, open []uint
			for len(round) < size && queue.Len() > 0 {
				slot := queue.take()
				if skip(slot) || f.refuted[t].Test(slot) {
					continue
				}
				if round = append(round, slot); !f.matched[t].Test(slot) {
					open = append(open, slot)
				}
			}
			f.decide(t, open)
			for _, slot := range round {
				if f.matched[t].Test(slot) && !skip(slot) && !yield(match{slot, t}) {
					return
				}
			}
			if f.stopped() {
				return
			}
		}
	}
}

func (f *finder) stopped() bool { return f.err != nil || f.ctx.Err() != nil }

// decide records whether the query holds for each of the turns.
func (f *finder) decide(t tier, slots []uint) {
	holds, settled := make([]bool, len(slots)), make([]bool, len(slots))
	f.inParallel(len(slots), func(e *examiner, i int) {
		e.turnTo(slots[i])
		holds[i] = e.holds(t)
		settled[i] = e.err == nil && f.ctx.Err() == nil
	})
	for i, slot := range slots {
		switch {
		case !settled[i]:
		case holds[i]:
			f.matched[t].Set(slot)
			f.matched[anywhere].Set(slot)
		default:
			f.refuted[t].Set(slot)
		}
	}
}

// inParallel calls work for each number below count.
func (f *finder) inParallel(count int, work func(e *examiner, i int)) {
	workers := min(count, runtime.GOMAXPROCS(0), 8)
	for len(f.examiners) < workers {
		f.examiners = append(f.examiners, newExaminer(f))
	}
	var next atomic.Int64
	errs := make([]error, workers)
	run := func(worker int) {
		e := f.examiners[worker]
		for i := int(next.Add(1) - 1); i < count && f.ctx.Err() == nil && errs[worker] == nil; i = int(next.Add(1) - 1) {
			work(e, i)
			errs[worker] = e.err
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { run(worker) })
	}
	if workers > 0 {
		run(0)
	}
	others.Wait()
	if f.err == nil {
		f.err = errors.Join(errs...)
	}
}

// queue hands out turns in order, without sorting those that nobody reaches.
type queue struct {
	turns  []turnRef
	ranked []ranked
}

type ranked struct {
	slot  uint32
	score float32
}

func (f *finder) newQueue(t tier, slots *bitset.BitSet) *queue {
	q := &queue{turns: f.catalog.turns, ranked: make([]ranked, 0, slots.Count())}
	for slot := range slots.EachSet() {
		r := ranked{slot: uint32(slot)}
		if t == inTalk {
			r.score = f.scores[slot]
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

// Less never looks at slots themselves, which depend on the order of indexing.
func (q *queue) Less(i, j int) bool {
	if a, b := q.ranked[i].score, q.ranked[j].score; a != b {
		return a > b
	}
	a, b := &q.turns[q.ranked[i].slot], &q.turns[q.ranked[j].slot]
	switch {
	case a.unix != b.unix:
		return a.unix > b.unix
	case a.session != b.session:
		return a.session < b.session
	}
	return a.id > b.id
}

func (q *queue) Len() int      { return len(q.ranked) }
func (q *queue) Swap(i, j int) { q.ranked[i], q.ranked[j] = q.ranked[j], q.ranked[i] }
func (q *queue) Push(any)      { panic("a queue only shrinks") }
func (q *queue) Pop() any      { q.ranked = q.ranked[:len(q.ranked)-1]; return nil }
