package engine

import (
	"math/bits"

	"github.com/bits-and-blooms/bitset"
)

// frequencies has a number for each turn of a set. It never changes.
type frequencies struct {
	turns  *bitset.BitSet
	values []float32 // in the order of turns
	before []uint32  // how many turns come before each 64 slots
}

func newFrequencies(turns *bitset.BitSet, of func(slot uint) float32) frequencies {
	f := frequencies{turns: turns, values: make([]float32, 0, turns.Count()), before: make([]uint32, len(turns.Words()))}
	for i, word := range turns.Words() {
		for f.before[i] = uint32(len(f.values)); word != 0; word &= word - 1 {
			f.values = append(f.values, of(uint(64*i+bits.TrailingZeros64(word))))
		}
	}
	return f
}

// at returns 0 for a turn that is not in the set.
func (f *frequencies) at(slot uint) float32 {
	word, bit := f.turns.Words()[slot/64], uint64(1)<<(slot%64)
	if word&bit == 0 {
		return 0
	}
	return f.values[int(f.before[slot/64])+bits.OnesCount64(word&(bit-1))]
}
