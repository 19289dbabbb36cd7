package scan

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"turnlog/search/filestate"
)

// Polling has three tiers, by how lately a path has changed. The active ones are looked
// at in every poll. The others take turns, so that a sweep of them takes pollsPerSweep
// polls, or longer if the older ones are more than olderPerPoll allows.
const (
	pollInterval  = 500 * time.Millisecond
	pollsPerSweep = 9
	maxActive     = 64
	maxRecent     = 1024
	// maxTierTime ends a tier's turn on a slow disk, so that the others get theirs.
	maxTierTime = 150 * time.Millisecond
)

// polledPath is a file or folder, as it was when it was last looked at.
type polledPath struct {
	path        string
	fingerprint filestate.Fingerprint
	latest      int64 // when it, or what belongs to it, last changed
}

// tier is some paths that are looked at in turn.
type tier struct {
	paths []*polledPath
	next  int
}

// take returns the path whose turn it is, or nil.
func (t *tier) take() *polledPath {
	if len(t.paths) == 0 {
		return nil
	}
	t.next = (t.next + 1) % len(t.paths)
	return t.paths[t.next]
}

// poller finds the changes that no event tells of. It has a goroutine of its own, so
// that neither indexing nor a slow disk holds up the other.
type poller struct {
	deliver  func(path string)
	start    sync.Once
	closed   chan struct{}
	tierTime time.Duration

	mu                    sync.Mutex
	active, recent, older tier
	// changed are the paths that were seen to change, the last first. They stay
	// active whatever their time says, which on Windows may be long ago.
	changed []string
	byPath  map[string]*polledPath
}

func newPoller(deliver func(path string)) *poller {
	return &poller{deliver: deliver, closed: make(chan struct{}), tierTime: maxTierTime, byPath: map[string]*polledPath{}}
}

// set replaces the paths.
func (p *poller) set(paths []*polledPath) {
	slices.SortFunc(paths, func(a, b *polledPath) int {
		return cmp.Or(cmp.Compare(b.latest, a.latest), cmp.Compare(a.path, b.path))
	})
	split := min(len(paths), maxRecent)
	// A folder's files follow each other, which the system's caches answer faster.
	slices.SortFunc(paths[split:], func(a, b *polledPath) int { return cmp.Compare(a.path, b.path) })
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.byPath)
	for _, polled := range paths {
		p.byPath[polled.path] = polled
	}
	p.recent.paths, p.older.paths = paths[:split], paths[split:]
	p.changed = slices.DeleteFunc(p.changed, func(path string) bool { return p.byPath[path] == nil })
	p.chooseActive()
}

// chooseActive takes the paths that were seen to change, and fills up with the newest.
func (p *poller) chooseActive() {
	p.active.paths = nil
	for _, path := range p.changed {
		p.active.paths = append(p.active.paths, p.byPath[path])
	}
	for _, polled := range p.recent.paths {
		if len(p.active.paths) == maxActive {
			break
		}
		if !slices.Contains(p.changed, polled.path) {
			p.active.paths = append(p.active.paths, polled)
		}
	}
	if len(p.active.paths) > 0 {
		p.start.Do(func() { go p.run() })
	}
}

// activate takes in a path that is new or has just changed.
func (p *poller) activate(path string, now filestate.Fingerprint) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byPath[path] == nil {
		p.byPath[path] = &polledPath{path: path}
		p.older.paths = append(p.older.paths, p.byPath[path])
	}
	p.byPath[path].fingerprint = now
	if len(p.changed) == 0 || p.changed[0] != path {
		others := slices.DeleteFunc(p.changed, func(other string) bool { return other == path })
		p.changed = slices.Insert(others[:min(len(others), maxActive-1)], 0, path)
		p.chooseActive()
	}
}

func (p *poller) run() {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			p.poll()
		case <-p.closed:
			return
		}
	}
}

func (p *poller) poll() {
	share := func(t tier) int { return (len(t.paths) + pollsPerSweep - 1) / pollsPerSweep }
	p.mu.Lock()
	active, recent, older := len(p.active.paths), share(p.recent), min(share(p.older), olderPerPoll)
	p.mu.Unlock()
	p.look(&p.active, active)
	p.look(&p.recent, recent)
	p.look(&p.older, older)
}

// look looks at the next paths of a tier. It holds no lock while it waits for the disk.
func (p *poller) look(t *tier, count int) {
	changed := map[string]filestate.Fingerprint{}
	for start := time.Now(); count > 0 && time.Since(start) < p.tierTime; count-- {
		p.mu.Lock()
		var was polledPath
		if next := t.take(); next != nil {
			was = *next
		}
		p.mu.Unlock()
		if now := filestate.Stat(was.path); now != was.fingerprint {
			changed[was.path] = now
		}
	}
	for path, now := range changed { // afterwards, since this reorders the active tier
		p.activate(path, now)
		p.deliver(path)
	}
}

func (p *poller) close() { close(p.closed) }
