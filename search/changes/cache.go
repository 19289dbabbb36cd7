package changes

import (
	"context"
	"slices"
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
	if sessions := lib.Sessions(); c.log == nil || !slices.EqualFunc(sessions, c.sessions, sameReading) {
		log, err := Read(ctx, lib, nil)
		if err != nil {
			return nil, err
		}
		c.sessions, c.log = sessions, log
	}
	return c.log, nil
}

// sameReading goes by the Outline's memory, which is new whenever a transcript is read again.
func sameReading(a, b *search.Session) bool {
	return a.Key == b.Key && len(a.Outline) == len(b.Outline) && (len(a.Outline) == 0 || &a.Outline[0] == &b.Outline[0])
}
