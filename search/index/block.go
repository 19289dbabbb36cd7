package index

import (
	"hash/crc32"
	"slices"
	"time"
	"unsafe"

	"turnlog/parse"
	"turnlog/search/codec"
	"turnlog/search/query"
	"turnlog/search/store"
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

// header starts each part of a block, before its items. It is empty in Details.
type header struct {
	startedAt time.Time // of the turn
	withdrawn bool
	facts     []string // the terms of filters
}

func (h *header) code(c *codec.Codec) {
	c.Time(&h.startedAt)
	c.Flags(&h.withdrawn)
	c.Strings(&h.facts)
}

func itemBytes(item *parse.Item) int {
	size := len(item.Content)
	for i := range item.Edits {
		size += len(item.Edits[i].Diff)
	}
	return size
}

// cutBlock takes the items of a turn's next block. Where a block ends depends
// only on the items in it, so an append leaves the earlier blocks as they are.
func cutBlock(items []parse.Item) (block, rest []parse.Item) {
	const otherFields = 100
	count := 0
	for size := 0; count < len(items) && size < blockBytes; count++ {
		size += itemBytes(&items[count]) + otherFields
	}
	return items[:count], items[count:]
}

func (e *Encoder) encode(part Part) {
	size := 0 // growing bit by bit would take several times the memory of a huge item
	for _, item := range e.items[part] {
		size += itemBytes(item) + 200
	}
	c := codec.Writer(slices.Grow(e.encoded[part][:0], size))
	c.Compact = true
	if part == Messages {
		e.header.code(c)
	} else {
		new(header).code(c)
	}
	codec.List(c, &e.items[part], func(item **parse.Item) { c.Item(*item) })
	e.encoded[part] = c.Bytes()
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// split makes a block the one at hand, and returns a hash that identifies its content.
func (e *Encoder) split(h header, items []parse.Item) (hash uint64) {
	e.header = h
	e.dropItems()
	for i := range items {
		part := Details
		if query.Messages.Has(&items[i]) {
			part = Messages
		}
		e.items[part] = append(e.items[part], &items[i])
	}
	var high, low uint32
	for _, part := range Parts {
		e.encode(part)
		high, low = crc32.Update(high, crc32.IEEETable, e.encoded[part]), crc32.Update(low, castagnoli, e.encoded[part])
	}
	return uint64(high)<<32 | uint64(low)
}

// dropItems lets go of the block at hand, whose pointers keep all of a transcript's items in memory.
func (e *Encoder) dropItems() {
	for _, part := range Parts {
		clear(e.items[part])
		e.items[part] = e.items[part][:0]
	}
}

// pack adds the terms of filters to the block at hand, and compresses its parts.
func (e *Encoder) pack() (packed [2][]byte, messages int) {
	for _, part := range Parts {
		for _, item := range e.items[part] {
			if e.facts.Add(item); part == Messages && item.Type != query.Title {
				messages++
			}
		}
	}
	e.header.facts = e.facts.Take()
	e.encode(Messages)
	for _, part := range Parts {
		if part == Messages || len(e.items[part]) > 0 {
			packed[part] = e.compressor.Compress(e.encoded[part])
		}
	}
	return packed, messages
}

// Buffer is the memory of the items that were read. A scan saves half its time
// by using one again, which overwrites those items and every string in them.
type Buffer struct {
	packed, bytes []byte
	header
	items []parse.Item
}

func (b *Buffer) reset() {
	b.bytes, b.header, b.items = b.bytes[:0], header{facts: b.facts[:0]}, b.items[:0]
}

// unpack adds one part of a block to what the buffer holds.
func (b *Buffer) unpack(packed []byte) (err error) {
	// The decoder would make room by copying all earlier blocks, each time. Their items keep the old memory instead.
	needed, err := store.RoomFor(packed)
	if err != nil {
		return err
	}
	if cap(b.bytes)-len(b.bytes) < needed {
		b.bytes = make([]byte, 0, needed+min(cap(b.bytes), 8*blockBytes))
	}
	start := len(b.bytes)
	if b.bytes, err = store.AppendData(b.bytes, packed); err == nil && len(b.bytes) > start {
		c := codec.Reader(unsafe.String(&b.bytes[start], len(b.bytes)-start))
		b.header.code(c)
		codec.List(c, &b.items, c.Item)
	}
	return err
}
