package lazyjson

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// UnescapeJavaScript decodes the inside of a JavaScript string, whose escapes
// are those of JSON and a few more.
func UnescapeJavaScript(text string) string { return unescape(text, cutJavaScriptEscape) }

// noCharacter is what a continued line stands for.
const noCharacter rune = -1

// unescape copies eight bytes at a time, and takes back those from a backslash on: tool
// output has an escape every few words. cutRare reads one that is more than a letter for a character.
func unescape(text string, cutRare func(string) (char rune, rest string)) string {
	at := strings.IndexByte(text, '\\')
	if at < 0 {
		return text
	}
	out := make([]byte, len(text))
	size := copy(out, text[:at])
	for at < len(text) {
		if at+8 <= len(text) {
			word := wordAt(text, at)
			binary.LittleEndian.PutUint64(out[size:], word)
			found := ((word ^ ones*'\\') - ones) &^ word & highBits
			if found == 0 {
				at, size = at+8, size+8
				continue
			}
			plain := bits.TrailingZeros64(found) / 8
			at, size = at+plain, size+plain
		}
		if text[at] != '\\' || at+1 == len(text) {
			out[size], at, size = text[at], at+1, size+1
		} else if char := letterEscapes[text[at+1]]; char != 0 {
			out[size], at, size = char, at+2, size+1
		} else {
			char, rest := cutRare(text[at:])
			if at = len(text) - len(rest); char != noCharacter {
				// Half a surrogate pair becomes U+FFFD, and so does an invalid byte, which takes more room than it had.
				out = utf8.AppendRune(out[:size], char)
				size, out = len(out), slices.Grow(out, len(rest))[:len(out)+len(rest)]
			}
		}
	}
	return unsafe.String(unsafe.SliceData(out), size)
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
