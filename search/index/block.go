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

func (e *Encoder) encode(part Part) {
	// Growing bit by bit would take several times the memory of a huge item.
	b := &e.parts[part]
	c := codec.Writer(slices.Grow(e.encoded[part][:0], textBytes(b.items)+200*len(b.items)))
	c.Compact = true
	b.code(c)
	e.encoded[part] = c.Bytes()
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// split makes a block the one at hand, and returns a hash that identifies its content.
func (e *Encoder) split(whole *content) (hash uint64) {
	messages, details := &e.parts[Messages], &e.parts[Details]
	*messages, *details = content{startedAt: whole.startedAt, withdrawn: whole.withdrawn, items: messages.items[:0]}, content{items: details.items[:0]}
	for i := range whole.items {
		if item := &whole.items[i]; query.Messages.Has(item) {
			messages.items = append(messages.items, *item)
		} else {
			details.items = append(details.items, *item)
		}
	}
	var high, low uint32
	for _, part := range Parts {
		e.encode(part)
		high, low = crc32.Update(high, crc32.IEEETable, e.encoded[part]), crc32.Update(low, castagnoli, e.encoded[part])
	}
	return uint64(high)<<32 | uint64(low)
}

// pack adds the terms of filters to the block at hand, and compresses its parts.
func (e *Encoder) pack() (packed [2][]byte, messages int) {
	var facts []string
	for _, part := range Parts {
		for i := range e.parts[part].items {
			item := &e.parts[part].items[i]
			if facts = append(facts, query.FactsOf(item)...); part == Messages && item.Type != query.Title {
				messages++
			}
		}
	}
	slices.Sort(facts)
	e.parts[Messages].facts = slices.Compact(facts)
	e.encode(Messages)
	for _, part := range Parts {
		if part == Messages || len(e.parts[part].items) > 0 {
			e.packed = compressor().EncodeAll(e.encoded[part], e.packed[:0])
			packed[part] = slices.Clone(e.packed)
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
	// The decoder would make room by copying all earlier blocks, each time. Their items keep the old memory instead.
	const slack = 1 << 10 // for a part too small to state its size, and for the decoder's wide writes
	var header zstd.Header
	if err := header.Decode(packed); len(packed) > 0 && err != nil {
		return err
	}
	if needed := int(header.FrameContentSize) + slack; cap(b.bytes)-len(b.bytes) < needed {
		b.bytes = make([]byte, 0, needed+min(cap(b.bytes), 8*blockBytes))
	}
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
