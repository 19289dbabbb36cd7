package lazyjson

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
	"strings"
)

// MaxDepth is the deepest nesting that counts as valid, so that other code may recurse into valid JSON.
const MaxDepth = 1000

// Why Split refuses a text, besides a *json.SyntaxError.
var (
	ErrTooDeep   = fmt.Errorf("JSON nested more than %d levels deep", MaxDepth)
	ErrNotObject = errors.New("not a JSON object")

	errSyntax = errors.New("invalid JSON")
)

// Valid reports whether text is one JSON value.
func Valid(text string) bool { return check(text, nil) == nil }

// Split checks that text is a JSON object and returns its members, in one pass.
// It appends them to buffer, which may be nil.
func Split(text string, buffer Object) (Object, error) {
	switch err := check(text, &buffer); {
	case err == errSyntax: // only encoding/json names the cause
		return nil, fmt.Errorf("%v: %w", err, json.Unmarshal([]byte(text), &struct{}{}))
	case err != nil:
		return nil, err
	case !Parse(text).IsObject():
		return nil, ErrNotObject
	}
	return buffer, nil
}

// check validates text, and appends the members of its outermost object to members unless that is nil.
func check(text string, members *Object) error {
	closers := make([]byte, 0, 32) // of the containers that are open
	var key string                 // of the outermost object's current member
	i, valueStart := 0, 0
	for {
		if i = skipSpace(text, i); len(closers) > 0 && closers[len(closers)-1] == '}' {
			end := skipPlain(text, i+1) + 1
			if hasAt(text, i, '"') && hasAt(text, end-1, '"') { // as for nearly all keys
				if len(closers) == 1 {
					key = text[i+1 : end-1]
				}
			} else if end = skipString(text, i); len(closers) == 1 && end >= 0 {
				key = Value(text[i:end]).Text()
			}
			if end = skipSpace(text, end); !hasAt(text, end, ':') {
				return errSyntax
			}
			i = skipSpace(text, end+1)
		}
		if len(closers) == 1 {
			valueStart = i
		}

		if hasAt(text, i, '{') || hasAt(text, i, '[') {
			if len(closers) == MaxDepth {
				return ErrTooDeep
			}
			closer := text[i] + ('}' - '{') // the brackets are as far apart as the braces
			if i = skipSpace(text, i+1); !hasAt(text, i, closer) {
				closers = append(closers, closer)
				continue
			}
			i++
		} else if i = skipScalar(text, i); i < 0 {
			return errSyntax
		}

		// A value has ended. Each closing bracket that follows ends another.
		for {
			if members != nil && len(closers) == 1 && closers[0] == '}' {
				*members = append(*members, Member{key, Value(text[valueStart:i])})
			}
			if i = skipSpace(text, i); len(closers) == 0 || !hasAt(text, i, closers[len(closers)-1]) {
				break
			}
			i, closers = i+1, closers[:len(closers)-1]
		}
		if len(closers) == 0 && i == len(text) {
			return nil
		} else if len(closers) == 0 || !hasAt(text, i, ',') {
			return errSyntax
		}
		i++
	}
}

// The skip functions return the index after what they skip, or -1 if it is not there.

func hasAt(text string, i int, c byte) bool { return uint(i) < uint(len(text)) && text[i] == c }

func skipSpace(text string, i int) int {
	for uint(i) < uint(len(text)) && text[i] <= ' ' && (text[i] == ' ' || text[i] == '\n' || text[i] == '\t' || text[i] == '\r') {
		i++
	}
	return i
}

func skipScalar(text string, i int) int {
	if hasAt(text, i, '"') {
		return skipString(text, i)
	}
	for _, word := range [...]string{"true", "false", "null"} {
		if strings.HasPrefix(text[i:], word) {
			return i + len(word)
		}
	}
	if hasAt(text, i, '-') {
		i++
	}
	if hasAt(text, i, '0') {
		i++
	} else {
		i = skipDigits(text, i)
	}
	if hasAt(text, i, '.') {
		i = skipDigits(text, i+1)
	}
	if hasAt(text, i, 'e') || hasAt(text, i, 'E') {
		if i++; hasAt(text, i, '+') || hasAt(text, i, '-') {
			i++
		}
		i = skipDigits(text, i)
	}
	return i
}

func skipDigits(text string, start int) int {
	i := start
	for i < len(text) && '0' <= text[i] && text[i] <= '9' {
		i++
	}
	if i == start {
		return -1
	}
	return i
}

func skipString(text string, i int) int {
	if !hasAt(text, i, '"') {
		return -1
	}
	for i = skipPlain(text, i+1); hasAt(text, i, '\\'); i = skipPlain(text, i) {
		if i+1 < len(text) && letterEscapes[text[i+1]] != 0 {
			i += len(`\n`)
		} else if _, _, ok := cutHex(text[i:], `\u`, 4); ok {
			i += len(`\u0000`)
		} else {
			return -1
		}
	}
	if !hasAt(text, i, '"') {
		return -1
	}
	return i + 1
}

// skipPlain goes to the next quote, backslash or control character. It tests
// eight bytes at a time, since strings are most of a transcript.
func skipPlain(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		word := wordAt(text, i)
		// A byte's high bit becomes set when more is subtracted from it than it holds.
		if found := (((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones) | (word - ones*' ')) &^ word & highBits; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && text[i] != '"' && text[i] != '\\' && text[i] >= ' ' {
		i++
	}
	return i
}

const ones, highBits = 0x0101010101010101, 0x8080808080808080

// wordAt returns eight bytes, the first of them lowest.
func wordAt(text string, i int) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[i : i+8]))
}
