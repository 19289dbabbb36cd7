package index

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"turnlog/search/codec"
	"turnlog/search/store"
)

// Change is a new entry for a name.
type Change struct {
	Name  string
	Entry *Entry // nil takes the name out of the index
	// Sessions are added to the entry's.
	Sessions []Encoded
}

// Bytes is the size of the change's new blocks.
func (c *Change) Bytes() (total int) {
	for _, s := range c.Sessions {
		total += s.Bytes
	}
	return total
}

// An agent's appends stay in memory for a while, and replace each other there.
// The index is a cache, so a crash only means that their files are read again.
const (
	// smallBytes is the most packed text that one commit may leave unsaved, or
	// index completely before it returns.
	smallBytes = 1 << 20
	// Unsaved changes are saved after the longer time, or the shorter if they are
	// more than small. A search has to index them itself, so they must stay few.
	saveAfter, saveLargeAfter = 5 * time.Minute, 10 * time.Second
	maxUnsavedEntries         = 200
)

// Commit applies changes, which Publish then shows. Afterwards their messages can
// be searched. Their details can too, unless they are many: see WorkOffBacklog.
func (w *Writer) Commit(ctx context.Context, changes []Change) error {
	size, appends := w.apply(changes)
	waiting := w.unindexed[Messages].len() > 0
	if appends && size <= smallBytes && len(w.unsaved) <= maxUnsavedEntries && !waiting {
		return nil
	}
	return w.save(ctx, size <= smallBytes && !waiting)
}

// Store applies changes and frees their memory, but leaves all indexing to a Commit,
// which must follow before Publish. Bleve takes far less time for few large loads than for many small ones.
func (w *Writer) Store(changes []Change) error {
	w.apply(changes)
	return w.saveToStore()
}

// apply returns the size of the changes, and whether all are to sessions that were there before.
func (w *Writer) apply(changes []Change) (size int, appends bool) {
	appends = true
	for _, c := range changes {
		old := w.entries[c.Name]
		size += c.Bytes()
		appends = appends && old.Session() != nil && len(c.Sessions) > 0 && !c.Entry.IsCopy
		for _, s := range c.Sessions {
			w.number(s)
			c.Entry.Sessions = append(c.Entry.Sessions, s.Session)
		}
		if len(w.unsaved) == 0 {
			w.unsavedSince = time.Now()
		}
		if _, already := w.unsaved[c.Name]; !already {
			w.unsaved[c.Name] = old
		}
		w.replace(c.Name, c.Entry)
	}
	return size, appends
}

// number gives ids to a session's new blocks, and revisions to its changed turns.
func (w *Writer) number(s Encoded) {
	h := handleOf(s.Session)
	h.index = w.Index
	// Blocks that were unsaved when the session was encoded may have been saved since.
	h.unsaved = slices.DeleteFunc(h.unsaved, func(b *unsavedBlock) bool { return b.id <= w.store.LastID() })
	for i := 0; len(s.fresh) > 0; i++ {
		if h.blocks[i].id == 0 {
			w.lastID++
			b := s.fresh[0]
			b.start(w.lastID)
			h.blocks[i].id, h.unsaved, s.fresh = b.id, append(h.unsaved, b), s.fresh[1:]
		}
	}
	w.lastID++
	for i := range s.Outline {
		s.Outline[i].Revision = cmp.Or(s.Outline[i].Revision, w.lastID)
	}
}

// SaveAt returns when Save is due, or the zero time if all is saved.
func (w *Writer) SaveAt() time.Time {
	if len(w.unsaved) == 0 {
		return time.Time{}
	}
	size := 0
	for name := range w.unsaved {
		for _, s := range w.entries[name].sessions() {
			for _, b := range handleOf(s).unsaved {
				size += b.size()
			}
		}
	}
	if size > smallBytes/4 {
		return w.unsavedSince.Add(saveLargeAfter)
	}
	return w.unsavedSince.Add(saveAfter)
}

// Save writes to the disk what is only in memory.
func (w *Writer) Save(ctx context.Context) error { return w.save(ctx, true) }

func (w *Writer) save(ctx context.Context, withDetails bool) error {
	withDetails = withDetails && w.unindexed[Details].len() == 0
	if err := w.saveToStore(); err != nil {
		return err
	}
	var parts errgroup.Group
	parts.Go(func() error { return w.indexAll(ctx, Messages) })
	if withDetails {
		parts.Go(func() error { return w.indexAll(ctx, Details) })
	}
	return parts.Wait()
}

func (w *Writer) saveToStore() error {
	if len(w.unsaved) == 0 {
		return nil
	}
	change := store.Change{Records: map[string]string{}}
	var blocks, replaced []uint32
	var compressor store.Compressor
	saved := map[string]*Entry{}
	for name, old := range w.unsaved {
		e := w.entries[name]
		if change.Records[name] = ""; e != nil {
			if w.unsavedShown { // and so must not change
				e = e.Clone()
				saved[name] = e
			}
			for _, s := range e.Sessions {
				h := handleOf(s)
				for _, b := range h.unsaved {
					change.Blobs, blocks = append(change.Blobs, store.Blob{ID: b.id, Parts: b.packed}), append(blocks, b.id)
				}
				if was := old.Session(); h.unsavedFacts != nil && was != nil && was.Digest == s.Digest && was.StartedAt.Equal(s.StartedAt) {
					h.factsID = handleOf(was).factsID
				} else if h.unsavedFacts != nil {
					w.lastID++
					h.factsID, change.Blobs = w.lastID, append(change.Blobs, store.Blob{ID: w.lastID, Parts: [2][]byte{compressor.Compress(h.unsavedFacts.encode())}})
				}
				h.unsaved, h.unsavedFacts = nil, nil
			}
			change.Records[name] = e.encode(name)
		}
		if old != nil {
			replaced, w.garbage.bytes = append(replaced, unusedBy(e, old)...), w.garbage.bytes+int64(old.recordBytes)
		}
	}
	slices.SortFunc(change.Blobs, func(a, b store.Blob) int { return cmp.Compare(a.ID, b.ID) })
	change.LastID = w.lastID
	w.garbage.record(change.Records, len(replaced) > 0)
	if err := w.store.Write(change); err != nil {
		return err
	}
	for name, e := range saved {
		w.replace(name, e)
	}
	w.unsaved, w.unsavedShown = map[string]*Entry{}, false
	w.retire(replaced, time.Now())
	slices.Sort(blocks)
	for part := range w.unindexed {
		w.unindexed[part].ids = append(w.unindexed[part].ids, blocks...)
	}
	w.deferMerges()
	return nil
}

func (f *LiveFacts) encode() []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	c := codec.Writer(make([]byte, 0, 64*(1+len(f.Responses))))
	f.Code(c)
	return c.Bytes()
}

// unusedBy lists the blobs of an old entry that a new one, which may be nil, does not refer to.
func unusedBy(e, old *Entry) (unused []uint32) {
	used := map[uint32]bool{}
	for _, s := range e.sessions() {
		for id := range handleOf(s).ids {
			used[id] = true
		}
	}
	for _, s := range old.Sessions {
		for id := range handleOf(s).ids {
			if !used[id] {
				unused = append(unused, id)
			}
		}
	}
	return unused
}
