package lazyjson

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// UnescapeJavaScript decodes the inside of a JavaScript string, whose escapes
// are those of JSON and a few more.
func UnescapeJavaScript(text string) string { return unescape(text, cutJavaScriptEscape) }

// noCharacter is what a continued line stands for.
const noCharacter rune = -1

// unescape copies the runs between escapes whole, which matters for tool output.
// cutRare reads an escape that is more than a letter for a character.
func unescape(text string, cutRare func(string) (char rune, rest string)) string {
	at := strings.IndexByte(text, '\\')
	if at < 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for ; at >= 0 && at+1 < len(text); at = strings.IndexByte(text, '\\') {
		out.WriteString(text[:at])
		if char := letterEscapes[text[at+1]]; char != 0 {
			out.WriteByte(char)
			text = text[at+2:]
			continue
		}
		var char rune
		if char, text = cutRare(text[at:]); char != noCharacter {
			out.WriteRune(char) // half a surrogate pair becomes U+FFFD
		}
	}
	out.WriteString(text)
	return out.String()
}

var letterEscapes = [256]byte{'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f', '"': '"', '\\': '\\', '/': '/'}

// cutJSONEscape reads \uXXXX or a pair of them. Any other backslash stands for itself.
func cutJSONEscape(text string) (char rune, rest string) {
	char, rest, ok := cutHex(text, `\u`, 4)
	if !ok {
		return '\\', text[1:]
	}
	if utf16.IsSurrogate(char) {
		low, after, _ := cutHex(rest, `\u`, 4)
		if pair := utf16.DecodeRune(char, low); pair != utf8.RuneError {
			return pair, after
		}
	}
	return char, rest
}

func cutJavaScriptEscape(text string) (char rune, rest string) {
	const braced, longestBraced = `\u{`, len(`\u{10FFFF}`)
	switch text[1] {
	case '\n':
		return noCharacter, text[2:]
	case 'x':
		if char, rest, ok := cutHex(text, `\x`, 2); ok {
			return char, rest
		}
	case 'u':
		end := strings.IndexByte(text[:min(longestBraced, len(text))], '}')
		if char, _, ok := cutHex(text, braced, end-len(braced)); ok {
			return char, text[end+1:]
		}
		return cutJSONEscape(text)
	}
	char, size := utf8.DecodeRuneInString(text[1:])
	return char, text[1+size:]
}

func cutHex(text, prefix string, digits int) (char rune, rest string, ok bool) {
	text, ok = strings.CutPrefix(text, prefix)
	if !ok || digits < 1 || len(text) < digits {
		return 0, "", false
	}
	code, err := strconv.ParseUint(text[:digits], 16, 24)
	return rune(code), text[digits:], err == nil
}
