package postings

import (
	"fmt"

	"github.com/blevesearch/bleve/v2/document"
	zap "github.com/blevesearch/zapx/v17"

	"turnlog/search/store"
)

// A block that holds a dump or a long log can have millions of distinct terms,
// and Bleve takes about a kilobyte for each. So those past the first partTerms go
// ahead of their batch, in further documents of at most so many. After a crash
// they are merely written again.
const partTerms = 100_000

// Bleve sizes a new segment's buffer for a hundred documents or more, each like
// those of the last segment. After one large document, that is gigabytes.
func init() { zap.NewSegmentBufferAvgBytesPerDocFactor = 0 }

// A part's id is its block's, and then its number in an odd count of bytes.
const partDigits = 5

func isPart(id []byte) bool { return len(id)%2 == 1 }

func withoutPartNumber(id []byte) []byte {
	if isPart(id) {
		return id[:len(id)-partDigits]
	}
	return id
}

func (f *Field) addOverflow(text []byte) {
	if f.overflow == nil {
		f.overflow = map[string]uint32{}
	}
	f.overflow[string(text)]++
	if len(f.overflow) >= partTerms {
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
	field := f.newAnalysed(len(counts))
	field.length = max(1, f.length)
	for text, count := range counts {
		if field.terms[text] = perhapsOnly; f.counted && count > 1 {
			field.terms[text] = frequency(count)
		}
	}
	b.parts++
	part := document.NewDocument(fmt.Sprintf("%s%0*x", documentID(b.last), partDigits, b.parts))
	if part.AddField(field); b.into == nil {
		b.documents = append(b.documents, part)
	} else {
		b.err = b.into.write([]*document.Document{part}, nil)
	}
}
