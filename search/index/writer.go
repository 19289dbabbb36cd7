package index

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/projects"
	"turnlog/search/roots"
	"turnlog/search/store"
)

// Writer changes an Index. It is for one goroutine. After an error from any of
// its methods, the index has to be reopened.
type Writer struct {
	*Index
	entries map[string]*Entry
	opened  []namedEntry // those on the disk, in its order, until SetRoots has shown them
	lastID  uint32       // of blobs and revisions, which are numbered together

	roots    []roots.Root
	catalog  *catalog.Builder
	overlay  func() Overlay
	given    *givenText
	problems map[string]string // by name; replaced once it has been published
	shared   bool              // problems has been published

	// unsaved has, for each entry that is only in memory, the one on the disk or nil.
	unsaved      map[string]*Entry
	unsavedSince time.Time
	unsavedShown bool                // a snapshot may hold some of those
	unindexed    [len(Parts)]backlog // stored blocks whose terms Bleve lacks
	incomplete   atomic.Bool         // it lacks those of some others too
	finishing    bool                // a load from the backlog awaits its recompression and merge
	garbage      garbage
}

// newWriter also returns the ids of the blocks that the entries refer to.
func newWriter(x *Index, records []store.Record) (w *Writer, blocks []uint32, err error) {
	w = &Writer{
		Index: x, entries: make(map[string]*Entry, len(records)), lastID: x.store.LastID(),
		catalog: catalog.NewBuilder(len(records)), problems: map[string]string{}, unsaved: map[string]*Entry{},
	}
	w.opened = decodeEntries(w.garbage.load(records))

	ids := x.store.IDs()
	used, isBlock := make([]bool, len(ids.List)), make([]bool, len(ids.List))
	for _, e := range w.opened {
		w.entries[e.name] = e.Entry
		for _, s := range e.Sessions {
			h, ordinal := handleOf(s), -1
			h.index = x
			for id := range h.ids {
				if ordinal = ids.Ordinal(id, ordinal); ordinal < 0 {
					return nil, nil, fmt.Errorf("%w: the store lacks a turn of %s", ErrDamaged, s.File)
				}
				used[ordinal], isBlock[ordinal] = true, id != h.factsID
			}
		}
	}
	var unused []uint32
	for ordinal, id := range ids.List {
		if isBlock[ordinal] {
			blocks = append(blocks, id)
		} else if !used[ordinal] {
			unused = append(unused, id)
		}
	}
	w.retire(unused, time.Time{})
	w.garbage.bytes += w.replacedRecordBytes()
	w.garbage.compacting = w.hasMuchGarbage() // no reader needs any of it
	return w, blocks, nil
}

// Entry returns the entry with this name, or nil.
func (w *Writer) Entry(name string) *Entry { return w.entries[name] }

// Entries yields all entries by name.
func (w *Writer) Entries() iter.Seq2[string, *Entry] { return maps.All(w.entries) }

// EntryCount counts those.
func (w *Writer) EntryCount() int { return len(w.entries) }

// Claimants lists the sessions that may have an id, those that are not shown included.
func (w *Writer) Claimants(id string) []*catalog.Session { return w.catalog.Added(id) }

// Workplaces lists where the sessions of the catalog ran.
func (w *Writer) Workplaces() []projects.Workplace { return w.catalog.Workplaces() }

// Roots returns those that the sessions are placed among.
func (w *Writer) Roots() []roots.Root { return w.roots }

// SetRoots places the sessions among other roots.
func (w *Writer) SetRoots(all []roots.Root) {
	if w.roots = all; w.view.Load() == nil {
		for _, e := range w.opened {
			w.show(e.name, e.Entry)
		}
		w.opened = nil
		return
	}
	for name, e := range w.entries {
		w.replace(name, e.Clone())
	}
}

// replace puts an entry, or nil, in place of another, in memory.
func (w *Writer) replace(name string, e *Entry) {
	old := w.entries[name]
	for _, s := range old.sessions() {
		w.catalog.Remove(s)
	}
	if old != nil && old.Problem != "" {
		w.setProblem(name, "")
	}
	if e == nil {
		delete(w.entries, name)
		return
	}
	w.entries[name] = e
	w.show(name, e)
}

func (w *Writer) show(name string, e *Entry) {
	at, shown := locate(w.roots, name, e)
	if !shown {
		return
	}
	if e.Problem != "" {
		w.setProblem(name, e.Problem)
	}
	for _, s := range e.Sessions {
		s.Placement = at.place(s)
		w.catalog.Add(s)
	}
}

func (w *Writer) setProblem(name, problem string) {
	if w.shared {
		w.problems, w.shared = maps.Clone(w.problems), false
	}
	if delete(w.problems, name); problem != "" {
		w.problems[name] = problem
	}
}

// Publish shows what has been committed, and reports whether that is anything new.
func (w *Writer) Publish() (changed bool) {
	overlay := w.overlay()
	w.unsavedShown = len(w.unsaved) > 0
	w.catalog.SetOverlay(overlay.Overlay)
	w.given = w.given.updated(overlay)
	next := &View{given: w.given, Catalog: w.catalog.Snapshot(), Problems: w.problems, Partial: w.Unindexed() > 0 || w.finishing, index: w.Index, ids: w.store.IDs()}
	last := w.view.Load()
	if last != nil && w.shared && last.Catalog == next.Catalog && last.given == next.given && last.Partial == next.Partial && last.ids.Generation == next.ids.Generation {
		return false
	}
	w.shared, next.Slots = true, sync.OnceValue(next.assignSlots)
	w.view.Store(next)
	return true
}

// Stored counts the blobs on the disk.
func (w *Writer) Stored() int { return len(w.store.IDs().List) }

// StoredBytes is the size of those and of the entries.
func (w *Writer) StoredBytes() int64 { return w.store.Bytes() }

// Intact reports ErrDamaged if something else has changed the index's files.
func (w *Writer) Intact() error {
	return errors.Join(w.store.Intact(), w.terms[Messages].Intact(), w.terms[Details].Intact())
}
