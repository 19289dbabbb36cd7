package parse

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"turnlog/parse/lazyjson"
)

// Records calls each for every record of a JSONL file, until it returns false.
// Broken lines are reported to b, unless that is nil. It is for looking ahead and
// for other files: read a transcript itself with Builder.ReadLog.
func (s *Source) Records(b *Builder, each func(*Record) bool) error {
	r, size, err := s.open()
	if err != nil {
		return err
	}
	defer r.Close()
	if err := s.checkLimits(size, position{}); err != nil {
		return err
	}
	if b == nil {
		b = newBuilder(s)
	}
	lines := lineReader{b: b}
	lines.read(r, each)
	return nil
}

// position is how far a text has been read.
type position struct {
	offset int64
	lines  int // that have been begun
}

// lineReader splits text into records. It can go on when the text has grown.
type lineReader struct {
	b *Builder
	position
	// midLine says that the last record has not had its line break yet.
	midLine bool
	// stuck says that it cannot go on: it reported a last line that may yet grow, or met an error.
	stuck bool
	// brokenStart says that the first line with any text was no record.
	brokenStart, started bool
	// took is told of all the text that offset has passed. Optional.
	took func(text string)

	members lazyjson.Object // a buffer
}

// read passes over blank lines and a half-written last line.
func (l *lineReader) read(text io.Reader, each func(*Record) bool) {
	buffered := newBuffered(text)
	defer freeBuffered(buffered)
	var one [1]*Record
	for more := true; more; {
		line, err := readLine(buffered)
		if err != nil && err != io.EOF {
			l.b.Broken(l.lines+1, "the file cannot be read from here on: "+err.Error())
			l.b.noteLostCounts(l.lines + 1)
			l.stuck = true
			return
		}
		more = err == nil
		if l.midLine { // only the line break may follow
			if strings.TrimSpace(line) != "" {
				l.b.Reread("a line went on after its record")
			}
			l.advance(line, more)
			continue
		}
		records, complete := l.parse(one[:0], line, more)
		if !complete {
			return
		}
		l.lines++
		l.advance(line, more)
		for _, record := range records {
			if !each(record) {
				return
			}
		}
	}
}

func (l *lineReader) advance(line string, ended bool) {
	if l.offset, l.midLine = l.offset+int64(len(line)), !ended; l.took != nil {
		l.took(line)
	}
}

// parse appends the records of the next line, which as a rule has one. Ended says that the line has its line break.
func (l *lineReader) parse(records []*Record, line string, ended bool) (_ []*Record, complete bool) {
	text := strings.TrimSpace(line)
	if text == "" {
		return records, ended
	}
	// The span leaves out the line break, so that it is the same before and after that is written.
	span := SpanOf(text, l.offset+int64(len(line)-len(strings.TrimLeftFunc(line, unicode.IsSpace))))
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	// After a power cut, the next record is appended to a run of NULs.
	raw, number := strings.Trim(text, "\x00"), l.lines+1
	members, problem := lazyjson.Split(raw, l.members[:0])
	if problem != nil && len(raw) == len(text) {
		if joined, rest := splitJoined(strings.TrimSpace(line), span.Offset, number); len(joined) > 1 || len(joined) == 1 && strings.HasPrefix(rest, "{") {
			if l.started, l.stuck = true, rest != "" && !ended; rest != "" && (ended || !isUnfinished(rest)) {
				l.brokenRecord(number, "the line's last record is broken", rest)
			}
			return append(records, joined...), true
		}
	}
	switch {
	case len(raw) < len(text):
		l.b.Broken(number, "NUL bytes stand where text was lost")
		l.stuck = !ended
	case problem != nil && !ended && isUnfinished(raw):
		return nil, false
	case problem != nil:
		l.brokenRecord(number, problem.Error(), raw)
		l.stuck = !ended
	}
	if l.brokenStart, l.started = l.brokenStart || !l.started && problem != nil, true; problem != nil {
		return nil, true
	}
	record := &Record{Fields: slices.Clone(members), Raw: lazyjson.Value(raw), Line: number, span: span}
	l.members = members
	clear(members) // or the buffer would keep the line in memory
	return append(records, record), true
}

func (l *lineReader) brokenRecord(line int, message, text string) {
	if l.b.Broken(line, message); tokenCountKey().MatchString(text) {
		l.b.noteLostCounts(line)
	}
}

// splitJoined returns the whole records at the start of a line, and what follows them. Two
// processes that append at the same moment can leave their records with no line break between.
func splitJoined(text string, offset int64, line int) (records []*Record, rest string) {
	decoder, end := json.NewDecoder(strings.NewReader(text)), 0
	for decoder.Decode(&struct{}{}) == nil {
		next := int(decoder.InputOffset())
		one := strings.TrimSpace(text[end:next])
		raw := strings.ToValidUTF8(one, "\uFFFD")
		fields, err := lazyjson.Split(raw, nil)
		if err != nil {
			break
		}
		records = append(records, &Record{Fields: fields, Raw: lazyjson.Value(raw), Line: line, SharesLine: true, span: SpanOf(one, offset+int64(next-len(one)))})
		end = next
	}
	return records, strings.TrimSpace(text[end:])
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

// isUnfinished reports whether more bytes could still make the line valid.
func isUnfinished(line string) bool {
	return json.NewDecoder(strings.NewReader(line)).Decode(&struct{}{}) == io.ErrUnexpectedEOF
}
