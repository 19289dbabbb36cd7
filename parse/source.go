package parse

import (
	"bufio"
	"errors"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// HeadBytes is how much of a file a format gets to recognise it by.
const HeadBytes = 256 << 10

var bufferedReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 32<<10) }}

// newBuffered returns a reader that should be given to freeBuffered afterwards.
func newBuffered(r io.Reader) *bufio.Reader {
	buffered := bufferedReaders.Get().(*bufio.Reader)
	buffered.Reset(r)
	return buffered
}

func freeBuffered(r *bufio.Reader) {
	r.Reset(nil)
	bufferedReaders.Put(r)
}

// Source is a transcript. It remembers the sidecars that a reader asks for,
// so that a change in one can be noticed, and a copy can include them.
type Source struct {
	Path string
	Key  string // names the session, if Path is a Database
	// From holds a copy of the files, to be read in place of the disk. The copy
	// of a session in a Database is its Dump.
	From Files
	// KeptCwd is the working folder that the session had when it was copied. It is for
	// a reader that learns the folder from a shared file, which no copy holds.
	KeptCwd string
	// Reserve is told how much memory a large file will take, before it does,
	// and may wait until that is free. Optional.
	Reserve func(bytes int64)

	whole    string // the text, if Start came to its end, which spares a small file its second opening
	sidecars map[string]Sidecar
	// While a Tail calls Reader.Finish, the sidecars go here, since the next Finish reads them again.
	finishSidecars map[string]Sidecar
	followed       bool // by a Tail
}

func (s *Source) files() Files {
	if s.From == nil {
		return Disk{}
	}
	return s.From
}

func (s *Source) size() (int64, error) {
	file, size, err := s.files().Open(s.Path)
	if err != nil {
		return 0, err
	}
	return size, file.Close()
}

// Open returns the transcript's text, unpacked and in UTF-8.
func (s *Source) Open() (io.ReadCloser, error) {
	text, _, err := s.open()
	return text, err
}

// openAt is Open from an offset in the file. Only plain UTF-8 can be opened at any but 0.
func (s *Source) openAt(offset int64) (io.ReadCloser, error) {
	if offset == 0 {
		return s.Open()
	}
	file, err := OpenShared(s.Path)
	if err != nil {
		return nil, err
	}
	return &textReader{Reader: io.NewSectionReader(file, offset, math.MaxInt64-offset), file: file}, nil
}

// open also returns the size of the file.
func (s *Source) open() (io.ReadCloser, int64, error) {
	if s.whole != "" {
		return io.NopCloser(strings.NewReader(s.whole)), int64(len(s.whole)), nil
	}
	file, size, err := s.files().Open(s.Path)
	if err != nil {
		return nil, 0, err
	}
	text := &textReader{file: file, buffer: newBuffered(file)}
	var packed io.Reader = text.buffer
	if s.compressed() {
		text.unpacker, err = zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, 0, errors.Join(err, file.Close())
		}
		packed = text.unpacker
	}
	text.Reader = transform.NewReader(packed, unicode.BOMOverride(transform.Nop))
	return text, size, nil
}

func (s *Source) compressed() bool { return strings.HasSuffix(s.Path, ".zst") }

type textReader struct {
	io.Reader
	file     io.Closer
	buffer   *bufio.Reader
	unpacker *zstd.Decoder
}

func (r *textReader) Close() error {
	if r.unpacker != nil {
		r.unpacker.Close()
	}
	if r.buffer != nil {
		freeBuffered(r.buffer)
		r.buffer = nil
	}
	return r.file.Close()
}

// Head returns the first HeadBytes of the text.
func (s *Source) Head() (string, error) { return s.Start(HeadBytes) }

// Start returns the first bytes of the text. If the file breaks off before
// that, it returns what there is, and reading the whole reports the damage.
func (s *Source) Start(size int) (string, error) {
	start, err := s.read(size)
	if err == nil && len(start) < size && !s.followed {
		s.whole = start
	}
	if start != "" {
		return start, nil
	}
	return "", err
}

// Text returns the whole text of a file that is not made of lines.
func (s *Source) Text() (string, error) {
	size, err := s.size()
	if err == nil && s.compressed() {
		size, err = s.unpackedSize(MaxLineBytes + 1)
	}
	if err != nil {
		return "", err
	}
	if size > MaxLineBytes {
		return "", errDocumentTooLarge
	}
	if err := s.reserve(size, 1, size); err != nil {
		return "", err
	}
	text, err := s.read(MaxLineBytes + 1)
	if len(text) > MaxLineBytes {
		return "", errDocumentTooLarge
	}
	return strings.ToValidUTF8(text, "\uFFFD"), err
}

func (s *Source) unpackedSize(limit int64) (int64, error) {
	r, err := s.Open()
	if err != nil {
		return 0, err
	}
	defer r.Close()
	size, _ := io.CopyN(io.Discard, r, limit) // reading it again meets any failure again
	return size, nil
}

func (s *Source) read(limit int) (string, error) {
	r, size, err := s.open()
	if err != nil {
		return "", err
	}
	defer r.Close()
	var text strings.Builder
	text.Grow(int(min(size, int64(limit))))
	buffered := newBuffered(io.LimitReader(r, int64(limit)))
	defer freeBuffered(buffered)
	_, err = buffered.WriteTo(&text)
	return text.String(), err
}
