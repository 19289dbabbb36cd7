// Package usage says how many tokens the models took, and what that would cost
// at API prices.
//
// It reads the sessions' facts, which cache.go keeps between reports. sessionusage.go, dedupe.go and family.go
// decide which session a copied response counts for, modelid.go and prices.go what it costs, and
// report.go and session.go add it up.
package usage

import (
	"sync"
	"sync/atomic"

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
	responses responseCache

	mu     sync.Mutex
	prices *Prices
	readAt filestate.Fingerprint
}

// NewReporter returns a Reporter that lays the prices in a file, which need not
// exist, over the built-in ones.
func NewReporter(lib Reader, priceFile string) *Reporter {
	return &Reporter{lib: lib, priceFile: priceFile}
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
