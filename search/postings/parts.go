package postings

import (
	"math"

	"github.com/blevesearch/bleve/v2/document"
	index "github.com/blevesearch/bleve_index_api"
	zap "github.com/blevesearch/zapx/v17"

	"turnlog/search/store"
)

// A block that holds a dump or a long log can have millions of distinct terms,
// and Bleve takes about a kilobyte for each. So those that a batch has no room for go
// ahead of it, in further documents. After a crash they are merely written again.

// Bleve sizes a new segment's buffer for a hundred documents or more, each like
// those of the last segment. After one large document, that is gigabytes.
func init() { zap.NewSegmentBufferAvgBytesPerDocFactor = 0 }

func (f *Field) addOverflow(text []byte) {
	if f.overflow == nil {
		f.overflow = map[string]uint16{}
	}
	f.overflow[string(text)] = min(f.overflow[string(text)], math.MaxUint16-1) + 1
	if len(f.overflow) >= batchTerms {
		f.writePart()
	}
}

// writePart leaves any error to the batch, which cannot be added then.
func (f *Field) writePart() {
	b, counts := f.batch, f.overflow
	if f.overflow = nil; len(counts) == 0 || b.err != nil {
		return
	}
	defer store.Guard(&b.err)()
	field := &analysed{name: f.name, terms: make(index.TokenFrequencies, len(counts))}
	for text, count := range counts {
		field.terms[text] = new(index.TokenFreq)
		setPositions(field.terms[text], f.appendPosition(nil, 1, count))
	}
	b.parts++
	part := newDocument(partDocument, b.blocks[len(b.blocks)-1], uint32(b.parts))
	if part.AddField(field); b.into == nil {
		b.documents = append(b.documents, part)
	} else {
		b.err = b.into.write([]*document.Document{part}, nil)
	}
}
