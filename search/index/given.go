package index

import (
	"maps"
	"slices"
	"sync"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/marks"
	"turnlog/search/postings"
	"turnlog/search/query"
)

// Overlay is what a View holds beyond what the transcripts say.
type Overlay struct {
	catalog.Overlay
	Notes []marks.Note
}

// givenText is what the person wrote: titles, which are searched in place of the sessions' own, and
// notes. It is no part of the index on the disk, and is indexed in memory when a search first needs it.
type givenText struct {
	annotations map[string]catalog.Annotation
	renamed     []string // the sessions' keys
	notes       []marks.Note
	// terms has a block for each title, and then one for each note.
	terms func() (*postings.Reader, error)
}

// updated returns t itself, which may be nil, if it is of this overlay.
func (t *givenText) updated(overlay Overlay) *givenText {
	if t != nil && maps.Equal(t.annotations, overlay.Annotations) && slices.EqualFunc(t.notes, overlay.Notes, marks.Note.Equal) {
		return t
	}
	t = &givenText{annotations: overlay.Annotations, notes: overlay.Notes}
	var items []parse.Item
	for key, said := range overlay.Annotations {
		if said.Title != "" {
			t.renamed, items = append(t.renamed, key), append(items, titleItem(said.Title))
		}
	}
	for _, note := range t.notes {
		items = append(items, noteItem(note))
	}
	t.terms = sync.OnceValues(func() (*postings.Reader, error) {
		var packed [][]byte
		for i := range items {
			packed = append(packed, NewSubstitute(items[i : i+1]).block.packed[Messages])
		}
		return termsInMemory(Messages, packed...)
	})
	return t
}

func titleItem(title string) parse.Item { return parse.Item{Type: query.Title, Content: title} }

func noteItem(note marks.Note) parse.Item {
	return parse.Item{Type: query.Note, Content: note.Text, Timestamp: note.At}
}

// place gives slots the turn that each block counts for, or -1 if its session is gone or has no turns.
// A note whose turn is gone counts for the same one as the title, since the page shows it at the top.
func (t *givenText) place(c *catalog.Snapshot, slots *Slots) {
	slotOf := func(s *catalog.Session, turn int) int32 {
		first, _ := slots.Range(slots.Number(s))
		return int32(first) + int32(turn)
	}
	slots.given, slots.notes = slices.Repeat([]int32{-1}, len(t.renamed)+len(t.notes)), map[uint][]parse.Item{}
	for i, key := range t.renamed {
		if s := c.Session(key); s != nil && len(s.Outline) > 0 {
			slots.given[i] = slotOf(s, s.TitleTurn())
		}
	}
	for i, note := range t.notes {
		s := c.Session(note.Session)
		if s == nil || len(s.Outline) == 0 {
			continue
		}
		slot := slotOf(s, s.TitleTurn())
		if holder, turn := note.Locate(s); holder != nil {
			at, _ := holder.Turn(turn.ID)
			slot = slotOf(holder, at)
		}
		slots.given[len(t.renamed)+i], slots.notes[uint(slot)] = slot, append(slots.notes[uint(slot)], noteItem(note))
	}
}

// WithoutNotes returns the view for a search that is not the person's own.
func (v *View) WithoutNotes() *View {
	view, slots := *v, *v.Slots()
	slots.notes = nil
	slots.given = append(slices.Clone(slots.given[:len(v.given.renamed)]), slices.Repeat([]int32{-1}, len(v.given.notes))...)
	view.Slots = func() *Slots { return &slots }
	return &view
}

// Shows reports whether the view has the titles, hidden sessions and notes of an overlay.
func (v *View) Shows(overlay Overlay) bool { return v.given.updated(overlay) == v.given }
