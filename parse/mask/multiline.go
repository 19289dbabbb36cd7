package mask

import (
	"strings"

	"turnlog/parse"
)

var blockHeader = classOf("|>+-")

// multiline masks a value that is a block of lines, each line apart so that a
// diff keeps its shape. It returns where the block ends, or 0 if there is none.
func (s *scanner) multiline(a assignment) int {
	if a.meaning < token || a.qualified && !isUpperCase(a.text) {
		return 0
	}
	rest := s.from(a.valueAt)
	switch {
	case a.form == field && parse.HasAnyPrefix(rest, "|", ">") && s.endsLine(s.near(a.valueAt).skip(a.valueAt, blockHeader)):
		return s.indentedBlock(s.lineAt(a.valueAt))
	case parse.HasAnyPrefix(rest, `"""`, "'''"):
		return s.blockUntil(a.valueAt+len(`"""`), rest[:len(`"""`)])
	case parse.HasAnyPrefix(rest, "`\n", "`\r\n") && a.form == statement && s.at(a.valueAt-1) == ' ':
		return s.blockUntil(a.valueAt+1, "`")
	case a.form == statement:
		return s.hereDocument(a.valueAt)
	}
	return 0
}

var hereMarks = classOf(`-~'"`)

// hereDocument masks the lines of one that <<WORD opens at i, and returns where they end, or 0.
func (s *scanner) hereDocument(i int) int {
	near := s.near(i)
	start := near.skip(i+len("<<"), hereMarks)
	end := near.skip(start, identifier)
	if !strings.HasPrefix(s.from(i), "<<") || end == start {
		return 0
	}
	return s.blockUntil(s.lineAt(end).end, s.text[start:end])
}

// indentedBlock masks a YAML block scalar: the lines that are indented further than its name.
func (s *scanner) indentedBlock(header line) (end int) {
	for l, ok := s.next(header); ok && l.indent() > header.indent(); l, ok = s.next(l) {
		if !s.addBlockLine(l.content, l.end, end > 0) {
			break
		}
		end = l.end
	}
	return end
}

// blockUntil masks from i to a closing mark, if that comes within a few lines.
func (s *scanner) blockUntil(i int, mark string) (end int) {
	const maxBlock = 8 * lookahead
	size := strings.Index(s.upTo(i+maxBlock).from(i), mark)
	if size < 0 {
		return 0
	}
	l, ok := s.lineAt(i), true
	for l.content = i; ok && l.content < i+size; l, ok = s.next(l) {
		if l.content >= l.end {
			continue
		}
		if !s.addBlockLine(l.content, min(l.end, i+size), end > 0) {
			break
		}
		end = min(l.end, i+size)
	}
	return end
}

// addBlockLine refuses a reference, and armour, which has a rule of its own.
func (s *scanner) addBlockLine(start, end int, continued bool) bool {
	text := s.text[start:end]
	if isReference(text) || strings.HasSuffix(text, "-----") || strings.HasPrefix(text, "{") {
		return false
	}
	s.add(start, end).continued = continued
	return true
}
