// Package usage says how many tokens the models took, and what that would cost
// at API prices.
//
// It reads the sessions' facts for each question. sessionusage.go, dedupe.go and family.go
// decide which session a copied response counts for, modelid.go and prices.go what it costs, and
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
	last      atomic.Pointer[cachedSession]
	// release returns a Report's memory to the system, which the runtime would take minutes to do.
	release *time.Timer

	mu     sync.Mutex
	prices *Prices
	readAt filestate.Fingerprint
}

const releaseDelay = 5 * time.Second

// NewReporter returns a Reporter that lays the prices in a file, which need not
// exist, over the built-in ones.
func NewReporter(lib Reader, priceFile string) *Reporter {
	release := time.AfterFunc(releaseDelay, debug.FreeOSMemory)
	release.Stop()
	return &Reporter{lib: lib, priceFile: priceFile, release: release}
}

// Prices returns the prices as the user's file has them now.
func (r *Reporter) Prices() *Prices {
	state := filestate.Stat(r.priceFile)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.prices != nil && state == r.readAt {
		return r.prices
	}
	prices := readPrices(r.priceFile)
	if r.prices = nil; !state.Racy() && prices.Mistake == nil {
		r.prices, r.readAt = prices, state
	}
	return prices
}
