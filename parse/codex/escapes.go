package codex

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// unescape decodes the inside of a JSON or JavaScript string. It copies the
// runs between escapes whole, which matters for tool output.
func unescape(text string) string {
	at := strings.IndexByte(text, '\\')
	if at < 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for ; at >= 0 && at+1 < len(text); at = strings.IndexByte(text, '\\') {
		out.WriteString(text[:at])
		letter := text[at+1]
		text = text[at+2:]
		switch letter {
		case 'n':
			out.WriteByte('\n')
		case 't':
			out.WriteByte('\t')
		case 'r':
			out.WriteByte('\r')
		case 'b':
			out.WriteByte('\b')
		case 'f':
			out.WriteByte('\f')
		case 'x':
			var char rune
			char, text = cutHex(text, 2)
			out.WriteRune(char)
		case 'u':
			var char rune
			char, text = cutUnicode(text)
			out.WriteRune(char)
		case '\n': // a continued line
		default:
			out.WriteByte(letter)
		}
	}
	out.WriteString(text)
	return out.String()
}

// cutUnicode reads what follows \u, and the second half of a surrogate pair.
func cutUnicode(text string) (char rune, rest string) {
	const longestBraced = len("{10FFFF}")
	if end := strings.IndexByte(text[:min(longestBraced, len(text))], '}'); end > 0 && text[0] == '{' {
		char, _ = cutHex(text[1:], end-1)
		return char, text[end+1:]
	}
	char, rest = cutHex(text, 4)
	if next, ok := strings.CutPrefix(rest, `\u`); ok && utf16.IsSurrogate(char) {
		low, after := cutHex(next, 4)
		if pair := utf16.DecodeRune(char, low); pair != utf8.RuneError {
			return pair, after
		}
	}
	return char, rest
}

func cutHex(text string, digits int) (char rune, rest string) {
	code, err := strconv.ParseUint(text[:min(digits, len(text))], 16, 24)
	if err != nil {
		return utf8.RuneError, text
	}
	return rune(code), text[min(digits, len(text)):]
}
