package engine

import (
	"github.com/bits-and-blooms/bitset"

	"turnlog/search/index"
	"turnlog/search/query"
)

// estimate says for which turns something surely holds, and for which it may.
// The first set is a part of the second.
type estimate struct{ sure, may *bitset.BitSet }

func known(set *bitset.BitSet) estimate { return estimate{set, set} }

// settle records the truth about a turn.
func (e estimate) settle(slot uint, holds bool) {
	e.sure.SetTo(slot, holds)
	e.may.SetTo(slot, holds)
}

// verdicts is an estimate for 64 neighbouring turns.
type verdicts struct{ sure, may uint64 }

var always = verdicts{^uint64(0), ^uint64(0)}

func (e estimate) chunk(i int) verdicts { return verdicts{e.sure.Words()[i], e.may.Words()[i]} }

func (v verdicts) or(other verdicts) verdicts {
	return verdicts{v.sure | other.sure, v.may | other.may}
}

func (v verdicts) and(other verdicts) verdicts {
	return verdicts{v.sure & other.sure, v.may & other.may}
}

func (v verdicts) not() verdicts { return verdicts{^v.may, ^v.sure} }

// evidence is what is known about a term or a filter, in each part of the turns.
// Reading a turn narrows it. A filter has its answer in the first part.
type evidence struct {
	term   query.Term // nil for a filter
	scopes query.Scope
	parts  [2]estimate
	// lookups have a frequency for each turn that the index proposes.
	lookups [2][]*termTurns
	misses  [2]*misses // nil where the index leaves no doubt
}

// chunk says whether it holds in any part.
func (e *evidence) chunk(i int) verdicts {
	return e.parts[index.Messages].chunk(i).or(e.parts[index.Details].chunk(i))
}

func (e *evidence) may(slot uint) bool { return e.chunk(int(slot/64)).may>>(slot%64)&1 != 0 }

func (e *evidence) inDoubt() bool { return e.misses != [2]*misses{} }

// open reports whether a part of a turn is worth reading. The details are not
// once the messages have the term.
func (e *evidence) open(slot uint, part index.Part) bool {
	return e.parts[part].may.Test(slot) && !e.parts[part].sure.Test(slot) && !e.parts[index.Messages].sure.Test(slot)
}
