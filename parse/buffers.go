package parse

// Buffers is memory that one Read after another can use, which spares the collector a fifth of its work.
type Buffers struct {
	added, shown [bufferedItems]Item
	cells        [bufferedItems]cell
	slots        [2][bufferedItems]slot
	user         *Builder
}

// bufferedItems is more than most transcripts have. The rest of a longer one gets new memory.
const bufferedItems = 2048

// lend gives an empty Builder the memory, unless there is none or it is in use.
func (m *Buffers) lend(b *Builder) {
	if m != nil && m.user == nil {
		m.user, b.freeItems, b.cells = b, m.added[:], m.cells[:0]
		b.shown.items, b.shown.spare = m.shown[:0], [2][]slot{m.slots[0][:0], m.slots[1][:0]}
	}
}

// Release empties the turns of the session that was read into the buffers, so that they can take the next.
func (m *Buffers) Release() {
	if m == nil || m.user == nil {
		return
	}
	used := min(max(len(m.user.cells), len(m.user.shown.items)), bufferedItems)
	clear(m.added[:used])
	clear(m.shown[:used])
	clear(m.cells[:used])
	clear(m.slots[0][:used])
	clear(m.slots[1][:used])
	m.user = nil
}

// newItem returns an empty item.
func (b *Builder) newItem() (item *Item) {
	if len(b.freeItems) == 0 {
		return new(Item)
	}
	item, b.freeItems = &b.freeItems[0], b.freeItems[1:]
	return item
}
