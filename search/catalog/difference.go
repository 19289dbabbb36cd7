package catalog

import (
	"maps"
	"slices"
)

// Difference is what a list that was made from one snapshot needs to fit another. A session
// that changed is both gone and new. So is each that was forked from it or started by it, at
// any remove, since what is worked out for a session may depend on its Ancestors.
type Difference struct {
	New     []*Session // in no order, with the Unlisted; the slice may be shared
	gone    map[*Session]bool
	allGone bool
}

// Since compares a snapshot with another. Every session is new if that one is nil,
// is the later of the two, or comes from another Builder.
func (c *Snapshot) Since(earlier *Snapshot) Difference {
	if earlier == nil || earlier.firstChange != c.firstChange || earlier.change > c.change {
		return Difference{New: c.All(), allGone: true}
	}
	d := Difference{New: slices.Collect(c.ChangedSince(earlier.change)), gone: map[*Session]bool{}}
	for _, s := range d.New {
		if old := earlier.Session(s.Key); old != nil {
			d.gone[old] = true
		}
	}
	if someRemoved := earlier.byKey.Len()-len(d.gone)+len(d.New) != c.byKey.Len(); someRemoved {
		earlier.byChange.Scan(func(change uint64, s *Session) bool {
			if _, stays := c.byChange.Get(change); !stays {
				d.gone[s] = true
			}
			return true
		})
	}
	changed := slices.AppendSeq(slices.Clone(d.New), maps.Keys(d.gone))
	for i := 0; i < len(changed); i++ {
		for _, s := range append(c.linked(changed[i], subAgent), c.linked(changed[i], fork)...) {
			if s.change <= earlier.change && !d.gone[s] {
				d.gone[s], d.New, changed = true, append(d.New, s), append(changed, s)
			}
		}
	}
	return d
}

// Gone reports whether what was made from a session of the earlier snapshot has to go.
func (d Difference) Gone(s *Session) bool { return d.allGone || d.gone[s] }

// Merge returns a sorted list without the values that are gone, and with some new ones, which it
// sorts. It leaves the list as it is, and compares few of its values. The order must have no ties.
func Merge[T any](sorted []T, gone func(T) bool, added []T, order func(a, b T) int) []T {
	slices.SortFunc(added, order)
	merged := make([]T, 0, len(sorted)+len(added))
	keep := func(values []T) {
		for _, value := range values {
			if !gone(value) {
				merged = append(merged, value)
			}
		}
	}
	for _, value := range added {
		before, _ := slices.BinarySearchFunc(sorted, value, order)
		keep(sorted[:before])
		merged, sorted = append(merged, value), sorted[before:]
	}
	keep(sorted)
	return merged
}
