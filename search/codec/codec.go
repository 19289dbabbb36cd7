// Package codec is the binary encoding of the index's files. One function per
// type both writes and reads it, so the two cannot drift apart.
//
// A search may decode every turn, which is why this is not JSON: decoded strings
// are slices of the input, and nothing is escaped. The input must have passed a
// checksum, since malformed input panics.
package codec

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"time"
)

// Codec writes the values that it is given, or reads into them.
type Codec struct {
	// Compact makes a Writer spend time on a shorter output.
	Compact bool
	// Known is text that the Reader will have too. A string that is part of it takes no room, in memory either.
	Known string

	reading bool
	in      string
	out     []byte
	clock   int64 // the last time, in nanoseconds
	offset  int64 // the end of the last span
}

// Writer returns a Codec that appends to buffer.
func Writer(buffer []byte) *Codec { return &Codec{out: buffer} }

// Reader returns a Codec that reads from encoded.
func Reader(encoded string) *Codec { return &Codec{reading: true, in: encoded} }

// Reading tells a Reader from a Writer.
func (c *Codec) Reading() bool { return c.reading }

// Bytes returns what has been written.
func (c *Codec) Bytes() []byte { return c.out }

// Number codes an integer. Small positive ones are the shortest.
func Number[T ~uint8 | ~int | ~int32 | ~int64 | ~uint32 | ~uint64](c *Codec, n *T) {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, uint64(*n))
		return
	}
	if c.in[0] < 0x80 { // as most are
		*n, c.in = T(c.in[0]), c.in[1:]
		return
	}
	value, size := binary.Uvarint([]byte(c.in[:min(len(c.in), binary.MaxVarintLen64)]))
	*n, c.in = T(value), c.in[size:]
}

// Delta codes a number by its distance from the last of its kind, which is
// shorter and compresses better.
func Delta(c *Codec, n, last *int64) {
	distance := *n - *last
	zigzag := uint64(distance<<1 ^ distance>>63)
	if Number(c, &zigzag); c.reading {
		*n = *last + (int64(zigzag>>1) ^ -int64(zigzag&1))
	}
	*last = *n
}

// Time codes a moment, which is read back in UTC.
func (c *Codec) Time(t *time.Time) {
	var nanos int64
	if !t.IsZero() {
		nanos = t.UnixNano()
	}
	if Delta(c, &nanos, &c.clock); c.reading && nanos != 0 {
		*t = time.Unix(0, nanos).UTC()
	}
}

// Flags codes up to 63 booleans as one number.
func (c *Codec) Flags(flags ...*bool) {
	var bits uint64
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	if Number(c, &bits); c.reading {
		for i, flag := range flags {
			*flag = bits&(1<<i) != 0
		}
	}
}

// Text codes a string: twice its length, plus one if its place in Known follows rather than its bytes.
func Text[T ~string](c *Codec, s *T) {
	const worthSeeking = 8
	header, place := 2*len(*s), -1
	if !c.reading && len(*s) >= worthSeeking {
		if place = strings.Index(c.Known, string(*s)); place >= 0 {
			header++
		}
	}
	Number(c, &header)
	switch length := header / 2; {
	case header%2 == 1:
		if Number(c, &place); c.reading {
			*s = T(c.Known[place:][:length])
		}
	case c.reading && length == 0:
		*s = "" // an empty part of the input would keep all of it in memory
	case c.reading:
		*s, c.in = T(c.in[:length]), c.in[length:]
	default:
		c.out = append(c.out, *s...)
	}
}

// Texts codes several strings.
func (c *Codec) Texts(fields ...*string) {
	for _, field := range fields {
		Text(c, field)
	}
}

// Strings codes a list of strings.
func (c *Codec) Strings(values *[]string) { List(c, values, func(s *string) { Text(c, s) }) }

// List codes a slice. Reading appends to it.
func List[T any](c *Codec, values *[]T, each func(*T)) {
	length, first := len(*values), 0
	if Number(c, &length); c.reading && length > 0 {
		first = len(*values)
		*values = append(*values, make([]T, length)...)
	}
	for i := first; i < first+length; i++ {
		each(&(*values)[i])
	}
}

// Counts codes a map, in the order of its keys.
func (c *Codec) Counts(counts *map[string]int) {
	var keys []string
	if len(*counts) > 0 {
		keys = slices.Sorted(maps.Keys(*counts))
	}
	List(c, &keys, func(key *string) {
		Text(c, key)
		count := (*counts)[*key]
		if Number(c, &count); c.reading {
			if *counts == nil {
				*counts = map[string]int{}
			}
			(*counts)[*key] = count
		}
	})
}

// Optional codes a value that may be nil.
func Optional[T any](c *Codec, value **T, each func(*T)) {
	present := *value != nil
	if c.Flags(&present); !present {
		return
	}
	if c.reading {
		*value = new(T)
	}
	each(*value)
}
