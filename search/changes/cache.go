package changes

import (
	"context"
	"sync"

	"turnlog/search"
)

// Cache keeps the Log of all of a library's sessions until one of them changes.
// Its zero value is ready, and it is safe for concurrent use.
type Cache struct {
	mu       sync.Mutex
	sessions []*search.Session // from which log was read
	log      *Log
}

// Log returns the edits of all sessions as they are now.
func (c *Cache) Log(ctx context.Context, lib *search.Library) (*Log, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	sessions := lib.Sessions() // a new slice after every change
	if len(sessions) == 0 || len(c.sessions) == 0 || &sessions[0] != &c.sessions[0] {
		log, err := Read(ctx, lib, nil)
		if err != nil {
			return nil, err
		}
		c.sessions, c.log = sessions, log
	}
	return c.log, nil
}
