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

func (s *Source) reserve(bytes int64) error {
	if limit := MemoryLimit(); bytes > limit {
		return fmt.Errorf("%w: it could take %d MB of %d MB", ErrMemory, bytes/1e6, limit/1e6)
	}
	if s.Reserve != nil {
		s.Reserve(bytes)
	}
	return nil
}

// tooManyItems is the panic by which a Builder stops its reader. Counting lines
// beforehand is not enough, since one can hold any number of items.
type tooManyItems struct{ error }

func (b *Builder) checkRoom() {
	const checkEvery = 10_000
	if count := int64(len(b.items)); count%checkEvery == checkEvery-1 && memoryFor(0, count, 0) > MemoryLimit() {
		panic(tooManyItems{fmt.Errorf("%w: it has over %d items", ErrMemory, count)})
	}
}
