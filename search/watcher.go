package search

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// watchBudget is how many folders, with the files in them, may be watched.
func watchBudget() int {
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		return math.MaxInt
	}
	return 2000 // on macOS and the BSDs, each one holds a descriptor
}

// watcher gathers the paths that the system says have changed.
type watcher struct {
	notify *fsnotify.Watcher // nil if the system has none to give
	cause  error             // why it has none
	budget int
	ready  chan struct{}

	wanted, unwatched map[string]bool // folders

	mu    sync.Mutex
	paths map[string]bool // true if more than the file's attributes changed
	lost  bool            // some events were dropped
}

// maxWaitingPaths is where remembering events stops being cheaper than a scan.
const maxWaitingPaths = 10_000

func newWatcher(budget int) *watcher {
	w := &watcher{budget: budget, ready: make(chan struct{}, 1), paths: map[string]bool{}}
	if w.notify, w.cause = fsnotify.NewWatcher(); w.cause == nil {
		go w.gather()
	}
	return w
}

func (w *watcher) gather() {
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
func (w *watcher) take() (paths map[string]bool, lost bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	paths, lost = w.paths, w.lost
	w.paths, w.lost = map[string]bool{}, false
	return paths, lost
}

// watch watches as many of the folders as it can, the most recently active
// first. It reports whether any is newly watched, and why some are not.
func (w *watcher) watch(folders []folder) (grew bool, polling string) {
	w.wanted, w.unwatched = map[string]bool{}, map[string]bool{}
	before := map[string]bool{}
	for _, path := range w.watched() {
		before[path] = true
	}
	var chosen []string
	budget := w.budget
	for _, dir := range slices.SortedFunc(slices.Values(folders), func(a, b folder) int { return cmp.Compare(b.latest, a.latest) }) {
		w.wanted[dir.path] = true
		if cost := 1 + dir.entries; cost <= budget && w.notify != nil {
			budget -= cost
			chosen = append(chosen, dir.path)
		} else {
			w.unwatched[dir.path] = true
		}
	}
	// First, since a renamed folder's old and new name share one watch.
	for path := range before {
		if !w.wanted[path] || w.unwatched[path] {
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

func (w *watcher) watched() []string {
	if w.notify == nil {
		return nil
	}
	return w.notify.WatchList()
}

func (w *watcher) close() {
	if w.notify != nil {
		_ = w.notify.Close() // nothing is lost if this fails
	}
}
