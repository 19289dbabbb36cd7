package index

import (
	"slices"

	"turnlog/parse"
)

// Substitute is text that is searched in place of a turn's own. It is only in memory.
type Substitute struct{ block unsavedBlock }

// NewSubstitute packs a turn's items, which include the title if that counts for the turn.
func NewSubstitute(items []parse.Item) *Substitute {
	s := new(Substitute)
	var e Encoder
	e.split(header{}, items)
	s.block.packed, _ = e.pack()
	s.block.start(1)
	return s
}

// With returns the view with other text in some of its slots.
func (v *View) With(substitutes map[uint]*Substitute) *View {
	view, slots := *v, *v.Slots()
	without := func(all []int32) []int32 {
		left := slices.Clone(all)
		for ordinal, slot := range left {
			if slot >= 0 && substitutes[uint(slot)] != nil {
				left[ordinal] = -1
			}
		}
		return left
	}
	slots.substitutes, slots.byOrdinal, slots.given = substitutes, without(slots.byOrdinal), without(slots.given)
	slots.unsaved = slices.DeleteFunc(slices.Clone(slots.unsaved), func(b unsavedSlot) bool { return substitutes[uint(b.slot)] != nil })
	for slot, s := range substitutes {
		slots.unsaved = append(slots.unsaved, unsavedSlot{&s.block, int32(slot)})
	}
	view.Slots = func() *Slots { return &slots }
	return &view
}
