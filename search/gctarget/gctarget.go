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
	smallHeap, leastPercent = 32 << 20, 15
	// The garbage of searching and indexing grows with the index. So beyond
	// smallIndex, a heap counts as small for one byte more with each indexBytesPerByte.
	smallIndex, indexBytesPerByte = 256 << 20, 16
	// During bulk work the heap may reach bulkHeap, or so many times its live part if that is less.
	// The factor is bounded since it also applies to the next live heap, which may be twice as large.
	bulkHeap, mostBulkFactor = 104 << 20, 3
	// Each transcript that is being read will take more than this in the catalog, so its room can hold garbage until then.
	bytesPerTranscript = 1000
	// pausedHeap is a little more than it takes to load the catalog of 100,000 sessions.
	pausedHeap = 304 << 20
	// leastHeap is the runtime's own least target, which it scales like a live heap.
	leastHeap = 4 << 20
)

var state struct {
	sync.Mutex
	started bool
	// These count pieces of work.
	bulk, paused int
	// kept is the heap at the end of a pause, until the next collection.
	kept        int64
	indexBytes  int64
	transcripts int64 // that bulk work reads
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
// which the runtime would take minutes over. The work reads so many transcripts.
func Bulk(transcripts int) (done func()) {
	adjust(func() { state.bulk, state.transcripts = state.bulk+1, state.transcripts+int64(transcripts) })
	return func() {
		adjust(func() {
			state.transcripts -= int64(transcripts)
			if state.bulk--; state.bulk == 0 && state.started {
				go debug.FreeOSMemory()
			}
		})
	}
}

// Pause is for work that keeps nearly all that it allocates. Until done is called, no collection
// starts below pausedHeap. Afterwards the heap counts as live until the next one.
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
	if change(); !state.started {
		return
	}
	live := max(heapBytes("/gc/heap/live:bytes"), leastHeap)
	goal := target(live, state.indexBytes, bulkTarget())
	if state.paused > 0 {
		goal = max(goal, pausedHeap)
	} else if state.kept > 0 {
		goal = max(goal, min(target(state.kept, state.indexBytes, bulkTarget()), pausedHeap))
	}
	debug.SetGCPercent(int(math.Round(100*float64(goal)/float64(live))) - 100)
}

// bulkTarget is 0 unless there is bulk work.
func bulkTarget() int64 {
	if state.bulk == 0 {
		return 0
	}
	return bulkHeap + bytesPerTranscript*state.transcripts
}

func target(live, indexBytes, bulk int64) int64 {
	small := smallHeap + max(0, indexBytes-smallIndex)/indexBytesPerByte
	usual := live + max(min(live, small), live*leastPercent/100)
	return max(usual, min(bulk, mostBulkFactor*live))
}

func heapBytes(metric string) int64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
