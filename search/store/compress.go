package store

import (
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
)

// A part is compressed twice. S2 comes first, since a person is waiting to search. Zstandard
// takes three times as long and a quarter less space, and takes its place when there is time.

// s2Mark starts a part that is in S2. No Zstandard frame starts with it.
const s2Mark = 0

// Compressor makes the parts of blobs. It reuses its buffer, so each goroutine needs its own.
type Compressor struct{ buffer []byte }

// Compress returns a part that holds the data.
func (c *Compressor) Compress(data []byte) []byte {
	c.buffer = slices.Grow(c.buffer[:0], s2.MaxEncodedLen(len(data)))
	return append([]byte{s2Mark}, s2.Encode(c.buffer[:cap(c.buffer)], data)...)
}

// recompress returns a part with the same data, in Zstandard if that is shorter.
func (c *Compressor) recompress(part []byte) (_ []byte, err error) {
	const worthTrying = 300 // bytes
	if len(part) < worthTrying || part[0] != s2Mark {
		return part, nil
	}
	if c.buffer, err = AppendData(c.buffer[:0], part); err != nil {
		return nil, err
	}
	data := c.buffer
	if c.buffer = zstdEncoder().EncodeAll(data, data); len(c.buffer)-len(data) < len(part) {
		part = append(part[:0], c.buffer[len(data):]...)
	}
	return part, nil
}

// RoomFor returns the spare capacity with which AppendData need not move its buffer.
func RoomFor(part []byte) (int, error) {
	const slack = 1 << 10 // for a frame too small to state its size, and for the decoder's wide writes
	switch {
	case len(part) == 0:
		return 0, nil
	case part[0] == s2Mark:
		return s2.DecodedLen(part[1:])
	}
	var header zstd.Header
	err := header.Decode(part)
	return int(header.FrameContentSize) + slack, err
}

// AppendData appends the data that a part holds.
func AppendData(to, part []byte) ([]byte, error) {
	room, err := RoomFor(part)
	if err != nil || room == 0 {
		return to, err
	}
	if to = slices.Grow(to, room); part[0] != s2Mark {
		return zstdDecoder().DecodeAll(part, to)
	}
	data, err := s2.Decode(to[len(to):cap(to)], part[1:])
	return to[:len(to)+len(data)], err
}

// These constructors fail on invalid options only.
var (
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithEncoderConcurrency(rewriters()), zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true), zstd.WithSingleSegment(false))
		return encoder
	})
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))
		return decoder
	})
)
