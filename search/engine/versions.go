package engine

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/catalog"
)

// addSession adds the turns of the session with this number to a set.
func (p *plan) addSession(set *bitset.BitSet, number int) {
	first, end := p.slots.Range(number)
	for slot := first; slot < end; slot++ {
		set.Set(slot)
	}
}

func (p *plan) addWithVersions(set *bitset.BitSet, s *catalog.Session) {
	p.addSession(set, p.slots.Number(s))
	for _, version := range s.Earlier {
		p.addSession(set, p.slots.Number(version))
	}
}

// sessionOf returns the number of a turn's session. An earlier version counts for the session that it is of.
func (p *plan) sessionOf(slot uint) int {
	number := int(p.slots.Turns[slot].Session)
	if slot >= p.slots.FirstEarlier {
		return p.slots.Number(p.view.Catalog.Session(p.slots.Sessions[number].Version.Of))
	}
	return number
}

// keepOneVersion leaves, of the versions of a turn that match, only the one with the most
// words, or the newest of those. Versions share most of their text, which would
// otherwise be found in each.
func (x *executor) keepOneVersion() {
	type turnID struct {
		session int
		group   catalog.Anchor
	}
	versions := map[turnID][]uint{} // oldest first
	may := x.matches.may
	for slot, found := may.NextSet(x.slots.FirstEarlier); found; slot, found = may.NextSet(slot + 1) {
		s, turn := x.slots.Turn(slot)
		id := turnID{x.sessionOf(slot), s.Version.Places[turn].Group}
		versions[id] = append(versions[id], slot)
	}
	var contested []uint
	for id, slots := range versions {
		first, _ := x.slots.Range(id.session)
		if i := slices.IndexFunc(x.slots.Sessions[id.session].Outline, func(t catalog.Turn) bool { return t.Anchor == id.group }); i >= 0 && may.Test(first+uint(i)) {
			versions[id] = append(slots, first+uint(i))
		}
		if len(versions[id]) > 1 {
			contested = append(contested, versions[id]...)
		}
	}
	x.settle(contested)
	for _, slots := range versions {
		slots = slices.DeleteFunc(slots, func(slot uint) bool { return !may.Test(slot) })
		slices.SortStableFunc(slots, func(a, b uint) int { return x.wordsIn(a) - x.wordsIn(b) })
		for _, slot := range slots[:max(0, len(slots)-1)] {
			x.pool.Clear(slot)
			x.update(slot)
		}
	}
}

// wordsIn counts the optional words of a turn. A pasted line is more than all of them.
func (x *executor) wordsIn(slot uint) int {
	if x.pastedIn(slot) != nil {
		return len(x.words) + 1
	}
	return len(x.words) - len(x.missing(slot))
}
