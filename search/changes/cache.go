package changes

import (
	"context"
	"sync"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/facts"
)

// Reader is what this package needs of the index.
type Reader interface {
	facts.Reader
	// Peek calls look with a turn, whose memory is used again afterwards.
	Peek(s *catalog.Session, turn int, look func(*parse.Turn)) error
	// IsAgentsOwn reports whether a path is that of an agent's plan, memory or scratch file.
	IsAgentsOwn(path string) bool
}

// Cache keeps the Log of all sessions until one of them changes. It is safe for concurrent use.
type Cache struct {
	reader Reader

	mu     sync.Mutex
	change uint64 // of the snapshot that log was read from
	log    *Log
}

// NewCache returns an empty Cache.
func NewCache(r Reader) *Cache { return &Cache{reader: r} }

// Log returns the edits of all sessions as they are now.
func (c *Cache) Log(ctx context.Context) (*Log, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if change := c.reader.Snapshot().Change(); c.log == nil || change != c.change {
		log, err := Read(ctx, c.reader, nil)
		if err != nil {
			return nil, err
		}
		c.change, c.log = change, log
	}
	return c.log, nil
}
