package parse

import "strings"

// Escapes are read here and not by charmbracelet/x/ansi, which acts as a terminal does:
// after a sequence that never ends it drops the rest of the text, and outputs are often cut in one.

// ScanEscape measures the escape sequence at the start of a line (ECMA-48). For
// a standard control sequence it also returns the parameters and the command.
func ScanEscape(line string) (size int, parameters string, command byte) {
	skip := func(i int, low, high byte) int {
		for i < len(line) && low <= line[i] && line[i] <= high {
			i++
		}
		return i
	}
	if len(line) < 2 {
		return len(line), "", 0
	}
	switch line[1] {
	case '[':
		end := skip(2, ' ', '?')
		if end == len(line) || line[end] < '@' || line[end] > '~' {
			return end, "", 0
		}
		if skip(2, '0', ';') < end { // private, such as "hide the cursor"
			return end + 1, "", 0
		}
		return end + 1, line[2:end], line[end]
	case ']', 'P', 'X', '^', '_': // a string: a title, a link's address, an image
		end := 2 + strings.IndexAny(line[2:], "\a\x1b")
		switch {
		case end >= 2 && line[end] == '\a':
			return end + 1, "", 0
		case end >= 2 && strings.HasPrefix(line[end:], "\x1b\\"):
			return end + 2, "", 0
		}
		return 2, "", 0 // never ended, so what follows is text
	}
	end := skip(1, ' ', '/')
	if end < len(line) && '0' <= line[end] && line[end] <= '~' {
		end++
	}
	return end, "", 0
}

// StripEscapes returns text without colour codes and other escape sequences.
func StripEscapes(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	var plain strings.Builder
	plain.Grow(len(text))
	for line := range strings.Lines(text) {
		for start := strings.IndexByte(line, '\x1b'); start >= 0; start = strings.IndexByte(line, '\x1b') {
			size, _, _ := ScanEscape(line[start:])
			plain.WriteString(line[:start])
			line = line[start+size:]
		}
		plain.WriteString(line)
	}
	return plain.String()
}
