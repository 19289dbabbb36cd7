package markup

import (
	"crypto/sha256"
	"sync"
	"time"
)

type blockKey struct {
	language string
	sum      [sha256.Size]byte
}

type cachedBlock struct {
	html    string
	expires time.Time // zero for never
}

// blockCache keeps recently used blocks in two generations. When the newer is
// full the older is dropped, so it holds at most twice generationBytes.
type blockCache struct {
	generationBytes int

	mu           sync.Mutex
	newer, older map[blockKey]cachedBlock
	newerBytes   int
}

func (c *blockCache) get(key blockKey) (string, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	block, ok := c.newer[key]
	if !ok {
		if block, ok = c.older[key]; ok {
			c.store(key, block)
		}
	}
	return block.html, ok && (block.expires.IsZero() || time.Now().Before(block.expires))
}

func (c *blockCache) put(key blockKey, block cachedBlock) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.store(key, block)
}

func (c *blockCache) store(key blockKey, block cachedBlock) {
	const entryBytes = 128
	size := len(block.html) + entryBytes
	if size > c.generationBytes {
		return
	}
	if c.newer == nil || c.newerBytes+size > c.generationBytes {
		c.older, c.newer, c.newerBytes = c.newer, map[blockKey]cachedBlock{}, 0
	}
	c.newer[key] = block
	c.newerBytes += size
}
