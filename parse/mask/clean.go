package mask

import (
	"hash/maphash"
	"runtime"
	"sync"
	"sync/atomic"
)

// textHash stands for a text within one run of the program.
type textHash uint64

var seed = maphash.MakeSeed()

func hashOf(text string) textHash { return textHash(maphash.String(seed, text)) }

// cleanTexts holds the hashes of recent texts in which the rules found nothing, each in the one place that
// it picks. That is nearly every text, and hashing is a hundred times faster than scanning. All Maskers
// share it, so a session that is exported again, or has grown, is scanned only where it is new.
var cleanTexts [1 << 18]atomic.Uint64

// findByRules returns what the rules that need nothing but the text find in it.
func findByRules(text string, hash textHash) []secret {
	place := &cleanTexts[hash%textHash(len(cleanTexts))]
	if place.Load() == uint64(hash) {
		return nil
	}
	found := find(text, builtInRules)
	if len(found) == 0 {
		place.Store(uint64(hash))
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
