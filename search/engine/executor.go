package engine

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/query"
	"turnlog/search/results"
)

// executor goes through a plan's candidates in the order of the results, and
// reads only as many turns as a page needs.
type executor struct {
	*plan
	ctx, closing context.Context
	wanted       []query.Term
	newest       bool

	// matched and refuted hold the verdicts so far, by tier.
	matched, refuted [2]*bitset.BitSet
	verifiers        []*verifier
	err              error
}

func newExecutor(ctx, closing context.Context, p *plan, newest bool) *executor {
	x := &executor{plan: p, ctx: ctx, closing: closing, wanted: p.query.Wanted(), newest: newest}
	for t, estimate := range p.tiers {
		x.matched[t], x.refuted[t] = estimate.sure.Clone(), p.none()
	}
	return x
}

func (x *executor) release() {
	for _, v := range x.verifiers {
		v.release()
	}
}

// match is a turn for which the query holds.
type match struct {
	slot uint
	tier tier
}

// matches yields a tier's matches among pool, best first. It passes over those
// that skip reports, without reading them.
func (x *executor) matches(t tier, pool *bitset.BitSet, skip func(slot uint) bool) iter.Seq[match] {
	return func(yield func(match) bool) {
		queue := x.newQueue(t, pool.Intersection(x.tiers[t].may))
		// Rounds start small, so as not to read past a page that fills at once,
		// and grow to keep every core busy in a long scan.
		for size := 2; queue.Len() > 0; size = min(2*size, 128) {
			var round, open []uint
			for len(round) < size && queue.Len() > 0 {
				slot := queue.take()
				if skip(slot) || x.refuted[t].Test(slot) {
					continue
				}
				if round = append(round, slot); !x.matched[t].Test(slot) {
					open = append(open, slot)
				}
			}
			x.decide(t, open)
			for _, slot := range round {
				if x.matched[t].Test(slot) && !skip(slot) && !yield(match{slot, t}) {
					return
				}
			}
			if x.stopped() {
				return
			}
		}
	}
}

func (x *executor) stopped() bool { return x.err != nil || x.ctx.Err() != nil }

// decide records whether the query holds for each of the turns.
func (x *executor) decide(t tier, slots []uint) {
	holds, settled := make([]bool, len(slots)), make([]bool, len(slots))
	x.inParallel(len(slots), func(v *verifier, i int) {
		v.turnTo(slots[i])
		holds[i] = v.holds(t)
		settled[i] = v.err == nil && x.ctx.Err() == nil
	})
	for i, slot := range slots {
		switch {
		case !settled[i]:
		case holds[i]:
			x.matched[t].Set(slot)
			x.matched[anywhere].Set(slot)
		default:
			x.refuted[t].Set(slot)
		}
	}
}

// inParallel calls work for each number below count.
func (x *executor) inParallel(count int, work func(v *verifier, i int)) {
	workers := min(count, runtime.GOMAXPROCS(0), 8)
	for len(x.verifiers) < workers {
		x.verifiers = append(x.verifiers, newVerifier(x))
	}
	var next atomic.Int64
	errs := make([]error, workers)
	run := func(worker int) {
		v := x.verifiers[worker]
		for i := int(next.Add(1) - 1); i < count && x.ctx.Err() == nil && errs[worker] == nil; i = int(next.Add(1) - 1) {
			work(v, i)
			errs[worker] = v.err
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
	if x.err == nil {
		x.err = errors.Join(errs...)
	}
}

func (x *executor) undecided() *bitset.BitSet {
	return x.tiers[anywhere].may.Difference(x.matched[anywhere]).Difference(x.refuted[anywhere])
}

// decideIfFew makes the total exact, if that takes reading no more than so many turns.
func (x *executor) decideIfFew(most uint) {
	if open := x.undecided(); open.Count() <= most {
		x.decide(anywhere, slices.Collect(open.EachSet()))
	}
}

// snippetTime is granted for showing the hits of a search whose time has run out.
const snippetTime = time.Second

func (x *executor) hits(matches []match) []results.Hit {
	if deadline, _ := x.ctx.Deadline(); time.Until(deadline) < snippetTime && !errors.Is(x.ctx.Err(), context.Canceled) {
		defer func(searching context.Context) { x.ctx = searching }(x.ctx)
		var cancel context.CancelFunc
		x.ctx, cancel = context.WithTimeout(x.closing, snippetTime)
		defer cancel()
	}
	hits := make([]results.Hit, len(matches))
	for i, m := range matches {
		s, turn := x.slots.Turn(m.slot)
		hits[i] = results.Hit{Session: s, Turn: s.Outline[turn].ID, Time: time.Unix(s.Outline[turn].Unix, 0).UTC()}
	}
	x.inParallel(len(matches), func(v *verifier, i int) {
		v.turnTo(matches[i].slot)
		v.locate(&hits[i], matches[i].tier)
	})
	return hits
}
