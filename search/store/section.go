package store

import (
	"hash/crc32"
	"sync"
	"time"
	"unsafe"

	"github.com/klauspost/compress/zstd"

	"turnlog/parse"
)

// Half names one of the two sections in which a turn is stored. Most searches
// need only the first, which is about a twentieth of the text.
type Half int

const (
	Talk Half = iota // title, prompts and replies
	Work             // everything else
)

// Section is half of a turn. The turn's own fields are in its Talk.
type Section struct {
	StartedAt time.Time
	Withdrawn bool
	Facts     []string // of the whole turn
	Items     []parse.Item
}

// Packer turns sections into what the store holds. It reuses its buffer, so
// each goroutine needs its own.
type Packer struct{ codec codec }

func (p *Packer) encode(sections ...*Section) []byte {
	p.codec.out = p.codec.out[:0]
	for _, section := range sections {
		p.codec.section(section)
	}
	return p.codec.out
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Hash identifies the content of a turn, far faster than Pack could.
func (p *Packer) Hash(turn *parse.Turn) uint64 {
	encoded := p.encode(&Section{StartedAt: turn.StartedAt, Withdrawn: turn.Withdrawn, Items: turn.Items})
	return uint64(crc32.ChecksumIEEE(encoded))<<32 | uint64(crc32.Checksum(encoded, castagnoli))
}

// Pack compresses a section.
func (p *Packer) Pack(section *Section) []byte {
	encoded := p.encode(section)
	return withSum(compressor().EncodeAll(encoded, make([]byte, 0, len(encoded)/3+64)))
}

func unpack(packed []byte) (*Section, error) {
	encoded, err := decompressor().DecodeAll(packed, nil)
	if err != nil {
		return nil, err
	}
	// Nothing else refers to the bytes, so they can become a string in place.
	c := codec{reading: true, in: unsafe.String(unsafe.SliceData(encoded), len(encoded))}
	var section Section
	c.section(&section)
	return &section, nil
}

// These constructors fail on invalid options only.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true), zstd.WithSingleSegment(false))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))
		return decoder
	})
)
