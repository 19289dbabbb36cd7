// Package usage says how many tokens the models took, and what that would cost
// at API prices.
//
// It reads the sessions' ledgers for each question. book.go, once.go and family.go
// decide whose a copied response is, modelid.go and prices.go what it costs, and
// report.go and session.go add it up.
package usage

import (
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"turnlog/search"
)

// Meter answers for the sessions of one library. It is safe for concurrent use.
type Meter struct {
	lib       *search.Library
	priceFile string
	last      atomic.Pointer[answered]
	// release hands back the memory of a Report, which the runtime would take minutes over.
	release *time.Timer

	mu     sync.Mutex
	prices *Prices
	readAt fileState
}

// fileState tells whether a file has changed. A missing one has the zero state.
type fileState struct{ size, modified int64 }

const (
	// coarsestFileTime is how long a second write may leave a file's time unchanged.
	coarsestFileTime = 2 * time.Second
	idleAfter        = 5 * time.Second
)

// NewMeter returns a meter that lays the prices in a file, which need not
// exist, over the built-in ones.
func NewMeter(lib *search.Library, priceFile string) *Meter {
	release := time.AfterFunc(idleAfter, debug.FreeOSMemory)
	release.Stop()
	return &Meter{lib: lib, priceFile: priceFile, release: release}
}

// Prices returns the prices as the user's file has them now.
func (m *Meter) Prices() *Prices {
	var state fileState
	settled := true
	if info, err := os.Stat(m.priceFile); err == nil {
		state = fileState{info.Size(), info.ModTime().UnixNano()}
		settled = time.Since(info.ModTime()).Abs() > coarsestFileTime
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.prices != nil && state == m.readAt {
		return m.prices
	}
	prices := readPrices(m.priceFile)
	if m.prices = nil; settled && prices.Mistake == nil {
		m.prices, m.readAt = prices, state
	}
	return prices
}
