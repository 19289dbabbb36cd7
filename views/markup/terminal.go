package markup

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"turnlog/parse"
)

// Terminal renders a program's output with its colours. A line that is redrawn,
// as a progress bar is, shows its last state. Nothing erases an earlier line,
// and no escape or control character reaches the page.
func Terminal(text string) string {
	var out spanWriter
	out.out.Grow(len(text) + len(text)/8)
	replay(text, func(s style, run string) { out.write(s.classes(), run) })
	return preformatted(out.finish())
}

func preformatted(html string) string {
	if strings.HasPrefix(html, "\n") {
		html = "\n" + html // browsers drop a line break right after <pre>
	}
	return `<pre class="terminal">` + html + "</pre>"
}

// StripANSI returns the text that Terminal shows.
func StripANSI(text string) string {
	if isPlain(text) && utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	replay(text, func(_ style, run string) { out.WriteString(run) })
	return out.String()
}

const (
	maxColumns = 1 << 16 // past this, the start of a line can no longer be redrawn
	maxPadding = 200     // the column up to which the cursor moves past a line's end
)

// screen is a terminal of one line.
type screen struct {
	emit   func(style, string)
	style  style
	cells  []cell
	column int
}

type cell struct {
	char  rune
	style style
}

// replay calls emit with each run of text that stays on the screen.
func replay(text string, emit func(style, string)) {
	s := screen{emit: emit}
	for line := range strings.Lines(strings.ToValidUTF8(unixLines(text), "\uFFFD")) {
		if isPlain(line) {
			emit(s.style, line)
			continue
		}
		content, ended := strings.CutSuffix(line, "\n")
		s.draw(content)
		s.flush()
		if ended {
			emit(s.style, "\n")
		}
	}
}

// isPlain reports whether a text has no commands, as most have not.
func isPlain(text string) bool {
	for _, r := range text {
		if (r < ' ' || r > '~') && isCommand(r) {
			return false
		}
	}
	return true
}

func isCommand(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }

func (s *screen) draw(line string) {
	for line != "" {
		r, size := utf8.DecodeRuneInString(line)
		switch {
		case r == '\x1b':
			var parameters string
			var command byte
			size, parameters, command = parse.ScanEscape(line)
			s.execute(command, parameters)
		case r == '\r':
			s.column = 0
		case r == '\b':
			s.column = max(0, s.column-1)
		case r == '\f' || r == '\v' || r == 0: // as `find -print0` parts its names
			s.leaveLine()
		case !isCommand(r):
			s.put(r)
		}
		line = line[size:]
	}
}

func (s *screen) put(r rune) {
	if s.column >= maxColumns {
		s.flush()
	}
	for len(s.cells) <= s.column {
		s.cells = append(s.cells, cell{char: ' '})
	}
	s.cells[s.column] = cell{r, s.style}
	s.column++
}

// execute carries out a control sequence, if it is one that shapes a line.
func (s *screen) execute(command byte, parameters string) {
	number, _ := strconv.Atoi(parameters)
	count := min(max(1, number), maxColumns)
	switch command {
	case 'm':
		s.style.apply(parameters)
	case 'C':
		s.column = min(s.column+count, max(s.column+1, len(s.cells), maxPadding))
	case 'D':
		s.column = max(0, s.column-count)
	case 'G':
		s.column = min(count-1, max(len(s.cells), maxPadding))
	case 'K':
		if number == 0 {
			s.cells = s.cells[:min(s.column, len(s.cells))]
		} else if number == 2 || s.column >= len(s.cells) {
			s.cells, s.column = s.cells[:0], 0
		}
	case 'A', 'B', 'E', 'F', 'H', 'f', 'd': // to another row
		s.leaveLine()
	}
}

func (s *screen) leaveLine() {
	if len(s.cells) > 0 {
		s.flush()
		s.emit(s.style, "\n")
	}
	s.column = 0
}

func (s *screen) flush() {
	var run []byte
	for i, c := range s.cells {
		run = utf8.AppendRune(run, c.char)
		if i+1 == len(s.cells) || s.cells[i+1].style != c.style {
			s.emit(c.style, string(run))
			run = run[:0]
		}
	}
	s.cells, s.column = s.cells[:0], 0
}
