package claude

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// value is JSON text that is decoded only when asked. Most of a transcript is
// long strings, several levels down, half of which are copies. gjson would walk
// them byte by byte at every level; here they are leapt over from quote to quote.
//
// A missing value is empty, and one of another type reads as missing. The text
// may be cut short or broken: what comes before the damage can still be read.
type value string

// object is the members of a JSON object, found in one pass.
type object []member

type member struct {
	key string
	value
}

func (o object) get(key string) value {
	for _, m := range o {
		if m.key == key {
			return m.value
		}
	}
	return ""
}

func (o object) has(key string) bool    { return o.get(key) != "" }
func (o object) text(key string) string { return o.get(key).text() }
func (o object) isTrue(key string) bool { return o.get(key) == "true" }

func (v value) isString() bool { return v != "" && v[0] == '"' }

// text decodes a string, copying the stretches between escapes whole.
func (v value) text() string {
	if !v.isString() {
		return ""
	}
	rest := strings.TrimSuffix(string(v[1:]), `"`)
	escape := strings.IndexByte(rest, '\\')
	if escape < 0 {
		return rest
	}
	var text strings.Builder
	text.Grow(len(rest))
	for ; escape >= 0 && escape+1 < len(rest); escape = strings.IndexByte(rest, '\\') {
		text.WriteString(rest[:escape])
		var char rune
		char, rest = unescape(rest[escape:])
		text.WriteRune(char)
	}
	text.WriteString(rest)
	return text.String()
}

// unescape decodes the escape that text starts with. Half a surrogate pair is
// returned as it is, and becomes U+FFFD when written.
func unescape(text string) (char rune, rest string) {
	if i := strings.IndexByte("nt\"\\r/bf", text[1]); i >= 0 {
		return rune("\n\t\"\\\r/\b\f"[i]), text[2:]
	}
	char, rest = codeUnit(text)
	if utf16.IsSurrogate(char) && strings.HasPrefix(rest, `\u`) {
		low, after := codeUnit(rest)
		if pair := utf16.DecodeRune(char, low); pair != utf8.RuneError {
			return pair, after
		}
	}
	return char, rest
}

// codeUnit reads \uXXXX.
func codeUnit(text string) (unit rune, rest string) {
	end := min(len(`\uXXXX`), len(text))
	number, err := strconv.ParseUint(text[2:end], 16, 16)
	if err != nil {
		return utf8.RuneError, text[end:]
	}
	return rune(number), text[end:]
}

// scalar decodes a number, or a short string.
func (v value) scalar() gjson.Result { return gjson.Parse(string(v)) }

// get returns one member. For several, use object.
func (v value) get(key string) value {
	for name, found := range v.members() {
		if name == key {
			return found
		}
	}
	return ""
}

func (v value) object() object { return v.appendMembers(make(object, 0, 8)) }

func (v value) appendMembers(o object) object {
	for key, found := range v.members() {
		o = append(o, member{key, found})
	}
	return o
}

func (v value) members() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		if v == "" || v[0] != '{' {
			return
		}
		for key, rest := v[1:].next(); key.isString(); key, rest = rest.next() {
			var found value
			if found, rest = rest.next(); found == "" || !yield(key.text(), found) {
				return
			}
		}
	}
}

func (v value) elements() iter.Seq[value] {
	return func(yield func(value) bool) {
		if v == "" || v[0] != '[' {
			return
		}
		for element, rest := v[1:].next(); element != ""; element, rest = rest.next() {
			if !yield(element) {
				return
			}
		}
	}
}

// next splits the first key or value off the inside of an object or array.
func (v value) next() (first, rest value) {
	for v != "" && isSeparator(v[0]) {
		v = v[1:]
	}
	end := 0
	switch {
	case v == "":
	case v[0] == '"':
		end = v.endOfString(0)
	case v[0] == '{' || v[0] == '[':
		end = v.endOfContainer()
	default:
		for end < len(v) && !isSeparator(v[end]) && v[end] != '}' && v[end] != ']' {
			end++
		}
	}
	return v[:end], v[end:]
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

// endOfString returns the index after the string whose opening quote is at start.
func (v value) endOfString(start int) int {
	for end := start + 1; ; {
		quote := strings.IndexByte(string(v[end:]), '"')
		if quote < 0 {
			return len(v)
		}
		end += quote + 1
		backslashes := 0
		for v[end-2-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end
		}
	}
}

func (v value) endOfContainer() int {
	depth := 0
	for i := 0; i < len(v); i++ {
		switch v[i] {
		case '"':
			i = v.endOfString(i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(v)
}
