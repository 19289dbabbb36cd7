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
// their words. So a document has terms of a whole Load, and a term's positions in it
// say which of the load's blocks hold the term.
//
// A document's id is its kind, the serial of its load, and some numbers as differences.
const (
	// termsDocument has some of a load's terms. Its number only keeps its id unique.
	termsDocument = 't'
	// loadDocument lists a load's blocks. Without it, the load was never committed and does not count.
	loadDocument = 'l'
	// blockDocument stores one block's joins. Its serial is 0, so that a later load replaces it.
	blockDocument = 'b'
	// fillerDocument stands for nothing.
	fillerDocument = 'f'
)

const joinsField = "joins"

func newDocument(kind byte, serial uint64, numbers ...uint32) *document.Document {
	id, last := binary.AppendUvarint([]byte{kind}, serial), uint32(0)
	for _, number := range numbers {
		id, last = binary.AppendUvarint(id, uint64(number-last)), number
	}
	return document.NewDocument(string(id))
}

func parseID(id []byte) (kind byte, serial uint64, numbers []uint32) {
	serial, size := binary.Uvarint(id[1:])
	for rest, last := id[1+max(size, 1):], uint32(0); len(rest) > 0; {
		step, size := binary.Uvarint(rest)
		last += uint32(step)
		numbers, rest = append(numbers, last), rest[max(size, 1):]
	}
	return id[0], serial, numbers
}

// A term's positions are a list of numbers above 0. Each is how many of the load's
// blocks to go on by. In a counted field it is twice that, plus one if the count follows.
//
// Most lists are short. Those are packed into the term's frequency, which takes Bleve
// far less time and space than a location does.
const (
	packedBits    = 15
	packedNumbers = (bits.UintSize - 2) / packedBits
)

func appendPosition(varints []byte, counted bool, step uint32, count uint16) []byte {
	switch {
	case !counted:
		return binary.AppendUvarint(varints, uint64(step))
	case count == 1:
		return binary.AppendUvarint(varints, 2*uint64(step))
	}
	return binary.AppendUvarint(binary.AppendUvarint(varints, 2*uint64(step)+1), uint64(count))
}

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
