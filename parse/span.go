package parse

import (
	"errors"
	"hash/crc32"
	"io"
	"strings"
	"unsafe"
)

// Span is a stretch of a transcript's text. Raw records and images are
// remembered as spans, so that they need no room in memory or in the index.
type Span struct {
	Offset, Length int64
	Sum            uint32
}

// SpanOf returns the span of a text that stands at this offset.
func SpanOf(text string, offset int64) Span {
	return Span{Offset: offset, Length: int64(len(text)), Sum: addToSum(0, text)}
}

// addToSum goes on with a CRC-32. It only reads the bytes, and converting the text would copy them.
func addToSum(sum uint32, text string) uint32 {
	return crc32.Update(sum, crc32.IEEETable, unsafe.Slice(unsafe.StringData(text), len(text)))
}

// ErrChanged says that a file no longer holds what was read from it.
var ErrChanged = errors.New("the transcript has changed since it was read")

// At returns the text of a span.
func (s *Source) At(span Span) (string, error) {
	file, _, err := s.files().Open(s.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	// Offsets count in the text, which for most files is their very bytes.
	if seekable, ok := file.(io.ReaderAt); ok {
		if text, err := span.readFrom(io.NewSectionReader(seekable, span.Offset, span.Length)); err == nil {
			return text, nil
		}
	}
	r, err := s.Open()
	if err != nil {
		return "", err
	}
	defer r.Close()
	if _, err := io.CopyN(io.Discard, r, span.Offset); err != nil {
		return "", ErrChanged
	}
	return span.readFrom(r)
}

func (span Span) readFrom(r io.Reader) (string, error) {
	var text strings.Builder
	if _, err := io.CopyN(&text, r, span.Length); err != nil || SpanOf(text.String(), span.Offset) != span {
		return "", ErrChanged
	}
	return strings.ToValidUTF8(text.String(), "\uFFFD"), nil
}

// Raw returns the JSON of the record that was read from a span.
func (s *Source) Raw(span Span) (string, error) {
	line, err := s.At(span)
	return strings.Trim(strings.TrimSpace(line), "\x00"), err
}
