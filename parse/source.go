package parse

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// HeadBytes is how much of a file a format gets to recognise it by.
const HeadBytes = 256 << 10

// Source is a transcript on disk. It remembers the side files that a reader
// asks for, so that a change in one of them can be noticed.
type Source struct {
	Path  string
	sides []string
}

// Open returns the transcript's text, unpacked and in UTF-8.
func (s *Source) Open() (io.ReadCloser, error) {
	file, err := openRegular(s.Path)
	if err != nil {
		return nil, err
	}
	text := &textReader{file: file}
	var packed io.Reader = file
	if s.compressed() {
		text.unpacker, err = zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		packed = text.unpacker
	}
	text.Reader = transform.NewReader(packed, unicode.BOMOverride(transform.Nop))
	return text, nil
}

func (s *Source) compressed() bool { return strings.HasSuffix(s.Path, ".zst") }

type textReader struct {
	io.Reader
	file     *os.File
	unpacker *zstd.Decoder
}

func (r *textReader) Close() error {
	if r.unpacker != nil {
		r.unpacker.Close()
	}
	return r.file.Close()
}

// openRegular refuses pipes and devices, on which even opening can block.
func openRegular(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	return os.Open(path)
}

// ErrNotRegular is the cause when a transcript's name belongs to a pipe, a
// device or a folder.
var ErrNotRegular = errors.New("not a regular file")

// Head returns the first HeadBytes of the text. If the file breaks off before
// that, it returns what there is, and reading the whole reports the damage.
func (s *Source) Head() (string, error) {
	head, err := s.read(HeadBytes)
	if head != "" {
		return head, nil
	}
	return "", err
}

// Text returns the whole text of a file that is not made of lines.
func (s *Source) Text() (string, error) {
	if info, err := os.Stat(s.Path); err == nil && info.Size() > MaxLineBytes {
		return "", errDocumentTooLarge
	}
	text, err := s.read(MaxLineBytes + 1)
	if len(text) > MaxLineBytes {
		return "", errDocumentTooLarge
	}
	return strings.ToValidUTF8(text, "\uFFFD"), err
}

func (s *Source) read(limit int64) (string, error) {
	r, err := s.Open()
	if err != nil {
		return "", err
	}
	defer r.Close()
	var text strings.Builder
	_, err = io.Copy(&text, io.LimitReader(r, limit))
	return text.String(), err
}

// Side returns a file that belongs to this transcript, such as a large tool
// output, and notes that the reading depends on it, even if it is missing.
// Build the path from s.Path, never from a path in the transcript.
func (s *Source) Side(path string) *Source {
	if !slices.Contains(s.sides, path) {
		s.sides = append(s.sides, path)
	}
	return &Source{Path: path}
}

// SideText returns the text of a Side. It refuses a symbolic link, through
// which an agent's tool could make turnlog show any file.
func (s *Source) SideText(path string) (string, error) {
	side := s.Side(path)
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return "", fmt.Errorf("%s: %w", path, ErrNotRegular)
	}
	return side.Text()
}

// Sides lists the side files asked for so far.
func (s *Source) Sides() []string { return s.sides }
