package search

import (
	"maps"
	"slices"

	"turnlog/search/roots"
	"turnlog/search/store"
)

// Status says how far the index is, and what it had to leave out.
type Status struct {
	Sessions   int
	Searchable bool // every transcript's prompts and replies are indexed
	Complete   bool // and so are thoughts and tools

	FilesRead, FilesToRead     int // progress towards Searchable
	TurnsIndexed, TurnsToIndex int // progress towards Complete

	// Problem says why the index cannot be written at the moment, such as a
	// full disk. The library keeps trying.
	Problem string
	// KeepProblem says why a session could not be kept. That is tried again too.
	KeepProblem string
	// Polling says why changes are found by looking again rather than at once.
	Polling string
	// Epoch changes when the index starts from nothing.
	Epoch uint64
}

// RootStatus is a root and what was found in it.
type RootStatus struct {
	roots.Root
	Sessions int
	Missing  bool   // there is no such folder
	Problem  string // why it cannot be read, if it is there
}

// Skipped is a file or folder that could not be read.
type Skipped struct {
	Path   string
	Reason string
}

// Report says what a Refresh did.
type Report struct {
	FilesScanned    int // transcripts found
	MessagesIndexed int // prompts and replies that were new or changed
}

// Status says how far the index is.
func (l *Library) Status() Status {
	l.mu.Lock()
	defer l.mu.Unlock()
	x := l.index.Load()
	status := l.status
	status.Sessions, status.Epoch = len(x.catalog.Load().listed), x.epoch
	status.TurnsToIndex = len(*x.revisions.Load())
	status.TurnsIndexed = status.TurnsToIndex - x.unindexed(store.Work)
	status.Complete = status.Searchable && x.caughtUp.Load() && !l.rebuilding && !l.rebuildWanted && l.failure == nil && status.Problem == ""
	return status
}

// Roots lists the roots, and what the last scan found of each.
func (l *Library) Roots() []RootStatus {
	l.mu.Lock()
	defer l.mu.Unlock()
	var list []RootStatus
	for _, root := range l.roots {
		list = append(list, RootStatus{root, l.catalog().perRoot[root.Name], l.missing[root.Dir], l.skipped[root.Dir]})
	}
	return list
}

// Skipped lists what could not be read, by path.
func (l *Library) Skipped() []Skipped {
	l.mu.Lock()
	reasons := maps.Clone(l.skipped)
	l.mu.Unlock()
	for _, problem := range l.catalog().problems {
		reasons[problem.Path] = problem.Reason
	}
	var list []Skipped
	for _, path := range slices.Sorted(maps.Keys(reasons)) {
		list = append(list, Skipped{path, reasons[path]})
	}
	return list
}

// DiskBytes returns the size of the index.
func (l *Library) DiskBytes() int64 {
	_, size := inventory(l.dir)
	return size
}
