package postings

import (
	"slices"
)

// Stale is documents that hold something of a block that is to go.
type Stale struct {
	documents []string
	// Staying lists their other blocks. Those lose their terms with them, so
	// the load that replaces the documents must add them again.
	Staying []uint32
}

// FindStale lists what the index has of the blocks that drop reports, and what loads
// have left that were never committed. No load may be under way.
func (x *Index) FindStale(drop func(id uint32) bool) (stale []Stale, err error) {
	var unneeded Stale
	documents, blocksOf := map[uint64][]string{}, map[uint64][]uint32{}
	err = x.eachDocument(func(id []byte) {
		switch kind, serial, numbers := parseID(id); {
		case kind == blockDocument && drop(numbers[0]):
			unneeded.documents = append(unneeded.documents, string(id))
		case kind == loadDocument:
			blocksOf[serial] = numbers
			fallthrough
		case kind == termsDocument:
			documents[serial] = append(documents[serial], string(id))
		}
	})
	for serial, ids := range documents {
		if blocks := blocksOf[serial]; blocks == nil {
			unneeded.documents = append(unneeded.documents, ids...)
		} else if slices.ContainsFunc(blocks, drop) {
			slices.Sort(blocks)
			stale = append(stale, Stale{ids, slices.DeleteFunc(slices.Compact(blocks), drop)})
		}
	}
	if len(unneeded.documents) > 0 {
		stale = append(stale, unneeded)
	}
	return stale, err
}
