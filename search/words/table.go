package words

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
)

// Table numbers distinct terms from 0. Indexing looks up every word of every
// transcript here, and with a map that was a third of all its time. Most terms
// fit in a slot's key, so finding one touches no other memory.
type Table struct {
	slots []slot // a power of two, at most half full
	text  []byte
	ends  []uint32 // in text, by number
}

type slot struct {
	key    uint64 // a short term itself, or else its hash
	number uint32
	length uint32 // 0 if the slot is free
}

var tableSeed = maphash.MakeSeed()

// Len counts the terms.
func (t *Table) Len() int { return len(t.ends) }

// Number returns the number of a term that is not empty. A new one gets the next.
func (t *Table) Number(term []byte) (number int, known bool) {
	if 2*len(t.ends) >= len(t.slots) {
		t.grow()
	}
	var key uint64
	switch {
	case len(term) > 8:
		key = maphash.Bytes(tableSeed, term)
	case cap(term) >= 8:
		key = binary.LittleEndian.Uint64(term[:8]) << (64 - 8*len(term))
	default:
		var padded [8]byte
		copy(padded[8-len(term):], term)
		key = binary.LittleEndian.Uint64(padded[:])
	}
	for i := t.firstSlot(key); ; i = (i + 1) & (len(t.slots) - 1) {
		switch s := &t.slots[i]; {
		case s.key == key && int(s.length) == len(term) && (len(term) <= 8 || string(t.text[t.ends[s.number]-s.length:t.ends[s.number]]) == string(term)):
			return int(s.number), true
		case s.length == 0:
			*s = slot{key, uint32(len(t.ends)), uint32(len(term))}
			t.text = append(t.text, term...)
			t.ends = append(t.ends, uint32(len(t.text)))
			return int(s.number), false
		}
	}
}

// multiplier differs from run to run, so that no text can be slow on purpose.
var multiplier = maphash.String(tableSeed, "") | 1

func (t *Table) firstSlot(key uint64) int {
	high, low := bits.Mul64(key^0x9e3779b97f4a7c15, multiplier)
	return int(high^low) & (len(t.slots) - 1)
}

func (t *Table) grow() {
	old := t.slots
	t.slots = make([]slot, max(64, 2*len(old)))
	for _, s := range old {
		if s.length != 0 {
			i := t.firstSlot(s.key)
			for t.slots[i].length != 0 {
				i = (i + 1) & (len(t.slots) - 1)
			}
			t.slots[i] = s
		}
	}
}

// Term returns the term with a number. The bytes are the table's own.
func (t *Table) Term(number int) []byte {
	if number == 0 {
		return t.text[:t.ends[0]]
	}
	return t.text[t.ends[number-1]:t.ends[number]]
}

// Clear empties the table, and keeps its memory.
func (t *Table) Clear() {
	clear(t.slots)
	t.text, t.ends = t.text[:0], t.ends[:0]
}
