package postings

import (
	"fmt"

	"github.com/blevesearch/bleve/v2/document"
	zap "github.com/blevesearch/zapx/v17"

	"turnlog/search/store"
)

// A turn that holds a dump or a long log can have millions of distinct terms,
// and Bleve takes about a kilobyte for each. So those past the first partTerms go
// ahead of their batch, in further documents of at most so many. After a crash
// they are merely written again.
const partTerms = 100_000

// Bleve sizes a new segment's buffer for a hundred documents or more, each like
// those of the last segment. After one large document, that is gigabytes.
func init() { zap.NewSegmentBufferAvgBytesPerDocFactor = 0 }

// A part's id is its turn's, and then its number in an odd count of bytes.
const partDigits = 5

func withoutPartNumber(id []byte) []byte {
	if len(id)%2 == 1 {
		return id[:len(id)-partDigits]
	}
	return id
}

func (f *Field) addSurplus(text []byte) {
	if f.surplus == nil {
		f.surplus = map[string]uint32{}
	}
	f.surplus[string(text)]++
	if len(f.surplus) >= partTerms {
		f.writePart()
	}
}

// writePart leaves any error to the batch, which cannot be added then.
func (f *Field) writePart() {
	b, counts := f.batch, f.surplus
	if f.surplus = nil; len(counts) == 0 || b.err != nil {
		return
	}
	defer store.Guard(&b.err)()
	field := f.newAnalysed(len(counts))
	field.length = max(1, f.length)
	for text, count := range counts {
		if field.terms[text] = perhapsOnly; f.counted && count > 1 {
			field.terms[text] = frequency(count)
		}
	}
	b.parts++
	part := document.NewDocument(fmt.Sprintf("%s%0*x", documentID(b.last), partDigits, b.parts))
	batch := b.into.bleve.NewBatch()
	if b.err = batch.IndexAdvanced(part.AddField(field)); b.err == nil {
		b.err = b.into.write(batch)
	}
}
