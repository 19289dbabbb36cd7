package postings

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/blevesearch/bleve/v2/document"
	index "github.com/blevesearch/bleve_index_api"
	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// Bleve's time and space go by the number of its postings, and blocks share most of
// their words. So one document has the terms of a whole batch of blocks, and a term's
// positions in it say which of them hold the term.
//
// A document's id is its kind and then the ids of its blocks, as differences.
const (
	termsDocument = 't'
	// blockDocument says that a block is indexed, and stores its joins.
	blockDocument = 'b'
	// partDocument has the terms of one block that its batch had no room for. Its id ends in its number.
	partDocument = 'p'
)

func newDocument(kind byte, blocks ...uint32) *document.Document {
	id, last := []byte{kind}, uint32(0)
	for _, block := range blocks {
		id, last = binary.AppendUvarint(id, uint64(block-last)), block
	}
	return document.NewDocument(string(id))
}

func blocksIn(id []byte) (blocks []uint32) {
	for rest, last := id[1:], uint32(0); len(rest) > 0 && (id[0] == termsDocument || blocks == nil); {
		step, size := binary.Uvarint(rest)
		last += uint32(step)
		blocks, rest = append(blocks, last), rest[max(size, 1):]
	}
	return blocks
}

// A term's positions are a list of numbers above 0. Each is how many of the document's
// blocks to go on by. In a counted field it is twice that, plus one if the count follows.
//
// Most lists are short. Those are packed into the term's frequency, which takes Bleve
// far less time and space than a location does.
const (
	packedBits    = 12
	packedNumbers = (bits.UintSize - 2) / packedBits
)

// setPositions makes freq hold the numbers, which it may keep.
func setPositions(freq *index.TokenFreq, numbers []uint64) {
	if len(numbers) > packedNumbers || slices.Max(numbers) >= 1<<packedBits {
		freq.SetFrequency(1)
		freq.Locations = []*index.TokenLocation{{ArrayPositions: numbers}}
		return
	}
	packed := 0
	for _, n := range slices.Backward(numbers) {
		packed = packed<<packedBits | int(n)
	}
	freq.SetFrequency(packed)
}

// positionsOf is the reverse of setPositions. It may use the buffer.
func positionsOf(p segment.Posting, buffer []uint64) []uint64 {
	if locations := p.Locations(); len(locations) > 0 {
		return locations[0].ArrayPositions()
	}
	for packed := p.Frequency(); packed != 0; packed >>= packedBits {
		buffer = append(buffer, packed&(1<<packedBits-1))
	}
	return buffer
}

// analysed is a field as Bleve takes it, with nothing left to analyse. It has terms or stored bytes.
type analysed struct {
	name   string
	terms  index.TokenFrequencies
	stored []byte
}

func (a *analysed) Options() index.FieldIndexingOptions {
	if a.stored != nil {
		return index.StoreField
	}
	return index.IndexField | index.IncludeTermVectors
}

func (a *analysed) Name() string                                     { return a.name }
func (a *analysed) AnalyzedTokenFrequencies() index.TokenFrequencies { return a.terms }
func (a *analysed) AnalyzedLength() int                              { return 1 }
func (a *analysed) Analyze()                                         {}
func (a *analysed) Value() []byte                                    { return a.stored }
func (a *analysed) ArrayPositions() []uint64                         { return nil }
func (a *analysed) EncodedFieldType() byte                           { return 't' }
func (a *analysed) NumPlainTextBytes() uint64                        { return 0 }
func (a *analysed) Size() int                                        { return 0 }
