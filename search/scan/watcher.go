package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
)

const unlimited = math.MaxInt

// WatchBudget is how many folders, with the files in them, may be watched.
func WatchBudget() int {
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		return unlimited
	}
	return 2000 // on macOS and the BSDs, each one holds a descriptor
}

// Watcher gathers the paths that the system says have changed.
type Watcher struct {
	notify *fsnotify.Watcher // nil if the system has none to give
	cause  error             // why it has none
	budget int
	ready  chan struct{}

	unwatched map[string]bool // folders

	mu    sync.Mutex
	paths map[string]bool // true if more than the file's attributes changed
	lost  bool            // some events were dropped
}

// maxWaitingPaths is where remembering events stops being cheaper than a scan.
const maxWaitingPaths = 10_000

// NewWatcher returns a Watcher that watches nothing yet.
func NewWatcher(budget int) *Watcher {
	w := &Watcher{budget: budget, ready: make(chan struct{}, 1), paths: map[string]bool{}}
	if w.notify, w.cause = fsnotify.NewWatcher(); w.cause == nil {
		go w.gather()
	}
	return w
}

func (w *Watcher) gather() {
	for {
		var event fsnotify.Event
		var open bool
		select {
		case event, open = <-w.notify.Events:
		case _, open = <-w.notify.Errors:
		}
		if !open {
			return
		}
		w.mu.Lock()
		if event.Name == "" || len(w.paths) >= maxWaitingPaths {
			w.lost = true
		} else {
			w.paths[event.Name] = w.paths[event.Name] || event.Op != fsnotify.Chmod
		}
		w.mu.Unlock()
		select {
		case w.ready <- struct{}{}:
		default:
		}
	}
}

// take returns what has been gathered since the last call.
func (w *Watcher) take() (paths map[string]bool, lost bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	paths, lost = w.paths, w.lost
	w.paths, w.lost = map[string]bool{}, false
	return paths, lost
}

// Discard drops the events that have been gathered.
func (w *Watcher) Discard() { w.take() }

// Ready receives a value when there are new events.
func (w *Watcher) Ready() <-chan struct{} { return w.ready }

// Polls reports whether some folders are not watched.
func (w *Watcher) Polls() bool { return len(w.unwatched) > 0 }

// Watch watches as many of the listed folders as it can, the most recently active
// first. It reports whether any is newly watched, and why some are not.
func (w *Watcher) Watch(l *Listing) (grew bool, polling string) {
	w.unwatched = map[string]bool{}
	before := map[string]bool{}
	for _, path := range w.watched() {
		before[path] = true
	}
	var chosen []string
	budget := w.budget
	for _, path := range slices.SortedFunc(maps.Keys(l.folders), func(a, b string) int { return cmp.Compare(l.folders[b].latest, l.folders[a].latest) }) {
		if cost := 1 + l.folders[path].entries; cost <= budget && w.notify != nil {
			budget -= cost
			chosen = append(chosen, path)
		} else {
			w.unwatched[path] = true
		}
	}
	// First, since a renamed folder's old and new name share one watch.
	for path := range before {
		if _, wanted := l.folders[path]; !wanted || w.unwatched[path] {
			_ = w.notify.Remove(path) // it may have gone by itself
		}
	}
	cause := w.cause
	for _, path := range chosen {
		// Also if it is watched already: another folder may have taken its name.
		if err := w.notify.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			w.unwatched[path], cause = true, err
		}
	}
	if cause != nil {
		polling = fmt.Sprintf("%d folders cannot be watched (%v), so changes there take a few seconds to show. "+
			"On Linux, raise fs.inotify.max_user_watches and max_user_instances.", len(w.unwatched), cause)
	}
	return slices.ContainsFunc(w.watched(), func(path string) bool { return !before[path] }), polling
}

func (w *Watcher) watched() []string {
	if w.notify == nil {
		return nil
	}
	return w.notify.WatchList()
}

// Close ends all watches.
func (w *Watcher) Close() {
	if w.notify != nil {
		_ = w.notify.Close() // nothing is lost if this fails
	}
}
