package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// notifier is the system's source of file events. It delivers one without a name if some were lost.
type notifier interface {
	Add(dir string) error
	Remove(dir string) error
	WatchList() []string
	Close() error
}

// Watcher gathers the paths that have changed: from the system's events, and by polling what those miss.
type Watcher struct {
	notify notifier // nil if the system has none to give
	cause  error    // why it has none
	poller *poller
	budget int
	ready  chan struct{}

	unwatched map[string]bool // folders

	mu     sync.Mutex
	events events
}

// events is what has been gathered.
type events struct {
	paths  map[string]fsnotify.Op
	polled map[string]bool
	lost   bool // some were dropped
}

func noEvents() events { return events{paths: map[string]fsnotify.Op{}, polled: map[string]bool{}} }

// maxWaitingPaths is where remembering events stops being cheaper than a scan.
const maxWaitingPaths = 10_000

// NewWatcher returns a Watcher that watches nothing yet. For the budget, see WatchBudget.
func NewWatcher(budget int) *Watcher {
	w := &Watcher{budget: budget, ready: make(chan struct{}, 1), events: noEvents()}
	w.poller = newPoller(func(path string) { w.gather(func(e *events) { e.polled[path] = true }) })
	w.notify, w.cause = newNotifier(func(event fsnotify.Event) {
		w.gather(func(e *events) {
			if event.Name == "" || len(e.paths) >= maxWaitingPaths {
				e.lost = true
			} else {
				e.paths[event.Name] |= event.Op
			}
		})
	})
	return w
}

func (w *Watcher) gather(add func(*events)) {
	w.mu.Lock()
	add(&w.events)
	w.mu.Unlock()
	select {
	case w.ready <- struct{}{}:
	default:
	}
}

// take returns what has been gathered since the last call.
func (w *Watcher) take() (taken events) {
	w.mu.Lock()
	defer w.mu.Unlock()
	taken, w.events = w.events, noEvents()
	return taken
}

// Discard drops the events that have been gathered.
func (w *Watcher) Discard() { w.take() }

// Ready receives a value when there are new events.
func (w *Watcher) Ready() <-chan struct{} { return w.ready }

// Polls reports whether some folders are not watched.
func (w *Watcher) Polls() bool { return len(w.unwatched) > 0 }

// Watch watches as many of the listed folders as it can, and has the rest polled.
// It reports whether any is newly watched, and why some are not.
func (w *Watcher) Watch(l *Listing) (grew bool, polling string) {
	before, watches := map[string]bool{}, w.choose(l)
	// First, since a renamed folder's old and new name share one watch.
	for _, path := range w.watched() {
		if before[path] = true; !watches[path] {
			_ = w.notify.Remove(path) // it may have gone by itself
		}
	}
	cause := w.cause
	for _, path := range l.byActivity(watches) { // in case the system has too few
		// Also if it is watched already: another folder may have taken its name.
		if err := w.notify.Add(path); err != nil {
			if delete(watches, path); !errors.Is(err, fs.ErrNotExist) {
				cause = err
			}
		}
	}
	w.unwatched = map[string]bool{}
	for path := range l.folders {
		if !watches[l.watchFor(path)] {
			w.unwatched[path] = true
		}
	}
	w.poller.set(w.pathsToPoll(l))
	return slices.ContainsFunc(w.watched(), func(path string) bool { return !before[path] }), w.explain(cause)
}

// choose returns the watches that fit in the budget, those of the most recently active folders first.
func (w *Watcher) choose(l *Listing) map[string]bool {
	watches, budget := map[string]bool{}, w.budget
	if w.notify == nil {
		return watches
	}
	all := map[string]bool{}
	for path := range l.folders {
		all[l.watchFor(path)] = true
	}
	if budget == unlimited {
		return all
	}
	for _, path := range l.byActivity(all) {
		if cost := 1 + l.folders[path].entries; cost <= budget {
			budget, watches[path] = budget-cost, true
		}
	}
	return watches
}

// watchFor returns the folder whose watch would cover a listed one.
func (l *Listing) watchFor(dir string) string {
	if watchesTrees {
		return l.folders[dir].tree
	}
	return dir
}

func (l *Listing) byActivity(folders map[string]bool) []string {
	return slices.SortedFunc(maps.Keys(folders), func(a, b string) int {
		return cmp.Or(cmp.Compare(l.folders[b].latest, l.folders[a].latest), cmp.Compare(a, b))
	})
}

func (w *Watcher) explain(cause error) string {
	if cause == nil {
		if _, err := readBudget(); err != nil {
			return err.Error() + "."
		}
		return ""
	}
	polling := fmt.Sprintf("%d folders cannot be watched (%v), so changes there take a few seconds to show.", len(w.unwatched), cause)
	if runtime.GOOS == "linux" {
		polling += " Raise fs.inotify.max_user_watches and max_user_instances."
	}
	return polling
}

// needsPolling reports whether a file can change without an event.
func (w *Watcher) needsPolling(file string) bool {
	return missesAppends || w.Polls() && w.unwatched[filepath.Dir(file)]
}

func (w *Watcher) pathsToPoll(l *Listing) (paths []*polledPath) {
	for path := range w.unwatched {
		paths = append(paths, &polledPath{path, l.folders[path].fingerprint, l.folders[path].latest})
	}
	for path, file := range l.Files {
		if file.Row == "" && w.needsPolling(path) {
			paths = append(paths, &polledPath{path, file.Fingerprint, file.Fingerprint.Modified})
		}
	}
	for main, db := range l.databases {
		for path, fingerprint := range db.fingerprints {
			if w.needsPolling(main) {
				paths = append(paths, &polledPath{path, fingerprint, max(fingerprint.Modified, db.fingerprints[main].Modified)})
			}
		}
	}
	return paths
}

func (w *Watcher) watched() []string {
	if w.notify == nil {
		return nil
	}
	return w.notify.WatchList()
}

// Close ends all watches.
func (w *Watcher) Close() {
	if w.poller.close(); w.notify != nil {
		_ = w.notify.Close() // nothing is lost if this fails
	}
}
