package mask

import (
	"strings"

	"turnlog/parse"
)

// aligned is the separator of a table whose columns are lined up with spaces.
const aligned = "  "

var cellMarks = classOf("\"'`*")

// table masks the secrets of the table that a name stands in: those in a column
// with a secret's name above it, and those in a row that starts with one.
func (s *scanner) table(start, end int) {
	if start < s.done.table {
		return
	}
	separator := s.separatorAround(start, end)
	if separator == "" {
		return
	}
	first := s.lineAt(start)
	s.done.table = first.end
	if !s.isRow(first, separator) {
		return
	}
	if separator != "," && separator != ";" { // those have no row that names a secret
		first = s.firstRow(first, separator)
	}
	t := s.header(first, separator)
	for l, ok := first, true; ok && (s.isRow(l, separator) || s.isRule(l)); l, ok = s.next(l) {
		cells := s.cells(l, separator)
		if l != first && !s.isRule(l) {
			s.columns(t, l, cells)
		}
		if separator != "," && separator != ";" || len(cells) == 2 {
			s.row(t, cells)
		}
		s.done.table = max(s.done.table, l.end)
	}
}

// separatorAround returns the separator of cells that stands next to a name, or on its line.
func (s *scanner) separatorAround(start, end int) string {
	near := s.near(end)
	after, before := near.skip(end, cellMarks), s.before(s.skipBack(start, cellMarks))
	rest := s.text[after:near.skip(after, inLine)]
	beforeBlanks := strings.TrimRight(before, " ")
	switch {
	case strings.Contains(rest, "│") || strings.HasSuffix(beforeBlanks, "│"):
		return "│"
	case strings.Contains(rest, " | ") || strings.HasSuffix(strings.TrimRight(rest, " "), " |") || strings.HasSuffix(beforeBlanks, " |") || strings.HasPrefix(rest, "|") && !strings.HasPrefix(rest, "||"):
		return "|"
	}
	isFirst := start <= s.lineAt(start).content
	for _, separator := range []string{"\t", aligned, ",", ";"} {
		isAfter := strings.HasPrefix(rest, separator) && (len(separator) > 1 || len(rest) > 1 && rest[1] != ' ')
		if (isAfter || !isFirst && strings.HasSuffix(before, separator)) && s.at(start-1) != jsonQuote {
			return separator
		}
	}
	if word := s.wordBefore(start); !isFirst && strings.HasSuffix(before, aligned+word+" ") {
		return aligned
	}
	return ""
}

func (s *scanner) isRow(l line, separator string) bool {
	return l.end-l.content < 16*lookahead && strings.Contains(s.contentOf(l), separator)
}

// isRule reports whether a line only draws a border.
func (s *scanner) isRule(l line) bool {
	text := s.text[l.start:l.end]
	return len(text) >= 3 && len(text) < 16*lookahead && !alphanumeric.any(text) && strings.ContainsAny(text, "-=─═━")
}

func (s *scanner) firstRow(l line, separator string) line {
	const maxRows = 200
	first := l
	for range maxRows {
		above, ok := s.previous(l)
		if !ok || !s.isRule(above) && !s.isRow(above, separator) {
			break
		}
		if l = above; !s.isRule(l) {
			first = l
		}
	}
	return first
}

// cells splits a row, and drops the blanks, quotes and emphasis around each cell.
func (s *scanner) cells(l line, separator string) (cells []value) {
	i := l.content
	if s.at(i-1) == '#' || s.at(i-1) == '-' && s.at(i) == ' ' {
		i--
	}
	if separator == "|" || separator == "│" {
		i += len(s.text[i:l.end]) - len(strings.TrimPrefix(s.text[i:l.end], separator))
	}
	for within := s.upTo(l.end); i < l.end; {
		if separator != "\t" {
			i = within.skip(i, blank)
		}
		from := i
		if s.at(i) == '"' || s.at(i) == '`' {
			from = within.quotedEnd(i)
		}
		end := l.end
		if size := strings.Index(within.from(from), separator); size >= 0 {
			end = from + size
		}
		cell := value{start: i, end: i + len(strings.TrimRight(s.text[i:end], " "))}
		for cell.end-cell.start >= 2 && cellMarks[s.text[cell.start]] && s.text[cell.start] == s.text[cell.end-1] {
			cell = value{start: cell.start + 1, end: cell.end - 1, quoted: true}
		}
		cells, i = append(cells, cell), end+len(separator)
	}
	return cells
}

// tableHeader is what the first row says about the columns.
type tableHeader struct {
	names     []name
	offsets   []int
	isAligned bool
	hasBars   bool // between the cells of more than one row
	isCertain bool // it is a header, and not merely the first row
}

// entryWords head a column in a list of accounts, as userWords do.
var entryWords = wordSet("name account host url site")

var inLabel = classOf(alphanumerics + "_-. /()#")

func (s *scanner) header(l line, separator string) tableHeader {
	below, ok := s.next(l)
	t := tableHeader{isAligned: separator == aligned, hasBars: ok && separator == "|" && s.isRow(below, separator) && s.isInColumn(l, below)}
	t.isCertain = ok && s.isRule(below) || isUpperCase(s.contentOf(l)) || len(separator) == 1 && separator != "|" && (hasWord(s.contentOf(l), userWords) || hasWord(s.contentOf(l), entryWords))
	for _, cell := range s.cells(l, separator) {
		text := s.textOf(cell)
		if !inLabel.all(text) {
			return tableHeader{hasBars: t.hasBars}
		}
		t.names, t.offsets = append(t.names, classifyLabel(text)), append(t.offsets, cell.start-l.start)
	}
	return t
}

// isInColumn reports whether two lines have their first bar at the same place, as pipelines seldom do.
func (s *scanner) isInColumn(a, b line) bool {
	return strings.IndexByte(s.contentOf(a), '|') == strings.IndexByte(s.contentOf(b), '|')
}

// classifyLabel classifies the text of a cell, which may have a remark in brackets.
func classifyLabel(text string) name {
	label, _, _ := strings.Cut(text, " (")
	if strings.Count(label, " ") > 3 || !inLabel.all(strings.TrimSuffix(label, ":")) || hasWord(label, stopWords) && !strings.Contains(label, "_") {
		return name{text: text}
	}
	n := classifyName(label)
	if n.word == "pass" && n.isOneWord() && !n.plural { // the cell tells it from a test's result
		n.meaning = password
	}
	return n
}

func (s *scanner) columns(t tableHeader, l line, cells []value) {
	for i, cell := range cells {
		column := i
		if t.isAligned && len(cells) != len(t.names) {
			for column = 0; column < len(t.offsets) && t.offsets[column] != cell.start-l.start; {
				column++
			}
		} else if column += len(t.names) - len(cells); column < 0 || column > i+1 { // a first cell may pass for a line number
			return
		}
		if column < len(t.names) {
			n := t.names[column]
			s.cell(n, cell, t.isCertain && n.isPasswordWord() && !isCommonText(s.textOf(cell)))
		}
	}
}

var valueColumns = wordSet("value values default current old new production prod staging dev development local")

func (s *scanner) row(t tableHeader, cells []value) {
	var n name
	for i, cell := range cells {
		if n.meaning == harmless {
			n = classifyLabel(s.textOf(cell))
			if i > 1 || strings.HasSuffix(n.text, ":") {
				n = name{}
			}
			continue
		}
		heading := ""
		if len(t.names) == len(cells) {
			heading = t.names[i].text
		}
		isValue := hasWord(heading, valueColumns) || !t.isAligned && len(cells) == 2 && !isDescribing(lastWord(heading)) && !isCommonText(s.textOf(cell)) && !space.any(s.textOf(cell)) && (t.hasBars || s.isFramed(cell))
		if isValue || !t.isCertain || !isDescribing(lastWord(heading)) {
			s.cell(n, cell, isValue)
		}
	}
}

func (s *scanner) isFramed(last value) bool {
	return parse.HasAnyPrefix(strings.TrimLeft(s.near(last.end).from(last.end), " `*"), "|", "│")
}

// cell masks one that a name applies to. Unless the header says that it is a value, it must look like a secret.
func (s *scanner) cell(n name, v value, isValue bool) {
	text := s.textOf(v)
	if n.meaning < pin || n.word == "pass" && n.isOneWord() && (!letter.any(text) || isMeasure(text) || isCommonText(text)) || isReferenceOrPlaceholder(text) || namesASecret(text) && !isValue || strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") || !alphanumeric.any(text) {
		return
	}
	a := assignment{name: n, form: adjacent, nameAt: v.start, valueAt: v.start}
	if isValue && !(space.any(text) && (hasWord(text, stopWords) || isCommonText(text))) || n.meaning < token && !isDigest(text) && n.meaning != pin {
		a.form = field
	}
	v.quoted = v.quoted || isValue
	if a.isData = isValue; s.isSecret(a, v) || n.meaning == token && !n.qualified && !n.plural && looksStrong(text) {
		s.add(v.start, v.end)
	}
}
