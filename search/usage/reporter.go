// Package usage says how many tokens the models took, and what that would cost
// at API prices.
//
// It reads the sessions' facts for each question. sessionusage.go, once.go and family.go
// decide whose a copied response is, modelid.go and prices.go what it costs, and
// report.go and session.go add it up.
package usage

import (
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"turnlog/search/facts"
	"turnlog/search/filestate"
	"turnlog/search/status"
)

// Reader is what this package needs of the index.
type Reader interface {
	facts.Reader
	Status() status.Index
}

// Reporter answers for the sessions of one library. It is safe for concurrent use.
type Reporter struct {
	lib       Reader
	priceFile string
	last      atomic.Pointer[answered]
	// release hands back the memory of a Report, which the runtime would take minutes over.
	release *time.Timer

	mu     sync.Mutex
	prices *Prices
	readAt filestate.Fingerprint
}

const idleAfter = 5 * time.Second

// NewReporter returns a Reporter that lays the prices in a file, which need not
// exist, over the built-in ones.
func NewReporter(lib Reader, priceFile string) *Reporter {
	release := time.AfterFunc(idleAfter, debug.FreeOSMemory)
	release.Stop()
	return &Reporter{lib: lib, priceFile: priceFile, release: release}
}

// Prices returns the prices as the user's file has them now.
func (m *Reporter) Prices() *Prices {
	state := filestate.Stat(m.priceFile)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.prices != nil && state == m.readAt {
		return m.prices
	}
	prices := readPrices(m.priceFile)
	if m.prices = nil; !state.Racy() && prices.Mistake == nil {
		m.prices, m.readAt = prices, state
	}
	return prices
}
