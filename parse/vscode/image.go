package vscode

import (
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"

	"turnlog/parse"
)

// imageOf reads a picture in any of the ways in which VS Code has saved bytes.
// It reports false for other data, and for a picture whose bytes were left out.
func imageOf(mediaType string, data *node) (parse.Image, bool) {
	if strings.Contains(string(data.lazy()[:min(len(data.lazy()), 200)]), `"$base64"`) { // other objects may have a field for each byte
		data = firstOf(data.get("$base64"), data)
	}
	image := parse.Image{MediaType: strings.Clone(mediaType), Data: data.str()}
	if !data.isString() {
		image.Data = base64.StdEncoding.EncodeToString(listedBytes(data))
	}
	const sniffed = 64 // characters: enough for any image's signature
	start, err := parse.Image{Data: image.Data[:min(len(image.Data), sniffed)]}.Bytes()
	if err != nil || len(start) == 0 {
		return parse.Image{}, false
	}
	if image.MediaType == "" {
		image.MediaType = http.DetectContentType(start)
	}
	if data.record != nil && data.isString() && len(data.raw) == len(image.Data)+len(`""`) {
		// The very text stands in a line of the log, and can stay there.
		image.Record = data.record.span
		image.Start, image.End, image.Data = data.offset+1, data.offset+1+len(image.Data), ""
	}
	return image, strings.HasPrefix(image.MediaType, "image/")
}

// listedBytes reads {"0": 137, "1": 80} and {"type": "Buffer", "data": [137, 80]}.
func listedBytes(data *node) []byte {
	if !data.isObject() && !data.isArray() {
		return nil
	}
	list := data.lazy()
	for m := range list.Parts() {
		if m.Key == "data" {
			list = m.Value
		}
		if m.Key != "type" {
			break
		}
	}
	var bytes []byte
	for m := range list.Parts() {
		value, err := strconv.ParseUint(string(m.Value), 10, 8)
		if err != nil {
			return nil
		}
		bytes = append(bytes, byte(value))
	}
	return bytes
}
