package parse

import (
	"fmt"
	"runtime/debug"
)

// A Go program that runs out of memory dies, and would again at every start. So a
// transcript is refused if it might take more than the process may use.

// ErrMemory is the refusal of a file that could be read with more memory.
var ErrMemory = fmt.Errorf("%w for the memory that turnlog may use", ErrTooLarge)

// MemoryLimit is the runtime's own limit, which GOMEMLIMIT or the program sets.
func MemoryLimit() int64 { return debug.SetMemoryLimit(-1) }

// The most memory that it takes to read, store and index a transcript.
const (
	MemoryPerByte    = 4
	memoryPerItem    = 2000
	memoryPerLongest = 12 // for each byte of the longest line, of which there are many copies at once
)

func memoryFor(bytes, items, longest int64) int64 {
	return MemoryPerByte*bytes + memoryPerItem*items + memoryPerLongest*longest
}

// reserve refuses a file of this shape unless it may fit. Most of a huge file is
// images and repeats, which are not kept, so its bytes count only once here; the
// Builder counts those that are.
func (s *Source) reserve(bytes, lines, longest int64) error {
	if need, limit := bytes+memoryFor(0, lines, longest), MemoryLimit(); need > limit {
		return fmt.Errorf("%w: it could take %d MB of %d MB", ErrMemory, need/1e6, limit/1e6)
	}
	if s.Reserve != nil {
		s.Reserve(memoryFor(bytes, lines, longest))
	}
	return nil
}

// outOfMemory is the panic by which a Builder stops its reader.
type outOfMemory struct{ error }

// countMemory adds an item to what the Builder holds, and stops the reader if that is too much.
func (b *Builder) countMemory(item *Item) {
	const checkEvery = 16 << 20 // bytes; reading the limit pauses every goroutine
	before := b.memory
	b.memory += memoryFor(int64(len(item.Content)+len(item.Command)), 1, 0)
	if b.memory/checkEvery != before/checkEvery && b.memory > MemoryLimit() {
		panic(outOfMemory{fmt.Errorf("%w: its first %d items could take %d MB", ErrMemory, b.Len()+1, b.memory/1e6)})
	}
}
