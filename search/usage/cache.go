package usage

import (
	"context"
	"runtime/debug"
	"sync"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/facts"
)

// responseCache holds the responses of all sessions for a while after a report, so that the
// next reads only the sessions that have changed. It is safe for concurrent use.
type responseCache struct {
	mu        sync.Mutex
	snapshot  *catalog.Snapshot
	sessions  []*sessionUsage // of that snapshot, byOrigin
	responses int             // in those
	release   *time.Timer
}

// The cache lasts longer the more sessions it would have to read again. It lasts for good
// if they have so few responses each that it takes less memory than the catalog does.
const (
	releaseDelay           = 5 * time.Second
	releaseDelayPerSession = 5 * time.Millisecond
	fewResponses           = 8
)

// current returns the catalog as it is now, and all of its sessions byOrigin. The slice is shared.
func (cache *responseCache) current(ctx context.Context, lib facts.Reader) (*catalog.Snapshot, []*sessionUsage, error) {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	c := lib.Snapshot()
	if c != cache.snapshot {
		changed := c.Since(cache.snapshot)
		added := make([]*sessionUsage, 0, len(changed.New))
		err := facts.Each(ctx, lib, changed.New, func(s *catalog.Session, f *facts.Session) {
			added = append(added, newSessionUsage(c, s, f))
		})
		if err != nil {
			return nil, nil, err
		}
		gone := func(u *sessionUsage) bool { return changed.Gone(u.Session) }
		cache.snapshot, cache.sessions = c, catalog.Merge(cache.sessions, gone, added, byOrigin)
		cache.responses = 0
		for _, u := range cache.sessions {
			cache.responses += len(u.responses)
		}
	}
	if cache.release != nil {
		cache.release.Stop()
	}
	if cache.responses > fewResponses*len(cache.sessions) {
		cache.release = time.AfterFunc(releaseDelay+time.Duration(len(cache.sessions))*releaseDelayPerSession, cache.clear)
	}
	return c, cache.sessions, nil
}

// clear also returns the memory to the system, which the runtime would take minutes to do.
func (cache *responseCache) clear() {
	cache.mu.Lock()
	cache.snapshot, cache.sessions = nil, nil
	cache.mu.Unlock()
	debug.FreeOSMemory()
}
