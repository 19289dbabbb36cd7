package index

import (
	"context"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/postings"
	"turnlog/search/store"
	"turnlog/search/words"
)

// View is the index at one moment. It never changes. Its turns and terms can be
// read only during Folder.With.
type View struct {
	Catalog  *catalog.Snapshot
	Problems map[string]string // why files could not be read, by name
	// Partial says that the details of many turns are not indexed yet.
	Partial bool
	// Slots numbers the turns, on first use.
	Slots func() *Slots

	index *Index
	ids   store.IDs
	given *givenText
}

// Slots gives each turn of a View a number, so that a set of turns can be a set
// of bits. A session's turns have consecutive slots.
type Slots struct {
	// Sessions has those of the catalog by last activity, and then their earlier versions.
	Sessions []*catalog.Session
	Turns    []TurnRef // by slot
	// FirstEarlier is the first slot that belongs to an earlier version.
	FirstEarlier uint

	first       []uint32 // slot, by session, with one more for the end
	versions    map[*catalog.Session]int
	byOrdinal   []int32 // slot, or -1
	unsaved     []unsavedSlot
	given       []int32               // the slots of the View's givenText
	notes       map[uint][]parse.Item // by slot
	substitutes map[uint]*Substitute
}

// TurnRef is what ranking needs to know of a turn.
type TurnRef struct {
	Unix    int64
	Session int32 // in Slots.Sessions
	// These are the sizes of its text.
	PromptBytes, ReplyBytes, DetailBytes uint32
}

type unsavedSlot struct {
	*unsavedBlock
	slot int32
}

func (v *View) assignSlots() *Slots {
	t := &Slots{Sessions: slices.Clip(v.Catalog.All()), versions: map[*catalog.Session]int{}, byOrdinal: slices.Repeat([]int32{-1}, len(v.ids.List))}
	for _, s := range v.Catalog.All() {
		for _, version := range s.Earlier {
			t.versions[version], t.Sessions = len(t.Sessions), append(t.Sessions, version)
		}
	}
	// Nearly every turn has a blob, and each session has one more for its facts.
	t.first, t.Turns = make([]uint32, 1, len(t.Sessions)+1), make([]TurnRef, 0, max(0, len(v.ids.List)-len(t.Sessions))+maxUnsavedEntries*4)
	for number, s := range t.Sessions {
		h, first, ordinal := handleOf(s), int32(len(t.Turns)), -1
		for i := range s.Outline {
			turn := &s.Outline[i]
			t.Turns = append(t.Turns, TurnRef{turn.Unix, int32(number), turn.PromptBytes, turn.ReplyBytes, turn.Bytes - turn.PromptBytes - turn.ReplyBytes})
		}
		t.first = append(t.first, uint32(len(t.Turns)))
		for _, b := range h.blocks {
			slot := first + b.turn
			if b.turn == titleBlock && s.Renamed() {
				continue
			} else if b.turn == titleBlock {
				slot = first + int32(s.TitleTurn())
			}
			if unsaved := h.unsavedBlock(b.id); unsaved != nil {
				t.unsaved = append(t.unsaved, unsavedSlot{unsaved, slot})
			} else if ordinal = v.ids.Ordinal(b.id, ordinal); ordinal >= 0 {
				t.byOrdinal[ordinal] = slot
			}
		}
	}
	t.FirstEarlier = uint(t.first[len(t.Sessions)-len(t.versions)])
	v.given.place(v.Catalog, t)
	return t
}

// Range returns the slots of the session with this number.
func (t *Slots) Range(session int) (first, end uint) {
	return uint(t.first[session]), uint(t.first[session+1])
}

// Number returns the place in Sessions of one of the View's own sessions.
func (t *Slots) Number(s *catalog.Session) int {
	if s.Version != nil {
		return t.versions[s]
	}
	number, _ := slices.BinarySearchFunc(t.Sessions[:len(t.Sessions)-len(t.versions)], s, catalog.ByActivity)
	return number
}

// Turn returns a slot's session, and its turn's place in the Outline.
func (t *Slots) Turn(slot uint) (s *catalog.Session, turn int) {
	number := t.Turns[slot].Session
	return t.Sessions[number], int(slot) - int(t.first[number])
}

// Items reads one part of a turn into a buffer. Messages include the turn's notes, and
// the session's title in the turn that it counts for.
func (v *View) Items(slot uint, part Part, buffer *Buffer) ([]parse.Item, error) {
	s, turn := v.Slots().Turn(slot)
	h := handleOf(s)
	buffer.reset()
	if substitute := v.Slots().substitutes[slot]; substitute != nil {
		err := buffer.unpack(substitute.block.packed[part])
		return buffer.items, err
	}
	err := h.read(h.blocksOf(turn), part, buffer)
	switch {
	case err != nil || part != Messages || turn != s.TitleTurn() || s.Version != nil:
	case s.Renamed():
		buffer.items = append(buffer.items, titleItem(s.Title))
	default:
		err = h.read(h.blocksOf(titleBlock), part, buffer)
	}
	if part == Messages {
		buffer.items = append(buffer.items, v.Slots().notes[slot]...)
	}
	return buffer.items, err
}

// Terms says which turns of a View hold a term, in one part.
type Terms struct {
	Close func()

	part  Part
	slots *Slots
	given *givenText
	saved *postings.Reader
}

// Terms opens one part's terms, which must be closed.
func (v *View) Terms(part Part) (*Terms, error) {
	saved, release, err := v.index.terms[part].Reader(v.ids)
	return &Terms{release, part, v.Slots(), v.given, saved}, err
}

// eachReader calls visit with each reader of terms, and the slots of its blocks by ordinal.
func (t *Terms) eachReader(visit func(r *postings.Reader, slots []int32) error) error {
	if err := visit(t.saved, t.slots.byOrdinal); err != nil {
		return err
	}
	for _, b := range t.slots.unsaved {
		r, err := b.terms[t.part]()
		if err == nil {
			err = visit(r, []int32{b.slot})
		}
		if err != nil {
			return err
		}
	}
	if t.part != Messages || len(t.slots.given) == 0 {
		return nil
	}
	r, err := t.given.terms()
	if err != nil {
		return err
	}
	return visit(r, t.slots.given)
}

// Scan calls visit for the postings of some terms. A turn of several blocks may
// be visited for each of them.
func (t *Terms) Scan(ctx context.Context, scan postings.Scan, visit func(slot uint, p postings.Posting)) error {
	return t.eachReader(func(r *postings.Reader, slots []int32) error {
		return r.Scan(ctx, scan, func(p postings.Posting) {
			if int(p.Ordinal) < len(slots) && slots[p.Ordinal] >= 0 {
				visit(uint(slots[p.Ordinal]), p)
			}
		})
	})
}

// Joining returns those of some turns whose Details may have all the joins in one block.
func (t *Terms) Joining(joins []words.Join, among *bitset.BitSet) (*bitset.BitSet, error) {
	found := bitset.New(among.Len())
	return found, t.eachReader(func(r *postings.Reader, slots []int32) error {
		wanted := func(ordinal int32) bool {
			return int(ordinal) < len(slots) && slots[ordinal] >= 0 && among.Test(uint(slots[ordinal]))
		}
		return r.Joining(joins, wanted, func(ordinal int32) { found.Set(uint(slots[ordinal])) })
	})
}
