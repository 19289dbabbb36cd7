// Package usage says how many tokens the models took, and what that would cost
// at API prices.
//
// It works from the sessions' ledgers and keeps nothing between questions.
// once.go decides whose a copied response is, prices.go what it costs, and
// report.go and session.go add it up.
package usage

import (
	"os"
	"sync"
	"time"

	"turnlog/search"
)

// Meter answers for the sessions of one library. It is safe for concurrent use.
type Meter struct {
	lib       *search.Library
	priceFile string

	mu     sync.Mutex
	prices *Prices
	readAt fileState
}

// fileState tells whether a file has changed. A missing one has the zero state.
type fileState struct{ size, modified int64 }

// coarsestFileTime is how long a second write may leave a file's time unchanged.
const coarsestFileTime = 2 * time.Second

// NewMeter returns a meter that lays the prices in a file, which need not
// exist, over the built-in ones.
func NewMeter(lib *search.Library, priceFile string) *Meter {
	return &Meter{lib: lib, priceFile: priceFile}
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
