// Package gctarget sets how far the heap may grow between garbage collections.
//
// Go's default lets it double. That is too much for the catalog of 100,000 sessions,
// and too little for indexing, which would collect a small heap hundreds of times.
package gctarget

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// A heap may double up to smallHeap, and grow by leastPercent in any case.
	smallHeap, leastPercent = 32 << 20, 20
	// The garbage of searching and indexing grows with the index. So beyond
	// smallIndex, a heap counts as small for one byte more with each indexBytesPerByte.
	smallIndex, indexBytesPerByte = 256 << 20, 16
	// During bulk work the heap may reach bulkHeap, or so many times its live part if that is less.
	// The factor is bounded since it also applies to the next live heap, which may be twice as large.
	bulkHeap, mostBulkFactor = 104 << 20, 3
	// leastHeap is the runtime's own least target, which it scales like a live heap.
	leastHeap = 4 << 20
)

var state struct {
	sync.Mutex
	started bool
	// These count pieces of work.
	bulk, paused int
	// kept is the heap at the end of a pause, until the next collection.
	kept       int64
	indexBytes int64
}

// Start takes over the process's target, unless GOGC sets one.
func Start() {
	state.Lock()
	defer state.Unlock()
	if !state.started && os.Getenv("GOGC") == "" {
		state.started = true
		afterNextCollection()
	}
}

// SetIndexSize says how many bytes of text the index holds on the disk.
func SetIndexSize(bytes int64) {
	state.Lock()
	defer state.Unlock()
	state.indexBytes = bytes // which counts from the next collection
}

// Bulk trades memory for time until done is called. That hands back what is free,
// which the runtime would take minutes over.
func Bulk() (done func()) {
	adjust(func() { state.bulk++ })
	return func() {
		adjust(func() {
			if state.bulk--; state.bulk == 0 && state.started {
				go debug.FreeOSMemory()
			}
		})
	}
}

// Pause is for work that keeps nearly all that it allocates. Until done is called, only the
// memory limit starts a collection. Afterwards the heap counts as live until the next one.
func Pause() (done func()) {
	adjust(func() { state.paused++ })
	return func() {
		adjust(func() { state.paused, state.kept = state.paused-1, heapBytes("/memory/classes/heap/objects:bytes") })
	}
}

func afterNextCollection() {
	runtime.AddCleanup(new(*int), func(struct{}) {
		adjust(func() { state.kept = 0 })
		afterNextCollection()
	}, struct{}{})
}

// adjust changes the state, and sets the target that follows from it.
func adjust(change func()) {
	state.Lock()
	defer state.Unlock()
	switch change(); {
	case !state.started:
	case state.paused > 0:
		debug.SetGCPercent(-1)
	default:
		live := max(heapBytes("/gc/heap/live:bytes"), leastHeap)
		debug.SetGCPercent(int(math.Round(100*float64(target(max(live, state.kept), state.indexBytes, state.bulk > 0))/float64(live))) - 100)
	}
}

func target(live, indexBytes int64, bulk bool) int64 {
	small := smallHeap + max(0, indexBytes-smallIndex)/indexBytesPerByte
	usual := live + max(min(live, small), live*leastPercent/100)
	if bulk {
		return max(usual, min(bulkHeap, mostBulkFactor*live))
	}
	return usual
}

func heapBytes(metric string) int64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
