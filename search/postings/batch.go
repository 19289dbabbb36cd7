package postings

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"turnlog/search/words"

	"github.com/blevesearch/bleve/v2/document"
	index "github.com/blevesearch/bleve_index_api"
)

// GroupSize is the most blocks that share a document.
//
// Bleve's time and space go by the number of postings, and neighbouring blocks
// share most of their words. So in a field that is not counted, a term that
// several blocks of a group have is posted once, in a document for the whole
// group, with the set of those blocks as the bits of its frequency. Every other
// term is in its block's own document. A document's id lists its blocks.
const GroupSize = 27 // bits that Bleve writes in four bytes

func documentID(ids ...uint32) string {
	id, _ := binary.Append(nil, binary.BigEndian, ids) // fails only on other types
	return string(id)
}

func blocksIn(document []byte) (ids []uint32) {
	for id := range slices.Chunk(withoutPartNumber(document), 4) {
		ids = append(ids, binary.BigEndian.Uint32(id))
	}
	return ids
}

// Batch gathers the terms of blocks, in order of id. Each term is
// allocated once per batch, however many blocks have it.
type Batch struct {
	into      *Index // nil for a batch that stays in memory
	deleted   []string
	err       error // from writing a part
	fields    []*Field
	documents []*document.Document
	postings  int
	last      uint32
	parts     int // of the last block

	// The blocks of the group under way, and their own documents.
	group []uint32
	own   []*document.Document
}

// NewBatch returns an empty batch for this index.
func (x *Index) NewBatch() *Batch { return &Batch{into: x} }

// StartBlock says which block the terms are of, until EndBlock.
func (b *Batch) StartBlock(id uint32) { b.last, b.parts = id, 0 }

// Field takes the terms of one field, for the block at hand.
type Field struct {
	batch    *Batch
	name     string
	counted  bool
	recent   [4096]*term
	known    map[string]*term
	current  []*term // those of the block if counted, and otherwise of the group
	bit      uint32  // the block's, in the group
	length   int
	overflow map[string]uint32 // counts of the block's terms that current has no room for
}

type term struct {
	text  string
	value uint32 // a count if the field is counted, and otherwise bits
	seen  bool   // in an earlier group
}

// Field returns the named field. If counted, it keeps how often each term
// occurs in a block, which ranking needs.
func (b *Batch) Field(name string, counted bool) *Field {
	i := slices.IndexFunc(b.fields, func(f *Field) bool { return f.name == name })
	if i < 0 {
		i, b.fields = len(b.fields), append(b.fields, &Field{batch: b, name: name, counted: counted, known: map[string]*term{}})
	}
	b.fields[i].bit = 1 << len(b.group)
	return b.fields[i]
}

// Add records one occurrence of a term.
func (f *Field) Add(text []byte) {
	// Most terms are repeats of a few, which this small table finds sooner than the map.
	recent := &f.recent[(uint(text[0])*31+uint(text[len(text)-1])*997+uint(text[len(text)/2])*7919+uint(len(text))*131)%uint(len(f.recent))]
	t := *recent
	if t == nil || t.text != string(text) {
		t = f.known[string(text)]
	}
	if len(f.current) >= partTerms && (t == nil || t.value == 0) {
		f.addOverflow(text)
		return
	}
	if t == nil {
		t = &term{text: string(text)}
		f.known[t.text] = t
	}
	if *recent = t; t.value == 0 {
		f.current = append(f.current, t)
	}
	if f.counted {
		t.value++
		f.length++
	} else {
		t.value |= f.bit
	}
}

const joinsField = "joins"

// EndBlock follows a block's terms. Its joins, if any, are stored in its own document.
func (b *Batch) EndBlock(joins words.JoinFilter) {
	doc := document.NewDocument(documentID(b.last))
	if joins != nil {
		doc.AddField(&analysed{name: joinsField, stored: joins})
	}
	for _, f := range b.fields {
		f.writePart()
		if f.counted && len(f.current) > 0 {
			b.postings += len(f.current)
			doc.AddField(f.takeCounts())
		}
	}
	b.group, b.own = append(b.group, b.last), append(b.own, doc)
	b.postings++
	// One huge block should not wait for a full group to be counted.
	if len(b.group) == GroupSize || slices.ContainsFunc(b.fields, func(f *Field) bool { return len(f.current) > 50_000 }) {
		b.endGroup()
	}
}

// Postings counts what has been gathered, by what it will cost to index.
func (b *Batch) Postings() int { return b.postings }

func (f *Field) takeCounts() *analysed {
	a := f.newAnalysed(len(f.current))
	counts := make([]index.TokenFreq, len(f.current))
	for i, t := range f.current {
		counts[i].SetFrequency(int(t.value))
		a.terms[t.text], t.value = &counts[i], 0
	}
	a.length, f.length, f.current = f.length, 0, f.current[:0]
	return a
}

func (b *Batch) endGroup() {
	shared := document.NewDocument(documentID(b.group...))
	for _, f := range b.fields {
		b.postings += len(f.current)
		for i, a := range f.takeBits(len(b.group)) {
			switch {
			case len(a.terms) == 0:
			case i < len(b.own):
				b.own[i].AddField(a)
			default:
				shared.AddField(a)
			}
		}
	}
	if b.documents = append(b.documents, b.own...); len(shared.Fields) > 0 {
		b.documents = append(b.documents, shared)
	}
	b.group, b.own = nil, nil
}

// The frequency of a term in a block's own document says nothing, but Bleve keeps
// a term's only posting inside its dictionary if that is 1, and otherwise spends
// a byte less if it is 0. Bleve only reads these.
var perhapsOnly, oneOfMany = frequency(1), frequency(0)

func frequency(n uint32) *index.TokenFreq {
	var freq index.TokenFreq
	freq.SetFrequency(int(n))
	return &freq
}

// takeBits returns the field of each of the group's blocks, and last the group's.
func (f *Field) takeBits(blocks int) []*analysed {
	place := func(t *term) int {
		if bits.OnesCount32(t.value) > 1 {
			return blocks
		}
		return bits.TrailingZeros32(t.value)
	}
	sizes := make([]int, blocks+1)
	for _, t := range f.current {
		sizes[place(t)]++
	}
	var fields []*analysed
	for _, size := range sizes {
		fields = append(fields, f.newAnalysed(size))
	}
	for _, t := range f.current {
		freq := perhapsOnly
		if place(t) == blocks {
			freq = frequency(t.value)
		} else if t.seen {
			freq = oneOfMany
		}
		fields[place(t)].terms[t.text] = freq
		t.value, t.seen = 0, true
	}
	f.current = f.current[:0]
	return fields
}

func (f *Field) newAnalysed(size int) *analysed {
	return &analysed{name: f.name, terms: make(index.TokenFrequencies, size), length: 1}
}

// analysed is a field as Bleve takes it, with nothing left to analyse. It has terms or stored bytes.
type analysed struct {
	name   string
	terms  index.TokenFrequencies
	length int
	stored []byte
}

func (a *analysed) Options() index.FieldIndexingOptions {
	if a.stored != nil {
		return index.StoreField
	}
	return index.IndexField
}

func (a *analysed) Name() string                                     { return a.name }
func (a *analysed) AnalyzedTokenFrequencies() index.TokenFrequencies { return a.terms }
func (a *analysed) AnalyzedLength() int                              { return a.length }
func (a *analysed) Analyze()                                         {}
func (a *analysed) Value() []byte                                    { return a.stored }
func (a *analysed) ArrayPositions() []uint64                         { return nil }
func (a *analysed) EncodedFieldType() byte                           { return 't' }
func (a *analysed) NumPlainTextBytes() uint64                        { return 0 }
func (a *analysed) Size() int                                        { return 0 }
