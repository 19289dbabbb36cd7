package postings

import (
	"math"
	"slices"

	"github.com/blevesearch/bleve/v2/document"
	index "github.com/blevesearch/bleve_index_api"

	"turnlog/search/words"
)

// A batch is full at either of these. They bound the memory that indexing takes,
// and the work of deleting a block, since its batch is then indexed again.
const batchTerms, batchBlocks = 80_000, 2000

// Batch gathers the terms of blocks.
type Batch struct {
	into    *Index // nil for a batch that stays in memory
	deleted []string
	err     error // from writing a part

	fields    []*Field
	blocks    []uint32
	documents []*document.Document
	terms     int // in all fields
	parts     int // of the last block
}

// NewBatch returns an empty batch for this index.
func (x *Index) NewBatch() *Batch { return &Batch{into: x} }

// Empty reports whether the batch has no block.
func (b *Batch) Empty() bool { return len(b.blocks) == 0 }

// Full reports whether the batch should take no more blocks.
func (b *Batch) Full() bool { return b.terms >= batchTerms || len(b.blocks) >= batchBlocks }

// StartBlock says which block the terms are of, until EndBlock.
func (b *Batch) StartBlock(id uint32) { b.blocks, b.parts = append(b.blocks, id), 0 }

const joinsField = "joins"

// EndBlock follows a block's terms. Its joins may be nil.
func (b *Batch) EndBlock(joins words.JoinFilter) {
	own := newDocument(blockDocument, b.blocks[len(b.blocks)-1])
	if joins != nil {
		own.AddField(&analysed{name: joinsField, stored: joins})
	}
	b.documents = append(b.documents, own)
	for _, f := range b.fields {
		f.writePart()
	}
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
	block      uint16
	overflow   map[string]uint16 // counts of the block's terms that the batch has no room for
}

// entry says that a block has a term.
type entry struct {
	term         uint32
	block, count uint16 // the first from 1
}

// Field returns the named field, for the block at hand. If counted, it keeps how
// often each term occurs in a block, which ranking needs.
func (b *Batch) Field(name string, counted bool) *Field {
	i := slices.IndexFunc(b.fields, func(f *Field) bool { return f.name == name })
	if i < 0 {
		i, b.fields = len(b.fields), append(b.fields, &Field{batch: b, name: name, counted: counted})
	}
	f := b.fields[i]
	if block := uint16(len(b.blocks)); f.block != block {
		f.block, f.blockStart = block, uint32(len(f.entries))
	}
	return f
}

// Add records one occurrence of a term.
func (f *Field) Add(text []byte) {
	term, known := f.terms.Number(text, f.batch.terms < 2*batchTerms)
	switch {
	case term < 0:
		f.addOverflow(text)
		return
	case !known:
		f.lastSeen = append(f.lastSeen, 0)
		f.batch.terms++
	}
	if last := f.lastSeen[term]; last <= f.blockStart {
		if len(f.entries) == cap(f.entries) {
			f.entries = slices.Grow(f.entries, len(f.entries)) // append grows a large slice in small steps
		}
		f.entries = append(f.entries, entry{uint32(term), f.block, 1})
		f.lastSeen[term] = uint32(len(f.entries))
	} else if f.counted && f.entries[last-1].count < math.MaxUint16 {
		f.entries[last-1].count++
	}
}

// takeDocuments empties the batch.
func (b *Batch) takeDocuments() []*document.Document {
	documents := b.documents
	if !b.Empty() {
		terms := newDocument(termsDocument, b.blocks...)
		for _, f := range b.fields {
			terms.AddField(f.analyse())
		}
		documents = append(documents, terms)
	}
	*b = Batch{}
	return documents
}

// analyse sorts the entries by term, by counting them first.
func (f *Field) analyse() *analysed {
	ends, lastBlock := make([]uint32, f.terms.Len()+1), make([]uint16, f.terms.Len())
	for _, e := range f.entries {
		ends[e.term+1] += 1 + min(1, uint32(e.count-1))
	}
	for term := range lastBlock {
		ends[term+1] += ends[term]
	}
	numbers := make([]uint64, ends[len(lastBlock)])
	for _, e := range f.entries {
		added := f.appendPosition(numbers[:ends[e.term]], e.block-lastBlock[e.term], e.count)
		ends[e.term], lastBlock[e.term] = uint32(len(added)), e.block
	}
	field := &analysed{name: f.name, terms: make(index.TokenFrequencies, len(lastBlock))}
	freqs, start := make([]index.TokenFreq, len(lastBlock)), uint32(0)
	for term, text := range f.terms.All() {
		setPositions(&freqs[term], numbers[start:ends[term]])
		field.terms[text], start = &freqs[term], ends[term]
	}
	return field
}

func (f *Field) appendPosition(numbers []uint64, step, count uint16) []uint64 {
	switch {
	case !f.counted:
		return append(numbers, uint64(step))
	case count == 1:
		return append(numbers, 2*uint64(step))
	}
	return append(numbers, 2*uint64(step)+1, uint64(count))
}
