package postings

import (
	"context"
	"math/bits"

	"github.com/bits-and-blooms/bitset"
	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// Scan names the terms of a field from From up to Before.
type Scan struct {
	Field, From, Before string
	// Takes narrows the terms further. Optional.
	Takes func(term string) bool
	// Weight is what the field counts for in Holders.Density.
	Weight float32
}

// Holders gathers the turns that hold a term of some scans. Slots past the
// length of Turns are left out.
type Holders struct {
	Turns *bitset.BitSet
	// These are for ranking, and are both nil or both as long as Turns.
	Density []float32      // each term's count over the square root of its field's length
	Whole   *bitset.BitSet // the turns that hold From itself
}

// Gather adds the turns that hold a term of the scan.
func (r *Reader) Gather(ctx context.Context, scan Scan, into *Holders) error {
	for i, s := range r.snapshot.Segments() {
		dictionary, err := s.Segment().Dictionary(scan.Field)
		if err != nil {
			return err
		}
		g := gatherer{Scan: scan, into: into, table: r.slots[i]}
		if err := g.addTerms(ctx, dictionary); err != nil {
			return err
		}
		g.addGroups()
	}
	return nil
}

// gatherer does a scan in one segment.
type gatherer struct {
	Scan
	into  *Holders
	table *slotTable
	// groups has the bits of each group's turns, by document. The many words of
	// a prefix name the same turns, which are then looked up only once.
	groups []uint32
}

func (g *gatherer) addTerms(ctx context.Context, dictionary segment.TermDictionary) error {
	var list segment.PostingsList
	var postings segment.PostingsIterator
	for terms := termsOf(dictionary, g.Scan); ctx.Err() == nil; {
		entry, err := terms.Next()
		if entry == nil || err != nil {
			return err
		}
		if g.Takes != nil && !g.Takes(entry.Term) {
			continue
		}
		// Deleted turns need no filter here: they have left the catalog before.
		if list, err = dictionary.PostingsList([]byte(entry.Term), nil, list); err != nil {
			return err
		}
		postings = list.Iterator(true, true, false, postings)
		if err := g.addPostings(postings, entry.Term == g.From); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (g *gatherer) addPostings(postings segment.PostingsIterator, whole bool) error {
	starts := g.table.starts
	for {
		posting, err := postings.Next()
		if posting == nil || err != nil {
			return err
		}
		number := posting.Number()
		if starts[number+1]-starts[number] > 1 {
			if g.groups == nil {
				g.groups = make([]uint32, len(starts))
			}
			g.groups[number] |= uint32(posting.Frequency())
		} else if slot := g.table.slots[starts[number]]; g.add(slot) && g.into.Density != nil {
			g.into.Density[slot] += g.Weight * float32(posting.Frequency()) * float32(posting.Norm())
			if whole {
				g.into.Whole.Set(uint(slot))
			}
		}
	}
}

func (g *gatherer) addGroups() {
	for number, turns := range g.groups {
		for ; turns != 0; turns &= turns - 1 {
			g.add(g.table.slots[int(g.table.starts[number])+bits.TrailingZeros32(turns)])
		}
	}
}

func (g *gatherer) add(slot int32) (added bool) {
	if added = uint(slot) < g.into.Turns.Len(); added { // a hidden turn's slot is negative
		g.into.Turns.Words()[slot/64] |= 1 << (slot % 64)
	}
	return added
}

// termsOf spares the dictionary from counting each term's postings, if it can.
func termsOf(dictionary segment.TermDictionary, scan Scan) segment.DictionaryIterator {
	iterate := dictionary.AutomatonIterator
	if lazy, ok := dictionary.(interface {
		AutomatonIteratorOmitCount(segment.Automaton, []byte, []byte) segment.DictionaryIterator
	}); ok {
		iterate = lazy.AutomatonIteratorOmitCount
	}
	return iterate(nil, []byte(scan.From), []byte(scan.Before))
}
