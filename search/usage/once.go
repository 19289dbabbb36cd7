package usage

import (
	"hash/maphash"

	"github.com/bits-and-blooms/bitset"
)

// seen is the responses that have been counted. Given sessions in the order of
// sortByOrigin, it leaves each response to the session that made it.
type seen struct {
	keys map[uint64]struct{}
	// shared marks the slots that several keys fall into. Most responses are in
	// no such slot, and so are known to be new without the cost of the map.
	shared *bitset.BitSet
}

const slotsPerResponse = 16

func newSeen(sessions []sessionUsage) seen {
	slots := uint(1)
	for _, b := range sessions {
		slots += slotsPerResponse * uint(len(b.responses))
	}
	counted, taken := seen{map[uint64]struct{}{}, bitset.New(slots)}, bitset.New(slots)
	for _, b := range sessions {
		for n := range b.responses {
			if slot := counted.slot(b.key(n)); taken.Test(slot) {
				counted.shared.Set(slot)
			} else {
				taken.Set(slot)
			}
		}
	}
	return counted
}

func (counted seen) slot(key uint64) uint { return uint(key % uint64(counted.shared.Len())) }

// first reports whether a session's nth response is new, and remembers it.
func (counted seen) first(b sessionUsage, n int) bool {
	key := b.key(n)
	if !counted.shared.Test(counted.slot(key)) {
		return true
	}
	_, repeated := counted.keys[key]
	counted.keys[key] = struct{}{}
	return !repeated
}

var seed = maphash.MakeSeed()

// key is the same for every copy of the nth response.
func (b sessionUsage) key(n int) uint64 {
	r := &b.responses[n]
	key := r.ID
	if key == 0 { // then only another copy of the same session can be told to repeat it
		key = maphash.String(seed, b.ID) + uint64(n)
	}
	// Some local servers and proxies give many responses one id. Output is left
	// out because a copy made during a response has too little of it.
	const largeOdd = 0x9e3779b97f4a7c15
	for _, count := range inputOf(r) {
		key = key*largeOdd + uint64(count)
	}
	return key
}
