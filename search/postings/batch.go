package postings

import (
	"math"
	"slices"

	"turnlog/search/words"
)

// A batch goes to its load after the block with which it reaches batchTerms or batchEntries.
// That keeps its table, in which every word of the text is looked up, in the processor's cache.
// A dump or a long log can have millions of terms in one block, which is then cut at mostBatchTerms.
const batchTerms, mostBatchTerms, batchEntries = 16_000, 100_000, 200_000

// Batch gathers the terms of a few blocks for a Load. It is for one goroutine.
type Batch struct {
	load *Load
	err  error // from the load

	fields []*Field
	blocks []block
	terms  int // in all fields
}

type block struct {
	id    uint32
	joins words.JoinFilter
	// cut says that more of the block's terms follow, and its joins with them.
	cut bool
}

// NewBatch returns an empty batch, which must be flushed before the load is committed.
func (l *Load) NewBatch() *Batch { return &Batch{load: l} }

// StartBlock says which block the terms are of, until EndBlock.
func (b *Batch) StartBlock(id uint32) {
	b.blocks = append(b.blocks, block{id: id, cut: true})
	for _, f := range b.fields {
		f.blockStart = uint32(len(f.entries))
	}
}

// EndBlock follows a block's terms. Its joins may be nil.
func (b *Batch) EndBlock(joins words.JoinFilter) error {
	last, entries := &b.blocks[len(b.blocks)-1], 0
	last.joins, last.cut = joins, false
	for _, f := range b.fields {
		entries += len(f.entries)
	}
	if b.terms >= batchTerms || entries >= batchEntries || len(b.blocks) == math.MaxUint16 {
		return b.Flush()
	}
	return b.err
}

// Flush gives the load what the batch has gathered.
func (b *Batch) Flush() error {
	if b.err == nil {
		b.err = b.load.add(b)
	}
	b.blocks, b.terms = b.blocks[:0], 0
	for _, f := range b.fields {
		f.terms.Clear()
		f.lastSeen, f.entries = f.lastSeen[:0], f.entries[:0]
	}
	return b.err
}

// Field takes the terms of one field.
type Field struct {
	batch    *Batch
	name     string
	counted  bool
	terms    words.Table
	lastSeen []uint32 // by term: its last entry, from 1
	entries  []entry
	// blockStart is the first entry of the block at hand.
	blockStart uint32
}

// entry says that a block has a term.
type entry struct {
	term         uint32
	block, count uint16 // the first from 1
}

// Field returns the named field. If counted, it keeps how often each term occurs
// in a block, which ranking needs.
func (b *Batch) Field(name string, counted bool) *Field {
	i := slices.IndexFunc(b.fields, func(f *Field) bool { return f.name == name })
	if i < 0 {
		i, b.fields = len(b.fields), append(b.fields, &Field{batch: b, name: name, counted: counted})
	}
	return b.fields[i]
}

// Add records one occurrence of a term in the block at hand.
func (f *Field) Add(text []byte) {
	b := f.batch
	if b.terms == mostBatchTerms {
		id := b.blocks[len(b.blocks)-1].id
		_ = b.Flush() // EndBlock reports it
		b.StartBlock(id)
	}
	term, known := f.terms.Number(text)
	if !known {
		f.lastSeen = append(f.lastSeen, 0)
		b.terms++
	}
	if last := f.lastSeen[term]; last <= f.blockStart {
		f.entries = append(f.entries, entry{uint32(term), uint16(len(b.blocks)), 1})
		f.lastSeen[term] = uint32(len(f.entries))
	} else if f.counted && f.entries[last-1].count < math.MaxUint16 {
		f.entries[last-1].count++
	}
}
