package parse

import (
	"encoding/base64"
	"strings"
)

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
