// Package lazyjson reads JSON without decoding what nobody asks for.
//
// Most of a transcript is long strings, several levels down, and many are never
// shown. This package skips from quote to quote, splits an object once, and
// unescapes a string only on request.
//
// Nothing here recurses, and only checking can fail. A missing value is empty, one of
// another type reads as missing, and in broken text what comes before the damage can be read.
//
// Strings point into the text they came from. Clone any that outlive a record.
//
//	record := lazyjson.Parse(line).Object()
//	for block := range record.Get("message").Get("content").Elements() {
//		fmt.Println(record.Get("timestamp").Time(), block.Get("text").Text())
//	}
package lazyjson

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"
)

// Value is the raw text of a JSON value, without space before it.
type Value string

// Parse returns the value in text, which may have space around it. It checks nothing.
func Parse(text string) Value { return Value(strings.TrimSpace(text)) }

// Embedded returns the object or array that text holds, such as the arguments
// of a call. It is empty unless the whole of text is valid JSON.
func Embedded(text string) Value {
	if v := Parse(text); (v.IsObject() || v.IsArray()) && Valid(string(v)) {
		return v
	}
	return ""
}

func (v Value) startsWith(c byte) bool { return v != "" && v[0] == c }

func (v Value) IsObject() bool { return v.startsWith('{') }
func (v Value) IsArray() bool  { return v.startsWith('[') }
func (v Value) IsString() bool { return v.startsWith('"') }
func (v Value) IsNumber() bool { return v != "" && (v[0] == '-' || '0' <= v[0] && v[0] <= '9') }
func (v Value) IsTrue() bool   { return v == "true" }
func (v Value) IsFalse() bool  { return v == "false" }

// IsNull reports whether the value is null or missing.
func (v Value) IsNull() bool { return v == "" || v == "null" }

// Text returns the content of a string.
func (v Value) Text() string {
	if !v.IsString() {
		return ""
	}
	return unescape(strings.TrimSuffix(string(v[1:]), `"`), cutJSONEscape)
}

// Start returns at least so many characters of a string, and decodes little more.
func (v Value) Start(characters int) string {
	const longestEscape = len(`\ud83d\ude80`)
	return v[:min(len(v), (characters+2)*longestEscape)].Text()
}

// Display returns a string's content, nothing for null, and any other value as
// JSON. It suits an id that is a number in one release and a string in the next.
func (v Value) Display() string {
	switch {
	case v.IsNull():
		return ""
	case v.IsString():
		return v.Text()
	}
	return string(v)
}

// Int returns the whole part of a number, even one in quotes, or else 0.
func (v Value) Int() int64 {
	if v.IsNull() {
		return 0
	}
	if whole, err := strconv.ParseInt(v.unquoted(), 10, 64); err == nil {
		return whole
	}
	const largest = 1 << 62 // converting a float that does not fit gives different results on different machines
	return int64(max(-largest, min(v.Float(), largest)))
}

// Float returns a number, even one in quotes, or else 0.
func (v Value) Float() float64 {
	if number, _ := strconv.ParseFloat(v.unquoted(), 64); !math.IsNaN(number) {
		return number
	}
	return 0
}

func (v Value) unquoted() string { return strings.Trim(string(v), `"`) }

// OptionalInt returns a number such as an exit code, or nil for any other value.
func (v Value) OptionalInt() *int {
	if !v.IsNumber() {
		return nil
	}
	return new(int(v.Int()))
}

// IsCount reports whether the value is a number, or one in quotes, as some gateways write them.
func (v Value) IsCount() bool {
	if v.IsString() && Value(v.unquoted()).IsNumber() {
		_, err := strconv.ParseFloat(v.unquoted(), 64)
		return err == nil
	}
	return v.IsNumber()
}

// Count reads a number of tokens. It is nil unless IsCount, and never negative.
func (v Value) Count() *int64 {
	if !v.IsCount() {
		return nil
	}
	return new(max(0, v.Int()))
}

// Time reads a count of Unix milliseconds, or an RFC 3339 string, which may have a
// space for its T and no colon in its offset. Anything else, or a year that no
// transcript can have, gives the zero time.
func (v Value) Time() time.Time {
	var t time.Time
	if v.IsString() {
		text := strings.Replace(v.Text(), " ", "T", 1)
		if t, _ = time.Parse(time.RFC3339Nano, text); t.IsZero() {
			t, _ = time.Parse("2006-01-02T15:04:05Z0700", text)
		}
	} else if v.IsNumber() {
		t = time.UnixMilli(v.Int())
	}
	if t = t.UTC(); t.Year() < 1980 || t.Year() > 2200 {
		return time.Time{}
	}
	return t
}

// Compact returns the value without the space between its tokens. Invalid JSON stays as it is.
func (v Value) Compact() Value {
	var compact bytes.Buffer
	if !hasSpace(string(v)) || json.Compact(&compact, []byte(v)) != nil {
		return v
	}
	return Value(compact.String())
}

// hasSpace reports whether JSON has white space outside its strings.
func hasSpace(text string) bool {
	for i := 0; i < len(text); i++ {
		if text[i] <= ' ' {
			return true
		} else if text[i] == '"' {
			end, _ := StringEnd(text, i)
			i = end - 1
		}
	}
	return false
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return `"` + text + `"`
	}
	quoted, _ := json.Marshal(text) // which cannot fail for a string
	return string(quoted)
}
