package words

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Join is a hash of the place where one word or part follows another: of the last
// bytes of the first and the first bytes of the second. Long output has nearly every
// common word, but few of their joins, so these spare a phrase most of its reading.
type Join uint64

// JoinBytes is how much of each side a Join takes in.
const JoinBytes = 3

// JoinOf takes the folded text on either side, up to the ends of its words.
func JoinOf(left, right []byte) Join {
	// A shorter word repeats a byte, which takes no branch.
	last, end := len(left)-1, len(right)-1
	packed := uint64(left[max(0, last-2)])<<40 | uint64(left[max(0, last-1)])<<32 | uint64(left[last])<<24 |
		uint64(right[0])<<16 | uint64(right[min(1, end)])<<8 | uint64(right[min(2, end)])
	high, low := bits.Mul64(packed, 0x9e3779b97f4a7c15)
	return Join((high ^ low) * 0xbf58476d1ce4e5b9)
}

// JoinFilter is a Bloom filter of the joins in some texts. Its size is a power of
// two, so that it can be halved once it is known how many there are.
type JoinFilter []byte

// Reset empties the filter, and makes room for the joins of so much text.
func (f *JoinFilter) Reset(textBytes int) {
	size := 1 << bits.Len(uint(min(max(textBytes/8, 7), 1<<22)))
	*f = slices.Grow((*f)[:0], size)[:size]
	clear(*f)
}

func (f JoinFilter) bitsOf(j Join) (first, second uint32) {
	mask := uint32(8*len(f) - 1)
	return uint32(j>>36) & mask, uint32(j>>10) & mask
}

func (f JoinFilter) add(j Join) {
	first, second := f.bitsOf(j)
	f[first/8] |= 1 << (first % 8)
	f[second/8] |= 1 << (second % 8)
}

// MayHave is false only if a join is surely absent.
func (f JoinFilter) MayHave(joins []Join) bool {
	return !slices.ContainsFunc(joins, func(j Join) bool {
		first, second := f.bitsOf(j)
		return f[first/8]>>(first%8)&(f[second/8]>>(second%8))&1 == 0
	})
}

// Shrunk returns a copy that is halved for as long as enough of its bits stay clear.
// It has about three bits for each join, and lets one absent join in five through.
func (f JoinFilter) Shrunk() JoinFilter {
	const fullest = 0.55
	for ; len(f) > 8; f = f[:len(f)/2] {
		low, high, set := f[:len(f)/2], f[len(f)/2:], 0
		for i := 0; i < len(low); i += 8 {
			set += bits.OnesCount64(binary.LittleEndian.Uint64(low[i:]) | binary.LittleEndian.Uint64(high[i:]))
		}
		if float64(set) > fullest*float64(8*len(low)) {
			break
		}
		for i := range low {
			low[i] |= high[i]
		}
	}
	return slices.Clone(f)
}
