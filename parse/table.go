package parse

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"
)

// Table is a map by id, for what a reader remembers of each call, response or
// record. Unlike a map, it stays small while a log grows: when old items are released,
// the entries of their time go too, and only a hash of each id is left.
type Table[V any] struct {
	b         *Builder
	values    map[string]tableValue[V]
	order     []tableEntry // oldest first, and only for a Tail
	forgotten map[uint64]struct{}
}

type tableValue[V any] struct {
	value V
	item  int // the index of the last item when it was put
}

type tableEntry struct {
	id   string
	item int
}

var idSeed = maphash.MakeSeed()

// NewTable returns an empty Table.
func NewTable[V any](b *Builder) *Table[V] {
	t := &Table[V]{b: b, values: map[string]tableValue[V]{}, forgotten: map[uint64]struct{}{}}
	b.tables = append(b.tables, t)
	return t
}

// Put sets the value of an id. An empty id is ignored.
func (t *Table[V]) Put(id string, value V) { t.put(strings.Clone(id), value) }

func (t *Table[V]) put(id string, value V) {
	if id == "" {
		return
	}
	last := t.b.Len() - 1
	if Set(t.b, t.values, id, tableValue[V]{value, last}); t.b.tail != nil && t.b.undo == nil {
		t.order = append(t.order, tableEntry{id, last})
	}
}

// Has reports whether an id was ever put.
func (t *Table[V]) Has(id string) bool {
	_, found := t.values[id]
	return found || t.isForgotten(id)
}

// Get returns an id's value, or the zero value if it was never put. If the value
// has gone with the items of its time, the whole log is read again.
func (t *Table[V]) Get(id string) V {
	entry, found := t.values[id]
	if !found && t.isForgotten(id) {
		panic(errReleased)
	}
	return entry.value
}

func (t *Table[V]) isForgotten(id string) (found bool) {
	if len(t.forgotten) > 0 {
		_, found = t.forgotten[maphash.String(idSeed, id)]
	}
	return found
}

// forget drops what was put while the last item was one before this index.
func (t *Table[V]) forget(before int) {
	count := 0
	for ; count < len(t.order) && t.order[count].item < before; count++ {
		if id := t.order[count].id; t.values[id].item < before {
			delete(t.values, id)
			t.forgotten[maphash.String(idSeed, id)] = struct{}{}
		}
	}
	if t.order = dropFirst(t.order, count); count > 4*len(t.values) { // a map never shrinks by itself
		t.values = maps.Collect(maps.All(t.values))
	}
}

// dropFirst takes elements off the start of a slice, and frees their memory.
func dropFirst[T any](s []T, count int) []T {
	if len(s)-count < cap(s)/4 {
		return slices.Clone(s[count:])
	}
	return slices.Delete(s, 0, count)
}

// Set is m[key] = value, for a map that Reader.Finish may write to.
func Set[K comparable, V any](b *Builder, m map[K]V, key K, value V) {
	if b.undo != nil {
		was, existed := m[key]
		b.undo = append(b.undo, func() {
			if delete(m, key); existed {
				m[key] = was
			}
		})
	}
	m[key] = value
}
