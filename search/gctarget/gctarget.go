// Package gctarget sets how far the heap may grow between garbage collections.
//
// Go's default lets it double. That is too much for the catalog of 100,000 sessions,
// and too little for indexing, which would collect a small heap hundreds of times.
package gctarget

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// A heap may double up to smallHeap, and grow by leastPercent in any case.
	smallHeap, leastPercent = 32 << 20, 25
	// bulkHeap is what the heap may always reach during bulk work.
	bulkHeap = 112 << 20
)

var state struct {
	sync.Mutex
	started bool
	bulk    int // pieces of work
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

// Bulk trades memory for time until done is called. That hands back what is free,
// which the runtime would take minutes over.
func Bulk() (done func()) {
	adjust(1)
	return func() {
		if adjust(-1) {
			go debug.FreeOSMemory()
		}
	}
}

func afterNextCollection() {
	runtime.AddCleanup(new(*int), func(struct{}) {
		adjust(0)
		afterNextCollection()
	}, struct{}{})
}

// adjust reports whether it has set a target without bulk work.
func adjust(bulk int) bool {
	state.Lock()
	defer state.Unlock()
	if state.bulk += bulk; !state.started {
		return false
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percent(int64(live[0].Value.Uint64()), state.bulk > 0))
	return state.bulk == 0
}

func percent(live int64, bulk bool) int {
	live = max(live, 4<<20) // the runtime's own least target, which it scales too
	growth := min(live, smallHeap)
	if bulk {
		growth = max(growth, bulkHeap-live)
	}
	return max(leastPercent, int(100*growth/live))
}
