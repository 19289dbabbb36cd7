package search

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	zap "github.com/blevesearch/zapx/v17"
	"github.com/klauspost/compress/zip"

	"turnlog/search/store"
)

// allText returns whatever a determined person could get out of the files below
// some folders: their bytes, all that unpacks, and every term of every segment.
func allText(t *testing.T, dirs ...string) string {
	t.Helper()
	var text strings.Builder
	for _, dir := range dirs {
		for _, name := range filesBelow(dir) {
			content, err := os.ReadFile(dir + name)
			if os.IsNotExist(err) || err != nil && runtime.GOOS == "windows" && filepath.Ext(name) == ".zap" { // Bleve has merged it, or is deleting it
				return allText(t, dirs...)
			}
			must(t, err)
			text.Write(content)
			switch filepath.Ext(name) {
			case ".zip":
				text.WriteString(unzipped(t, content))
			case ".pack":
				text.WriteString(packedParts(t, content))
			case ".zap":
				text.WriteString(segmentTerms(t, content))
			}
		}
	}
	return text.String()
}

func unzipped(t *testing.T, content []byte) (text string) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	must(t, err)
	for _, file := range archive.File {
		r, err := file.Open()
		must(t, err)
		unpacked, err := io.ReadAll(r)
		must(t, err)
		text += string(unpacked)
	}
	return text
}

// packedParts finds the parts of a pack by the checksum that follows each, and so without the journal.
func packedParts(t *testing.T, content []byte) string {
	var text []byte
	for start, end, sum := 0, 1, uint32(0); end+crc32.Size <= len(content); end++ {
		if sum = crc32.Update(sum, crc32.IEEETable, content[end-1:end]); sum^0x7475726e == binary.BigEndian.Uint32(content[end:]) {
			var err error
			text, err = store.AppendData(text, content[start:end])
			must(t, err)
			start, end, sum = end+crc32.Size, end+crc32.Size, 0
		}
	}
	return string(text)
}

func segmentTerms(t *testing.T, content []byte) string {
	path := writeFile(t, filepath.Join(t.TempDir(), "segment"), string(content))
	segment, err := new(zap.ZapPlugin).Open(path)
	if err != nil { // Bleve is still writing it, from segments that are read too
		return ""
	}
	defer segment.Close()
	var text strings.Builder
	for _, field := range segment.Fields() {
		dictionary, err := segment.Dictionary(field)
		must(t, err)
		for terms := dictionary.AutomatonIterator(nil, nil, nil); ; {
			entry, err := terms.Next()
			if must(t, err); entry == nil {
				break
			}
			text.WriteString(entry.Term + " ")
		}
	}
	return text.String()
}
