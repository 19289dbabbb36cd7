package parse

import (
	"encoding/base64"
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

// Image is a picture in a prompt or a tool's output. Its bytes are in Data, or
// else in the source.
type Image struct {
	MediaType string `json:"mediaType"`
	Data      string `json:"data,omitempty"` // base64
	// Record holds the base64 text from Start to End.
	Record Span `json:"record,omitzero"`
	Start  int  `json:"start,omitempty"`
	End    int  `json:"end,omitempty"`
}

// Image returns the image whose base64 text was taken from this record.
func (r *Record) Image(mediaType, data string) Image {
	if r.span != (Span{}) {
		if start := strings.Index(string(r.Raw), data); start >= 0 { // unless it is written with escapes
			return Image{MediaType: strings.Clone(mediaType), Record: r.span, Start: start, End: start + len(data)}
		}
	}
	return Image{MediaType: strings.Clone(mediaType), Data: data}
}

// ImageFromURL is Image for a base64 data: URL. It reports false for any other.
func (r *Record) ImageFromURL(url string) (Image, bool) {
	rest, isData := strings.CutPrefix(url, "data:")
	mediaType, data, isBase64 := strings.Cut(rest, ";base64,")
	if !isData || !isBase64 {
		return Image{}, false
	}
	return r.Image(mediaType, data), true
}

// Inline returns the image with its bytes in Data.
func (s *Source) Inline(image Image) (Image, error) {
	if image.Record == (Span{}) {
		return image, nil
	}
	record, err := s.Raw(image.Record)
	if err != nil {
		return Image{}, err
	}
	return Image{MediaType: image.MediaType, Data: record[image.Start:image.End]}, nil
}

// Raw returns the JSON of the record that was read from a span.
func (s *Source) Raw(span Span) (string, error) {
	line, err := s.At(span)
	return strings.Trim(strings.TrimSpace(line), "\x00"), err
}

// Bytes decodes an image that has its bytes in Data.
func (image Image) Bytes() ([]byte, error) {
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(image.Data, "=\r\n"))
}

// InlineImages gives all of a session's images their bytes, for an export.
func (s *Source) InlineImages(session *Session) error {
	for _, turn := range session.Turns {
		for _, item := range turn.Items {
			for i, image := range item.Images {
				var err error
				if item.Images[i], err = s.Inline(image); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
