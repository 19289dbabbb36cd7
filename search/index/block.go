package index

import (
	"hash/crc32"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/klauspost/compress/zstd"

	"turnlog/parse"
	"turnlog/search/codec"
	"turnlog/search/query"
)

// Part names one of the two parts in which a block is stored and indexed. Most
// searches need only the first, which is about a twentieth of the text.
type Part int

const (
	Messages Part = iota // the title, prompts and replies
	Details              // everything else
)

// Parts lists both.
var Parts = [...]Part{Messages, Details}

// Scopes are the kinds of text that a part holds.
func (p Part) Scopes() query.Scope { return [...]query.Scope{query.Messages, query.Details}[p] }

// blockBytes is the text after which a turn goes on in a new block. An append
// stores and indexes one block again, however long its turn is.
const blockBytes = 256 << 10

// content is one part of a block. The turn's own fields and the terms of filters are in Messages.
type content struct {
	startedAt time.Time
	withdrawn bool
	facts     []string
	items     []parse.Item
}

func (b *content) code(c *codec.Codec) {
	c.Time(&b.startedAt)
	c.Flags(&b.withdrawn)
	c.Strings(&b.facts)
	codec.List(c, &b.items, c.Item)
}

func textBytes(items []parse.Item) (size int) {
	for i := range items {
		size += len(items[i].Content)
		for _, edit := range items[i].Edits {
			size += len(edit.Diff)
		}
	}
	return size
}

// cutBlock takes the items of a turn's next block. Where a block ends depends
// only on the items in it, so an append leaves the earlier blocks as they are.
func cutBlock(items []parse.Item) (block, rest []parse.Item) {
	const otherFields = 100
	count := 0
	for size := 0; count < len(items) && size < blockBytes; count++ {
		size += textBytes(items[count:count+1]) + otherFields
	}
	return items[:count], items[count:]
}

func (e *Encoder) encode(b *content, compact bool) []byte {
	// Growing bit by bit would take several times the memory of a huge item.
	c := codec.Writer(slices.Grow(e.buffer[:0], textBytes(b.items)+200*len(b.items)))
	c.Compact = compact
	b.code(c)
	e.buffer = c.Bytes()
	return e.buffer
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// hash identifies a block's content, far faster than pack could.
func (e *Encoder) hash(whole *content) uint64 {
	encoded := e.encode(whole, false)
	return uint64(crc32.ChecksumIEEE(encoded))<<32 | uint64(crc32.Checksum(encoded, castagnoli))
}

// pack splits a block into its parts, and compresses them.
func (e *Encoder) pack(whole *content) (packed [2][]byte, messages int) {
	parts := [...]content{Messages: {startedAt: whole.startedAt, withdrawn: whole.withdrawn}, Details: {items: make([]parse.Item, 0, len(whole.items))}}
	facts := &parts[Messages].facts
	for i := range whole.items {
		item, part := &whole.items[i], Details
		if query.ScopeOf(item)&query.Messages != 0 {
			part = Messages
		}
		if part == Messages && item.Type != query.Title {
			messages++
		}
		parts[part].items, *facts = append(parts[part].items, *item), append(*facts, query.FactsOf(item)...)
	}
	slices.Sort(*facts)
	*facts = slices.Compact(*facts)
	for part := range parts {
		if Part(part) == Messages || len(parts[part].items) > 0 {
			encoded := e.encode(&parts[part], true)
			packed[part] = compressor().EncodeAll(encoded, make([]byte, 0, len(encoded)/3+64))
		}
	}
	return packed, messages
}

// Buffer is the memory of the items that were read. A scan saves half its time
// by using one again, which overwrites those items and every string in them.
type Buffer struct {
	packed, bytes []byte
	content
}

func (b *Buffer) reset() {
	b.bytes, b.content = b.bytes[:0], content{facts: b.facts[:0], items: b.items[:0]}
}

// unpack adds one part of a block to what the buffer holds.
func (b *Buffer) unpack(packed []byte) (err error) {
	start := len(b.bytes)
	if b.bytes, err = decompressor().DecodeAll(packed, b.bytes); err == nil && len(b.bytes) > start {
		b.code(codec.Reader(unsafe.String(&b.bytes[start], len(b.bytes)-start)))
	}
	return err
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
