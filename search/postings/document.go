package postings

import (
	"encoding/binary"

	"github.com/blevesearch/bleve/v2/document"
	index "github.com/blevesearch/bleve_index_api"
)

// Document is a turn's terms, field by field.
type Document struct {
	revision uint32
	fields   []*Field
}

// NewDocument starts the document of a stored turn.
func NewDocument(revision uint32) *Document { return &Document{revision: revision} }

// Field returns the named field. If counted, it keeps how often each term
// occurs, which ranking needs.
func (d *Document) Field(name string, counted bool) *Field {
	for _, field := range d.fields {
		if field.name == name {
			return field
		}
	}
	field := &Field{name: name, counted: counted, terms: index.TokenFrequencies{}}
	d.fields = append(d.fields, field)
	return field
}

// Terms counts the distinct terms of each field, which is what a document
// costs to index.
func (d *Document) Terms() (count int) {
	for _, field := range d.fields {
		count += len(field.terms)
	}
	return count
}

func (d *Document) forBleve() *document.Document {
	doc := document.NewDocument(documentID(d.revision))
	for _, field := range d.fields {
		doc.AddField(field)
	}
	return doc
}

func documentID(revision uint32) string { return string(binary.BigEndian.AppendUint32(nil, revision)) }

// Field is a Bleve field that comes already analysed.
type Field struct {
	name    string
	counted bool
	terms   index.TokenFrequencies
	length  int
}

// once stands for every term of a field that is not counted. Bleve only reads it.
var once = func() *index.TokenFreq {
	var freq index.TokenFreq
	freq.SetFrequency(1)
	return &freq
}()

// Add records one occurrence of a term.
func (f *Field) Add(term []byte) {
	f.length++
	freq := f.terms[string(term)]
	switch {
	case freq == nil && !f.counted:
		f.terms[string(term)] = once
	case freq == nil:
		f.terms[string(term)] = new(*once)
	case f.counted:
		freq.SetFrequency(freq.Frequency() + 1)
	}
}

// The rest is Bleve's interface.

func (f *Field) Name() string                                     { return f.name }
func (f *Field) AnalyzedTokenFrequencies() index.TokenFrequencies { return f.terms }
func (f *Field) Options() index.FieldIndexingOptions              { return index.IndexField }
func (f *Field) Analyze()                                         {}
func (f *Field) Value() []byte                                    { return nil }
func (f *Field) ArrayPositions() []uint64                         { return nil }
func (f *Field) EncodedFieldType() byte                           { return 't' }
func (f *Field) NumPlainTextBytes() uint64                        { return 0 }
func (f *Field) Size() int                                        { return 0 }

func (f *Field) AnalyzedLength() int {
	if !f.counted {
		return 1
	}
	return f.length
}
