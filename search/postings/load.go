package postings

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"sync"

	"turnlog/search/words"
)

// A load is full at either of these. They bound the memory that indexing takes,
// and the work of deleting a block, since its load is then indexed again.
const loadBytes, loadBlocks = 38 << 20, 1<<(packedBits-1) - 1000

// Load gathers the terms of many blocks, which Commit adds to the index at once.
// Bleve takes several microseconds for each term that it is given, and blocks share
// most of theirs, so it is given each term once per load. It is safe for concurrent use.
type Load struct {
	into   *Index // nil for a load that stays in memory
	serial uint64

	mu       sync.Mutex
	blocks   []uint32 // a block that was cut is here more than once
	replaces []string // documents
	written  uint32   // counts the documents of terms

	// These are not in Bleve yet.
	fields map[string]*termLists
	ended  []block
	bytes  int
}

// termLists has the positions of each term of a field.
type termLists struct {
	terms words.Table
	lists []termList
}

type termList struct {
	positions []byte // as varints
	lastBlock uint32 // in the load, from 1
}

// NewLoad returns an empty load for this index.
func (x *Index) NewLoad() *Load { return &Load{into: x, serial: rand.Uint64()} }

// Len counts the blocks that batches have brought.
func (l *Load) Len() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.blocks)
}

// Full reports whether the load should take no more blocks.
func (l *Load) Full() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.bytes >= loadBytes || len(l.blocks) >= loadBlocks || l.written > 0
}

// add writes terms ahead of the commit if the load has grown well past full.
func (l *Load) add(b *Batch) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range b.fields {
		l.addField(f)
	}
	for _, block := range b.blocks {
		if l.blocks = append(l.blocks, block.id); !block.cut {
			l.ended, l.bytes = append(l.ended, block), l.bytes+len(block.joins)
		}
	}
	if l.into == nil || l.bytes < loadBytes*5/4 {
		return nil
	}
	return l.write(context.Background(), false)
}

func (l *Load) addField(f *Field) {
	const bytesPerTerm = 100 // in the table and the list
	if l.fields == nil {
		l.fields = map[string]*termLists{}
	}
	if l.fields[f.name] == nil {
		l.fields[f.name] = new(termLists)
	}
	to, numbers := l.fields[f.name], make([]uint32, f.terms.Len())
	for term := range numbers {
		number, known := to.terms.Number(f.terms.Term(term))
		if numbers[term] = uint32(number); !known {
			to.lists, l.bytes = append(to.lists, termList{}), l.bytes+bytesPerTerm
		}
	}
	for _, e := range f.entries {
		list, block := &to.lists[numbers[e.term]], uint32(len(l.blocks))+uint32(e.block)
		if room := cap(list.positions); room-len(list.positions) < binary.MaxVarintLen32 && room > 256 {
			list.positions = append(make([]byte, 0, room+room/4), list.positions...) // append would double most lists
		}
		before := len(list.positions)
		list.positions = appendPosition(list.positions, f.counted, block-list.lastBlock, e.count)
		list.lastBlock, l.bytes = block, l.bytes+len(list.positions)-before
	}
}

// Replace makes Commit delete what is stale. The load must have its Staying blocks by then.
func (l *Load) Replace(stale Stale) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.replaces = append(l.replaces, stale.documents...)
}

// Commit returns once the load is on the disk. Searches see all of it or none, also after a crash.
func (l *Load) Commit(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.blocks)+len(l.replaces) == 0 {
		return nil
	}
	return l.write(ctx, true)
}
