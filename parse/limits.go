package parse

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// Limits on one transcript. A file past one of the first three is refused whole.
const (
	MaxLineBytes       = 512 << 20 // the longest string that VS Code can write
	MaxTranscriptBytes = 8 << 30   // unpacked
	MaxLines           = 5_000_000
	MaxErrors          = 1000 // broken lines listed one by one; the rest are counted

	maxZstdWindow = 128 << 20 // what the zstd command accepts by default
)

// ErrTooLarge is wrapped by every refusal of a file that is past a limit.
var ErrTooLarge = errors.New("too large")

var (
	errDocumentTooLarge   = fmt.Errorf("%w: over the limit of %d MiB for one JSON document", ErrTooLarge, MaxLineBytes>>20)
	errTranscriptTooLarge = fmt.Errorf("%w: over the limit of %d GiB unpacked", ErrTooLarge, MaxTranscriptBytes>>30)
	errTooManyLines       = fmt.Errorf("%w: over the limit of %d lines", ErrTooLarge, MaxLines)
)

// checkLimits refuses an oversized file before any memory is spent on it. Only
// the text after the given position is still to be read.
func (s *Source) checkLimits(size int64, from position) error {
	switch unread := size - from.offset; {
	case size > MaxTranscriptBytes:
		return errTranscriptTooLarge
	case unread+int64(from.lines) <= MaxLines && !s.compressed():
		return nil // too small to break any limit but that on items, which the Builder enforces
	}
	r, err := s.openAt(from.offset)
	if err != nil {
		return err
	}
	defer r.Close()
	meter := sizeMeter{lines: int64(from.lines)}
	if _, err := io.Copy(&meter, r); errors.Is(err, ErrTooLarge) {
		return err
	}
	// Reading meets any other failure again, and reports its line.
	return s.reserve(meter.total, meter.lines-int64(from.lines), meter.longest)
}

// sizeMeter is a writer that fails once its input is past a limit.
type sizeMeter struct{ total, lines, lineBytes, longest int64 }

func (m *sizeMeter) Write(chunk []byte) (int, error) {
	m.total += int64(len(chunk))
	firstLine, _, ended := bytes.Cut(chunk, []byte{'\n'})
	m.lineBytes += int64(len(firstLine))
	if m.longest = max(m.longest, m.lineBytes); m.longest > MaxLineBytes {
		return 0, fmt.Errorf("%w: line %d is over the limit of %d MiB", ErrTooLarge, m.lines+1, MaxLineBytes>>20)
	}
	if ended {
		m.lines += int64(bytes.Count(chunk, []byte{'\n'}))
		m.lineBytes = int64(len(chunk) - bytes.LastIndexByte(chunk, '\n') - 1)
	}
	switch {
	case m.total > MaxTranscriptBytes:
		return 0, errTranscriptTooLarge
	case m.lines > MaxLines:
		return 0, errTooManyLines
	}
	return len(chunk), nil
}
