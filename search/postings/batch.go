package postings

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/blevesearch/bleve/v2/document"
	index "github.com/blevesearch/bleve_index_api"
)

// Bleve's time and space go by the number of postings, and neighbouring turns
// share most of their words. So in a field that is not counted, a term that
// several turns of a group have is posted once, in a document for the whole
// group, with the set of those turns as the bits of its frequency. Every other
// term is in its turn's own document. A document's id lists its revisions.
const groupSize = 27 // bits that Bleve writes in four bytes

func documentID(revisions ...uint32) string {
	id, _ := binary.Append(nil, binary.BigEndian, revisions) // fails only on other types
	return string(id)
}

func revisionsIn(id []byte) (revisions []uint32) {
	id = withoutPartNumber(id)
	for revision := range slices.Chunk(id, 4) {
		revisions = append(revisions, binary.BigEndian.Uint32(revision))
	}
	return revisions
}

// Batch gathers the terms of turns, in order of revision. Each term is
// allocated once per batch, however many turns have it.
type Batch struct {
	into      *Index
	err       error // from writing a part
	fields    []*Field
	documents []*document.Document
	postings  int
	last      uint32
	parts     int // of the last turn

	// The turns of the group under way, and their own documents.
	group []uint32
	own   []*document.Document
}

// NewBatch returns an empty batch for this index.
func (x *Index) NewBatch() *Batch { return &Batch{into: x} }

// StartTurn says which turn the terms are of, until EndTurn.
func (b *Batch) StartTurn(revision uint32) { b.last, b.parts = revision, 0 }

// Field takes the terms of one field, for the turn at hand.
type Field struct {
	batch   *Batch
	name    string
	counted bool
	recent  [4096]*term
	known   map[string]*term
	current []*term // those of the turn if counted, and otherwise of the group
	bit     uint32  // the turn's, in the group
	length  int
	surplus map[string]uint32 // counts of the turn's terms that current has no room for
}

type term struct {
	text  string
	tally uint32 // a count if the field is counted, and otherwise bits
	seen  bool   // in an earlier group
}

// Field returns the named field. If counted, it keeps how often each term
// occurs in a turn, which ranking needs.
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
	// Most terms are repeats of a few, which a glance finds sooner than the map.
	recent := &f.recent[(uint(text[0])*31+uint(text[len(text)-1])*997+uint(text[len(text)/2])*7919+uint(len(text))*131)%uint(len(f.recent))]
	t := *recent
	if t == nil || t.text != string(text) {
		t = f.known[string(text)]
	}
	if len(f.current) >= partTerms && (t == nil || t.tally == 0) {
		f.addSurplus(text)
		return
	}
	if t == nil {
		t = &term{text: string(text)}
		f.known[t.text] = t
	}
	if *recent = t; t.tally == 0 {
		f.current = append(f.current, t)
	}
	if f.counted {
		t.tally++
		f.length++
	} else {
		t.tally |= f.bit
	}
}

// EndTurn follows a turn's terms.
func (b *Batch) EndTurn() {
	doc := document.NewDocument(documentID(b.last))
	for _, f := range b.fields {
		f.writePart()
		if f.counted && len(f.current) > 0 {
			b.postings += len(f.current)
			doc.AddField(f.takeCounts())
		}
	}
	b.group, b.own = append(b.group, b.last), append(b.own, doc)
	b.postings++
	// One huge turn should not wait for a full group to be counted.
	if len(b.group) == groupSize || slices.ContainsFunc(b.fields, func(f *Field) bool { return len(f.current) > 50_000 }) {
		b.endGroup()
	}
}

// Postings counts what has been gathered, by what it will cost to index.
func (b *Batch) Postings() int { return b.postings }

// Last returns the revision of the last turn, or 0 if there is none.
func (b *Batch) Last() uint32 { return b.last }

func (f *Field) takeCounts() *analysed {
	a := f.newAnalysed(len(f.current))
	counts := make([]index.TokenFreq, len(f.current))
	for i, t := range f.current {
		counts[i].SetFrequency(int(t.tally))
		a.terms[t.text], t.tally = &counts[i], 0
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

// The frequency of a term in a turn's own document says nothing, but Bleve keeps
// a term's only posting inside its dictionary if that is 1, and otherwise spends
// a byte less if it is 0. Bleve only reads these.
var perhapsOnly, oneOfMany = frequency(1), frequency(0)

func frequency(n uint32) *index.TokenFreq {
	var freq index.TokenFreq
	freq.SetFrequency(int(n))
	return &freq
}

// takeBits returns the field of each of the group's turns, and last the group's.
func (f *Field) takeBits(turns int) []*analysed {
	place := func(t *term) int {
		if bits.OnesCount32(t.tally) > 1 {
			return turns
		}
		return bits.TrailingZeros32(t.tally)
	}
	sizes := make([]int, turns+1)
	for _, t := range f.current {
		sizes[place(t)]++
	}
	var fields []*analysed
	for _, size := range sizes {
		fields = append(fields, f.newAnalysed(size))
	}
	for _, t := range f.current {
		freq := perhapsOnly
		if place(t) == turns {
			freq = frequency(t.tally)
		} else if t.seen {
			freq = oneOfMany
		}
		fields[place(t)].terms[t.text] = freq
		t.tally, t.seen = 0, true
	}
	f.current = f.current[:0]
	return fields
}

func (f *Field) newAnalysed(size int) *analysed {
	return &analysed{name: f.name, terms: make(index.TokenFrequencies, size), length: 1}
}

// analysed is a field as Bleve takes it, with nothing left to analyse or store.
type analysed struct {
	name   string
	terms  index.TokenFrequencies
	length int
}

func (a *analysed) Name() string                                     { return a.name }
func (a *analysed) AnalyzedTokenFrequencies() index.TokenFrequencies { return a.terms }
func (a *analysed) AnalyzedLength() int                              { return a.length }
func (a *analysed) Options() index.FieldIndexingOptions              { return index.IndexField }
func (a *analysed) Analyze()                                         {}
func (a *analysed) Value() []byte                                    { return nil }
func (a *analysed) ArrayPositions() []uint64                         { return nil }
func (a *analysed) EncodedFieldType() byte                           { return 't' }
func (a *analysed) NumPlainTextBytes() uint64                        { return 0 }
func (a *analysed) Size() int                                        { return 0 }
