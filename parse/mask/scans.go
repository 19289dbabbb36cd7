package mask

import (
	"hash/maphash"
	"runtime"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
)

// textHash stands for a text within one run of the program.
type textHash uint64

var seed = maphash.MakeSeed()

func hashOf(text string) textHash { return textHash(maphash.String(seed, text)) }

// cleanTexts holds the hashes of recent texts in which the rules found nothing, each in the one place that
// it picks. That is nearly every text, and hashing is a hundred times faster than scanning. All Maskers
// share it, so a session that is exported again, or has grown, is scanned only where it is new.
var cleanTexts [1 << 18]atomic.Uint64

// findings has what the rules found in the last few texts that were not clean.
var findings, _ = lru.New[textHash, []secret](1000) // it fails only for a size below 1

// findByRules returns what the rules that need nothing but the text find in it. The caller must not change that.
func findByRules(text string, hash textHash) []secret {
	const maxRemembered = 500
	place := &cleanTexts[hash%textHash(len(cleanTexts))]
	if place.Load() == uint64(hash) {
		return nil
	}
	found, scanned := findings.Get(hash)
	if !scanned {
		if found = find(text, builtInRules); len(found) == 0 {
			place.Store(uint64(hash))
		} else if len(found) <= maxRemembered {
			findings.Add(hash, detached(found))
		}
	}
	return found
}

// findInAll is findByRules for each of some texts, on all cores if they are long enough to gain by that.
func findInAll(texts []string) [][]secret {
	const bytesPerCore = 32 << 10
	found, size := make([][]secret, len(texts)), 0
	for _, text := range texts {
		size += len(text)
	}
	var taken atomic.Int64
	work := func() {
		for i := taken.Add(1) - 1; i < int64(len(texts)); i = taken.Add(1) - 1 {
			found[i] = findByRules(texts[i], hashOf(texts[i]))
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), size/bytesPerCore) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	return found
}
