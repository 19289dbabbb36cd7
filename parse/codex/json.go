package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"turnlog/parse"
)

// value is the raw text of a JSON value, and empty for a missing one.
//
// Most of a rollout's bytes are in strings that are never shown. gjson scans a
// record again for each field, and unescapes every string that it iterates
// over. Here an object is split once, and only what is asked for is decoded.
// A value of the wrong type reads as empty, and text that breaks off is safe.
type value string

// object holds the members of a JSON object, in order.
type object []member

type member struct {
	key string
	value
}

func (v value) isObject() bool { return strings.HasPrefix(string(v), "{") }
func (v value) isArray() bool  { return strings.HasPrefix(string(v), "[") }
func (v value) isString() bool { return strings.HasPrefix(string(v), `"`) }
func (v value) isNull() bool   { return v == "" || v == "null" }

func (v value) decoded() gjson.Result { return gjson.Parse(string(v)) }

// text returns a string's content, which may point into the record.
func (v value) text() string {
	if !v.isString() {
		return ""
	}
	return unescape(strings.TrimSuffix(string(v[1:]), `"`))
}

// preview returns the start of a string on one line, without decoding the rest.
func (v value) preview() string {
	const longestEscape = len(`\ud83d\ude80`)
	return parse.Excerpt(v[:min(len(v), 2*subjectRunes*longestEscape)].text(), subjectRunes)
}

func (v value) integer() *int {
	if number := v.decoded(); number.Type == gjson.Number {
		return new(int(number.Int()))
	}
	return nil
}

func (v value) object() object {
	if !v.isObject() {
		return nil
	}
	members := make(object, 0, 6)
	for key, rest := nextValue(string(v[1:])); key.isString(); key, rest = nextValue(rest) {
		m := member{key: key.text()}
		m.value, rest = nextValue(rest)
		members = append(members, m)
	}
	return members
}

func (v value) array() []value {
	if !v.isArray() {
		return nil
	}
	var elements []value
	for element, rest := nextValue(string(v[1:])); element != ""; element, rest = nextValue(rest) {
		elements = append(elements, element)
	}
	return elements
}

func (v value) objects() []object {
	var objects []object
	for _, element := range v.array() {
		objects = append(objects, element.object())
	}
	return objects
}

func (v value) texts() []string {
	var texts []string
	for _, element := range v.array() {
		texts = append(texts, element.text())
	}
	return texts
}

func (o object) get(key string) value {
	for _, m := range o {
		if m.key == key {
			return m.value
		}
	}
	return ""
}

func (o object) has(key string) bool      { return o.get(key) != "" }
func (o object) text(key string) string   { return o.get(key).text() }
func (o object) object(key string) object { return o.get(key).object() }

// kept is text for a string that outlives its record.
func (o object) kept(key string) string { return strings.Clone(o.text(key)) }

// embedded returns the JSON that a string holds, if it holds any.
func embedded(text string) value {
	text = strings.TrimSpace(text)
	if v := value(text); (v.isObject() || v.isArray()) && parse.ValidJSON(text) {
		return v
	}
	return ""
}

// nextValue cuts the next key or value off the inside of an object or array.
// It is empty at the closing bracket.
func nextValue(text string) (v value, rest string) {
	for text != "" && (text[0] <= ' ' || text[0] == ',' || text[0] == ':') {
		text = text[1:]
	}
	if text == "" {
		return "", ""
	}
	end := 0
	switch text[0] {
	case '"':
		end = stringEnd(text, 0)
	case '{', '[':
		end = containerEnd(text)
	default:
		for end < len(text) && text[end] > ' ' && text[end] != ',' && text[end] != '}' && text[end] != ']' {
			end++
		}
	}
	return value(text[:end]), text[end:]
}

// stringEnd returns the position after the string that opens at start.
func stringEnd(text string, start int) int {
	for at := start + 1; ; at++ {
		found := strings.IndexByte(text[at:], text[start])
		if found < 0 {
			return len(text)
		}
		at += found
		backslashes := 0
		for text[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at + 1
		}
	}
}

func containerEnd(text string) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = stringEnd(text, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}
