package lazyjson

import (
	"iter"
	"strings"
)

// Part is a member of an object or an element of an array, with its place.
type Part struct {
	Key   string // empty in an array
	Value Value
	Start int  // of Value, in the container's text
	Cut   bool // the text ends before Value does
}

// Parts splits one level of an object or array. It is for a reader that needs
// offsets, or must tell what is cut short; Members and Elements are simpler.
func (v Value) Parts() iter.Seq[Part] {
	return func(yield func(Part) bool) {
		if !v.IsObject() && !v.IsArray() {
			return
		}
		for part, ok := v.partAfter(1); ok && yield(part); {
			part, ok = v.partAfter(part.Start + len(part.Value))
		}
	}
}

func (v Value) partAfter(at int) (part Part, ok bool) {
	if v.IsObject() {
		if part.Key, at, ok = nextKey(string(v), at); !ok {
			return Part{}, false
		}
	}
	start, end, whole := nextToken(string(v), at)
	part.Value, part.Start, part.Cut = v[start:end], start, !whole
	return part, end > start
}

// nextKey returns the next key, and the index after it.
func nextKey(text string, at int) (key string, end int, ok bool) {
	if at = skipSeparators(text, at); !hasAt(text, at, '"') {
		return "", 0, false
	}
	if end = skipPlain(text, at+1); hasAt(text, end, '"') { // as for nearly all
		return text[at+1 : end], end + 1, true
	}
	end, _ = StringEnd(text, at)
	return Value(text[at:end]).Text(), end, true
}

// nextToken finds the next value. It is empty at a closing bracket.
func nextToken(text string, at int) (start, end int, whole bool) {
	switch at = skipSeparators(text, at); {
	case at == len(text):
		end = at
	case text[at] == '"':
		end, whole = StringEnd(text, at)
	case text[at] == '{' || text[at] == '[':
		end, whole = containerEnd(text, at)
	default:
		end = at
		for end < len(text) && !isSeparator(text[end]) && text[end] != '}' && text[end] != ']' {
			end++
		}
		whole = end < len(text)
	}
	return at, end, whole
}

func skipSeparators(text string, at int) int {
	for at < len(text) && isSeparator(text[at]) {
		at++
	}
	return at
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

// StringEnd returns the index after the string whose opening quote, of any
// kind, is at start, and whether it is closed before the text ends.
func StringEnd(text string, start int) (end int, whole bool) {
	for end = start + 1; ; {
		quote := strings.IndexByte(text[end:], text[start])
		if quote < 0 {
			return len(text), false
		}
		end += quote + 1
		escaped := false
		for i := end - 2; i > start && text[i] == '\\'; i-- {
			escaped = !escaped
		}
		if !escaped {
			return end, true
		}
	}
}

func containerEnd(text string, start int) (end int, whole bool) {
	const indent = "        "
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '\n': // half of a pretty-printed document is indentation
			for strings.HasPrefix(text[i+1:], indent) {
				i += len(indent)
			}
		case '"':
			end, _ = StringEnd(text, i)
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
