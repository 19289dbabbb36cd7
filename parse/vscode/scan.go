package vscode

import (
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// member is one field of a JSON object, or one element of an array.
type member struct {
	key   string // with its quotes; empty in an array
	value string
	start int  // of the value, in the container's text
	cut   bool // the text ends before the value does
}

// members splits one level of a JSON object or array. A chat nests its large
// strings many levels down, so each is passed over several times; unlike gjson,
// this jumps from quote to quote and unescapes nothing. On broken text it gives
// what it can.
func members(container string) iter.Seq[member] {
	return func(yield func(member) bool) {
		key := ""
		for i := 1; i < len(container); {
			switch container[i] {
			case ' ', '\t', '\r', '\n', ',', ':':
				i++
				continue
			case '}', ']':
				return
			}
			end, whole := endOfValue(container, i)
			if text := container[i:end]; container[0] == '{' && key == "" {
				key = text
			} else if yield(member{key: key, value: text, start: i, cut: !whole}) {
				key = ""
			} else {
				return
			}
			i = end
		}
	}
}

// endOfValue returns the index after the value that starts at text[start], and
// whether the value ends within the text.
func endOfValue(text string, start int) (end int, whole bool) {
	switch text[start] {
	case '"':
		return endOfString(text, start)
	case '{', '[':
		return endOfContainer(text, start)
	}
	if length := strings.IndexAny(text[start:], ",]} \t\r\n"); length > 0 {
		return start + length, true
	}
	return len(text), false
}

func endOfContainer(text string, start int) (end int, whole bool) {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '\n': // half of a pretty-printed snapshot is indentation
			for strings.HasPrefix(text[i+1:], "        ") {
				i += 8
			}
		case '"':
			end, _ = endOfString(text, i)
			i = end - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(text), false
}

func endOfString(text string, start int) (end int, whole bool) {
	for end = start + 1; ; {
		quote := strings.IndexByte(text[end:], '"')
		if quote < 0 {
			return len(text), false
		}
		end += quote + 1
		escaped := false
		for i := end - 2; text[i] == '\\'; i-- {
			escaped = !escaped
		}
		if !escaped {
			return end, true
		}
	}
}

// unquote returns the text of a JSON string. It copies from one escape to the
// next, which on tool output is several times faster than gjson's bytewise loop.
func unquote(quoted string) string {
	if len(quoted) < 2 {
		return ""
	}
	rest := quoted[1 : len(quoted)-1]
	next := strings.IndexByte(rest, '\\')
	if next < 0 {
		return rest
	}
	var text strings.Builder
	text.Grow(len(rest))
	for ; next >= 0 && next+1 < len(rest); next = strings.IndexByte(rest, '\\') {
		text.WriteString(rest[:next])
		letter, length := unescapeRune(rest[next:])
		text.WriteRune(letter)
		rest = rest[next+length:]
	}
	text.WriteString(rest)
	return text.String()
}

// unescapeRune reads the escape with which text begins.
func unescapeRune(text string) (letter rune, length int) {
	switch text[1] {
	case 'n':
		return '\n', 2
	case 't':
		return '\t', 2
	case 'r':
		return '\r', 2
	case 'b':
		return '\b', 2
	case 'f':
		return '\f', 2
	case '"', '\\', '/':
		return rune(text[1]), 2
	}
	unit, ok := codeUnit(text)
	if !ok {
		return '\\', 1
	}
	if !utf16.IsSurrogate(unit) {
		return unit, unitLength
	}
	second, _ := codeUnit(text[unitLength:])
	if pair := utf16.DecodeRune(unit, second); pair != unicode.ReplacementChar {
		return pair, 2 * unitLength
	}
	return unicode.ReplacementChar, unitLength
}

const unitLength = len(`\u0000`)

func codeUnit(text string) (unit rune, ok bool) {
	if len(text) < unitLength || text[:2] != `\u` {
		return 0, false
	}
	value, err := strconv.ParseUint(text[2:unitLength], 16, 16)
	return rune(value), err == nil
}
