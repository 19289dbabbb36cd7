package mask

import (
	"slices"
	"strings"

	"turnlog/parse"
)

// line is one line of a text, or one string of a JSON text.
type line struct {
	number  int // an index into scanner.breaks
	start   int // after any line number, file name or time that a tool put before it
	content int // after the indentation, which includes the signs of diffs, lists and comments
	end     int // before any blanks and the line break
}

func (l line) indent() int   { return l.content - l.start }
func (l line) isEmpty() bool { return l.content == l.end }

// lineBreaks finds the ends of all lines at the first need, so that no rule
// searches a long line for its end again and again.
func (s *scanner) lineBreaks() []int {
	if s.breaks == nil {
		s.breaks = make([]int, 0, strings.Count(s.text, "\n")+strings.Count(s.text, string(jsonQuote))+1)
		for i, c := range []byte(s.text) {
			if c == '\n' || c == jsonQuote {
				s.breaks = append(s.breaks, i)
			}
		}
		s.breaks = append(s.breaks, len(s.text))
	}
	return s.breaks
}

func (s *scanner) lineAt(i int) line {
	number, _ := slices.BinarySearch(s.lineBreaks(), min(i, len(s.text)))
	return s.line(number)
}

var (
	indentation   = classOf(" \t+-#>~")
	trailingSpace = classOf(" \t\r")
)

func (s *scanner) line(number int) line {
	l := line{number: number}
	if number > 0 {
		l.start = s.breaks[number-1] + 1
	}
	head := s.upTo(min(s.breaks[number], l.start+lookahead))
	l.start = head.afterGutter(l.start)
	l.content = head.skip(l.start, indentation)
	l.end = max(l.content, s.skipBack(s.breaks[number], trailingSpace))
	return l
}

// next returns the line below. There is none past the end of a JSON string.
func (s *scanner) next(l line) (line, bool) {
	if l.number+1 >= len(s.breaks) || s.text[s.breaks[l.number]] != '\n' {
		return line{}, false
	}
	return s.line(l.number + 1), true
}

func (s *scanner) previous(l line) (line, bool) {
	if l.number == 0 || s.text[s.breaks[l.number-1]] != '\n' {
		return line{}, false
	}
	return s.line(l.number - 1), true
}

func (s *scanner) contentOf(l line) string { return s.text[l.content:l.end] }

// startsItem reports whether a line starts an item of a YAML list. Terraform's plan has a dash before `name = value` too.
func (s *scanner) startsItem(l line) bool {
	near := s.near(l.content)
	return strings.HasSuffix(s.text[l.start:l.content], "- ") && s.at(near.skip(near.skip(l.content, nameByte), blank)) != '='
}

// endsLine reports whether nothing but blanks or a comment follows i on its line.
func (s *scanner) endsLine(i int) bool {
	next := s.near(i).skip(i, blank)
	return !inLine[s.at(next)] || next > i && parse.HasAnyPrefix(s.from(next), "#", "//", "; ")
}

var inPath = classOf(alphanumerics + `_-./\~@`)

// afterGutter steps over what tools print before a line of a file: a line
// number, grep's file name, a container's name or a log's time.
func (s *scanner) afterGutter(i int) int {
	first := s.skip(i, blank)
	if number := s.skip(first, digit); number > first {
		for _, mark := range []string{"→", "\t", ": ", ":", " | ", "| ", "|", "-"} {
			if strings.HasPrefix(s.from(number), mark) && (mark != "-" && mark != ":" || !digit[s.at(number+len(mark))]) {
				return number + len(mark)
			}
		}
	}
	if zone := strings.Index(s.from(i), "Z "); zone >= len("T00:00:00") && digit[s.at(i+zone-1)] && strings.Contains(s.text[i:i+zone], ":") {
		return i + zone + len("Z ")
	}
	end := s.skip(i, inPath)
	path := s.text[i:end]
	if number := s.skip(end+1, digit); s.at(end) == ':' && isFileName(path) && !strings.HasPrefix(s.from(end), "://") {
		if number > end+1 && s.at(number) == ':' {
			return number + 1
		}
		return end + 1
	}
	for dash := strings.IndexByte(path, '.') + 1; dash > 0 && dash < len(path); dash++ { // file-12-, around a match
		if number := s.skip(i+dash+1, digit); path[dash] == '-' && number > i+dash+1 && s.at(number) == '-' && isFileName(path[:dash]) {
			return number + 1
		}
	}
	if bar := s.skip(end, blank); len(path) > 2 && digit[path[len(path)-1]] && strings.Contains("-_", path[len(path)-2:len(path)-1]) && strings.HasPrefix(s.from(bar), "| ") {
		return bar + len("| ")
	}
	return i
}

// skipSpace returns where text goes on after i: on this line, or past the gutter of the next.
func (s *scanner) skipSpace(i int) int {
	i = s.near(i).skip(i, trailingSpace)
	if s.at(i) == '\\' && (s.at(i+1) == '\n' || s.at(i+1) == '\r') {
		i = s.near(i).skip(i+1, trailingSpace)
	}
	if i < len(s.text) && s.text[i] == '\n' {
		return s.lineAt(i + 1).content
	}
	return i
}
