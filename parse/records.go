package parse

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Record is one valid JSON object of a transcript. Strings taken from it point
// into its text: clone any that you keep outside the Builder, such as map keys.
type Record struct {
	gjson.Result
	Line int
	span Span
}

// Item returns an item that comes from this record.
func (r Record) Item(kind Type, content string) Item {
	return Item{Type: kind, Content: content, Line: r.Line, Record: r.span}
}

// Records calls each for every record of a JSONL file, until it returns false.
// Blank lines and a half-written last line are passed over, and broken lines
// are reported to b.
func (s *Source) Records(b *Builder, each func(Record) bool) error {
	size, err := s.size()
	if err == nil {
		err = s.checkLimits(size)
	}
	if err != nil {
		return err
	}
	r, err := s.Open()
	if err != nil {
		return err
	}
	defer r.Close()

	lines := bufio.NewReaderSize(r, int(min(size+512, 64<<10)))
	var offset int64
	for number := 1; ; number++ {
		line, err := readLine(lines)
		if err != nil && err != io.EOF {
			b.Broken(number, "the file cannot be read from here on: "+err.Error())
			b.noteLostCounts(number)
			return nil
		}
		span := spanOf(line, offset)
		offset += span.Length
		if !utf8.ValidString(line) {
			line = strings.ToValidUTF8(line, "\uFFFD")
		}

		if text := strings.TrimSpace(line); text != "" {
			// After a power cut, the next record is appended to a run of NULs.
			record := strings.Trim(text, "\x00")
			problem := checkObject(record)
			switch {
			case len(record) < len(text):
				b.Broken(number, "NUL bytes stand where text was lost")
			case problem != nil && (err == nil || !isUnfinished(record)):
				b.Broken(number, problem.Error())
				if tokenCountKey().MatchString(record) {
					b.noteLostCounts(number)
				}
			}
			if problem == nil && !each(Record{Result: gjson.Parse(record), Line: number, span: span}) {
				return nil
			}
		}
		if err == io.EOF {
			return nil
		}
	}
}

// readLine is ReadString('\n') with a bound, for a file that grows after its
// limits were checked.
func readLine(r *bufio.Reader) (string, error) {
	var pieces [][]byte
	size := 0
	for {
		piece, err := r.ReadSlice('\n')
		if size += len(piece); size > MaxLineBytes+len("\r\n") {
			return "", ErrTooLarge
		}
		if err == bufio.ErrBufferFull {
			pieces = append(pieces, bytes.Clone(piece))
			continue
		}
		var line strings.Builder
		line.Grow(size)
		for _, earlier := range pieces {
			line.Write(earlier)
		}
		line.Write(piece)
		return line.String(), err
	}
}

// Document returns a file that is one JSON object. If it is broken, the line
// and cause are reported to b, and gjson still reads what comes before them.
func (s *Source) Document(b *Builder) (gjson.Result, error) {
	text, err := s.Text()
	if err != nil || strings.TrimSpace(text) == "" {
		return gjson.Result{}, err
	}
	problem := checkObject(strings.TrimSpace(text))
	if problem == nil {
		return gjson.Parse(text), nil
	}
	line := 1
	if syntax, ok := errors.AsType[*json.SyntaxError](problem); ok {
		end := len(text) - len(strings.TrimLeft(text, " \t\r\n")) + int(syntax.Offset)
		line += strings.Count(text[:min(end, len(text))], "\n")
	}
	b.Broken(line, problem.Error())
	b.noteLostCounts(line)
	if problem == errTooDeep {
		return gjson.Result{}, nil
	}
	return gjson.Parse(text), nil
}

var (
	errTooDeep   = fmt.Errorf("JSON nested more than %d levels deep", MaxDepth)
	errNotObject = errors.New("not a JSON object")
)

// checkObject says why text is not a JSON object, or returns nil.
func checkObject(text string) error {
	if tooDeep(text) {
		return errTooDeep
	}
	if !gjson.Valid(text) {
		// gjson is the faster, but only encoding/json names the cause.
		if err := json.Unmarshal([]byte(text), &struct{}{}); err != nil {
			return fmt.Errorf("invalid JSON: %w", err)
		}
	}
	if !strings.HasPrefix(text, "{") {
		return errNotObject
	}
	return nil
}

// isUnfinished reports whether more bytes could still make the line valid.
func isUnfinished(line string) bool {
	return json.NewDecoder(strings.NewReader(line)).Decode(&struct{}{}) == io.ErrUnexpectedEOF
}

// ValidJSON reports whether text is JSON that is safe to walk with gjson. Use
// it on JSON that comes inside a string, such as a call's arguments.
func ValidJSON(text string) bool { return !tooDeep(text) && gjson.Valid(text) }
