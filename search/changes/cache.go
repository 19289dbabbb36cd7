package changes

import (
	"context"
	"slices"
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

// Cache keeps the Log of all sessions, and reads again only those that change. It is safe for concurrent use.
type Cache struct {
	reader Reader

	mu    sync.Mutex
	edits edits
	log   *Log
}

// NewCache returns an empty Cache.
func NewCache(r Reader) *Cache { return &Cache{reader: r, log: &Log{}} }

// Log returns the edits of all sessions as they are now.
func (c *Cache) Log(ctx context.Context) (*Log, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.reader.Snapshot() == c.edits.snapshot {
		return c.log, nil
	}
	now, err := c.edits.updated(ctx, c.reader, nil)
	if err != nil {
		return nil, err
	}
	if c.log.projects != now.snapshot.Projects() || !slices.Equal(c.edits.changes, now.changes) {
		c.log = now.log(c.reader, c.log)
	}
	c.edits = now
	return c.log, nil
}
