package engine

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/index"
	"turnlog/search/query"
)

// executor goes through a plan's candidates in the order of the results, and
// reads only as many turns as a page needs.
type executor struct {
	*plan
	ctx, closing      context.Context
	matches, complete estimate

	ranked    []rankedWord
	marked    []weighted // the words that a snippet shows, the heaviest first
	scores    []float32  // by slot; all 0 if the order is by time
	leading   []uint     // the turns whose passages were ranked
	weakBelow float32
	located   map[uint]location
	own       *bitset.BitSet // bestOf's buffer

	verifiers []*verifier
	err       error
}

func newExecutor(ctx, closing context.Context, p *plan) *executor {
	x := &executor{plan: p, ctx: ctx, closing: closing, own: p.none(), matches: estimate{p.none(), p.none()}, complete: estimate{p.none(), p.none()}}
	for chunk := range p.pool.Words() {
		x.update(uint(64 * chunk))
	}
	return x
}

// rank scores all candidates. A search calls it before it takes any.
func (x *executor) rank() {
	x.ranked, x.scores, x.located = x.rankWords(), takeZeros(len(x.slots.Turns)), map[uint]location{}
	for _, w := range x.ranked {
		if w.IsMarked() {
			x.marked = append(x.marked, weighted{w.evidence, w.weight})
		}
	}
	slices.SortStableFunc(x.marked, func(a, b weighted) int { return cmp.Compare(b.weight, a.weight) })
	x.keepOneVersion()
	if !x.query.Newest {
		for slot := range x.matches.may.EachSet() {
			x.scores[slot] = x.score(slot)
		}
		x.rankPassages()
	}
}

func (x *executor) isWeak(c candidate) bool { return c.score < x.weakBelow }

// update brings the verdicts on a turn up to date with the evidence.
func (x *executor) update(slot uint) {
	i := int(slot / 64)
	matches, complete := x.holds(i)
	x.matches.sure.Words()[i], x.matches.may.Words()[i] = matches.sure, matches.may
	x.complete.sure.Words()[i], x.complete.may.Words()[i] = complete.sure, complete.may
}

func (x *executor) release() {
	clear(x.scores)
	putZeros(x.scores)
	for _, v := range x.verifiers {
		v.release()
	}
}

func (x *executor) candidate(slot uint) candidate {
	return candidate{uint32(slot), x.scores[slot]}
}

// bestFirst yields the matches among some turns, and spoils that set. It passes over those
// that skip reports, if that is not nil, without reading them.
//
// Reading a turn can only lower its score. So the first in the queue is the best
// of all as soon as nothing about it is in doubt.
func (x *executor) bestFirst(among *bitset.BitSet, skip func(slot uint) bool) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		among.InPlaceIntersection(x.matches.may)
		queue := x.newQueue(among)
		// Rounds start small, so as not to read past a page that fills at once,
		// and grow to keep every core busy in a long scan.
		var round []uint
		for size := 2; !queue.isEmpty() || len(round) > 0; {
			if len(round) == size || queue.isEmpty() {
				x.readOnePart(round)
				for _, slot := range round {
					if x.matches.may.Test(slot) {
						queue.put(x.candidate(slot))
					}
				}
				round, size = round[:0], min(2*size, 128)
				continue
			}
			next := queue.take()
			switch slot := uint(next.slot); {
			case skip != nil && skip(slot):
			case len(round) > 0 || !x.stopped() && x.inDoubt(slot):
				round = append(round, slot)
			case x.matches.sure.Test(slot) && !yield(next):
				return
			}
		}
	}
}

func (x *executor) stopped() bool { return x.err != nil || x.ctx.Err() != nil }

// partToRead returns the first part of a turn that would settle something.
func (x *executor) partToRead(slot uint) (part index.Part, found bool) {
	for _, part := range index.Parts {
		if x.matches.may.Test(slot) && slices.ContainsFunc(x.doubtful, func(e *evidence) bool { return e.open(slot, part) }) {
			return part, true
		}
	}
	return 0, false
}

func (x *executor) inDoubt(slot uint) bool {
	_, found := x.partToRead(slot)
	return found
}

// readOnePart narrows the evidence on each of the turns that is in doubt.
func (x *executor) readOnePart(slots []uint) {
	findings := make([][]finding, len(slots))
	x.inParallel(len(slots), func(v *verifier, i int) {
		if part, found := x.partToRead(slots[i]); found {
			findings[i] = v.examine(slots[i], part)
		}
	})
	for i, slot := range slots {
		for _, f := range findings[i] {
			if f.parts[f.part].settle(slot, f.found); !f.found {
				f.misses[f.part].add(slot)
			}
		}
		if len(findings[i]) > 0 {
			if x.update(slot); !x.query.Newest {
				x.scores[slot] = x.score(slot)
			}
		}
	}
}

// settle leaves nothing about the turns in doubt.
func (x *executor) settle(slots []uint) {
	for range index.Parts {
		x.readOnePart(slots)
	}
}

// settleIfFew makes the counts exact, if that takes reading no more than so many turns.
func (x *executor) settleIfFew(most uint) {
	for _, e := range []estimate{x.complete, x.matches} {
		if open := e.may.Difference(e.sure); open.Count() <= most {
			x.settle(slices.Collect(open.EachSet()))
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

// pastedIn returns the first line that a turn may hold, or nil.
func (p *plan) pastedIn(slot uint) *evidence {
	for _, l := range p.lines {
		if l.may(slot) {
			return l.evidence
		}
	}
	return nil
}

// missing lists the optional words that a turn surely lacks.
func (p *plan) missing(slot uint) (texts []string) {
	for _, w := range p.words {
		if w.Role == query.Optional && !w.may(slot) && p.pastedIn(slot) == nil && !(p.makers.Test(slot) && p.query.IsReference(w.Word)) {
			texts = append(texts, cmp.Or(w.Correction, w.Text))
		}
	}
	return texts
}
