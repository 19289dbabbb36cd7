package store

import (
	"hash/crc32"
	"slices"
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

func (p *Packer) encode(section *Section, compact bool) []byte {
	// Growing bit by bit would take several times the memory of a huge turn.
	const otherFields = 200
	size := 0
	for i := range section.Items {
		size += len(section.Items[i].Content) + len(section.Items[i].Command) + otherFields
	}
	p.codec = codec{out: slices.Grow(p.codec.out[:0], size), compact: compact}
	p.codec.section(section)
	return p.codec.out
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Hash identifies the content of a turn, far faster than Pack could.
func (p *Packer) Hash(turn *parse.Turn) uint64 {
	encoded := p.encode(&Section{StartedAt: turn.StartedAt, Withdrawn: turn.Withdrawn, Items: turn.Items}, false)
	return uint64(crc32.ChecksumIEEE(encoded))<<32 | uint64(crc32.Checksum(encoded, castagnoli))
}

// Pack compresses a section.
func (p *Packer) Pack(section *Section) []byte {
	encoded := p.encode(section, true)
	return withSum(compressor().EncodeAll(encoded, make([]byte, 0, len(encoded)/3+64)))
}

// Buffer is the memory of an unpacked section. A scan saves half its time by
// using one again, which overwrites the last section and every string in it.
type Buffer struct {
	bytes   []byte
	section Section
}

func (b *Buffer) unpack(packed []byte) (_ *Section, err error) {
	if b.bytes, err = decompressor().DecodeAll(packed, b.bytes[:0]); err != nil {
		return nil, err
	}
	b.section = Section{Facts: b.section.Facts[:0], Items: b.section.Items[:0]}
	c := codec{reading: true, in: unsafe.String(unsafe.SliceData(b.bytes), len(b.bytes))}
	c.section(&b.section)
	return &b.section, nil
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
