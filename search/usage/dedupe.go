package usage

import (
	"hash/maphash"

	"github.com/bits-and-blooms/bitset"
)

// deduplicator remembers the responses that have been counted. Given sessions in the order
// of byOrigin, it counts each response for the session that made it.
type deduplicator struct {
	keys map[uint64]struct{}
	// shared marks the slots that several keys fall into. Most responses are in
	// no such slot, and so are known to be new without the cost of the map.
	shared *bitset.BitSet
}

const slotsPerResponse = 16

func newDeduplicator(sessions []*sessionUsage) deduplicator {
	slots := uint(1)
	for _, u := range sessions {
		slots += slotsPerResponse * uint(len(u.responses))
	}
	counted, taken := deduplicator{map[uint64]struct{}{}, bitset.New(slots)}, bitset.New(slots)
	for _, u := range sessions {
		for n := range u.responses {
			if slot := counted.slot(u.key(n)); taken.Test(slot) {
				counted.shared.Set(slot)
			} else {
				taken.Set(slot)
			}
		}
	}
	return counted
}

func (counted deduplicator) slot(key uint64) uint { return uint(key % uint64(counted.shared.Len())) }

// first reports whether a session's nth response is new, and remembers it.
func (counted deduplicator) first(u *sessionUsage, n int) bool {
	key := u.key(n)
	if !counted.shared.Test(counted.slot(key)) {
		return true
	}
	_, repeated := counted.keys[key]
	counted.keys[key] = struct{}{}
	return !repeated
}

var seed = maphash.MakeSeed()

// key is the same for every copy of the nth response.
func (u *sessionUsage) key(n int) uint64 {
	r := &u.responses[n]
	key := r.ID
	if key == 0 { // with no id, only the same response in a copy of this session is recognised
		key = maphash.String(seed, u.ID) + uint64(n)
	}
	// Some local servers and proxies give many responses one id. Output is left
	// out because a copy made during a response has too little of it.
	const largeOdd = 0x9e3779b97f4a7c15
	for _, count := range inputOf(r) {
		key = key*largeOdd + uint64(count)
	}
	return key
}
