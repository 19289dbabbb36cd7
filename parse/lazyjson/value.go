// Package lazyjson reads JSON without decoding what nobody asks for.
//
// Most of a transcript is long strings, several levels down, and many are never
// shown. gjson walks such a string byte by byte for each field behind it, and
// unescapes each one that it iterates over. This package leaps from quote to
// quote, splits an object once, and unescapes on request. On the tool result
// in BenchmarkRecord that makes it about twice as fast.
//
// Nothing here fails or recurses. A missing value is empty, one of another type
// reads as missing, and in broken text what comes before the damage can be read.
//
// Strings point into the text they came from. Clone any that outlive a record.
//
//	record := lazyjson.Value(rec.Raw).Object()
//	for block := range record.Get("message").Get("content").Elements() {
//		fmt.Println(record.Get("timestamp").Time(), block.Get("text").Text())
//	}
package lazyjson

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turnlog/parse"
)

// Value is the raw text of a JSON value, without space before it.
type Value string

// Parse returns the value in text, which may have space around it. It checks nothing.
func Parse(text string) Value { return Value(strings.TrimSpace(text)) }

// Embedded returns the object or array that text holds, such as the arguments
// of a call. It is empty unless the whole of text is valid JSON.
func Embedded(text string) Value {
	if v := Parse(text); (v.IsObject() || v.IsArray()) && parse.ValidJSON(string(v)) {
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

// Excerpt is parse.Excerpt of a string, of which it decodes only the start.
func (v Value) Excerpt(limit int) string {
	const longestEscape = len(`\ud83d\ude80`)
	return parse.Excerpt(v[:min(len(v), 2*limit*longestEscape)].Text(), limit)
}

// Display returns a string's content, nothing for null, and any other value as
// JSON. It suits an id that is a number in one release and a string in the next.
func (v Value) Display() string { return v.scalar().String() }

// Int returns the whole part of a number, even one in quotes, or else 0.
func (v Value) Int() int64 { return v.scalar().Int() }

// Float returns a number, even one in quotes, or else 0.
func (v Value) Float() float64 { return v.scalar().Float() }

// OptionalInt returns a number such as an exit code, or nil for any other value.
func (v Value) OptionalInt() *int {
	if !v.IsNumber() {
		return nil
	}
	return new(int(v.Int()))
}

// Count reads a number of tokens, as parse.Count does.
func (v Value) Count() *int64 { return parse.Count(v.scalar()) }

// Time reads an RFC 3339 string or Unix milliseconds, as parse.Time does.
func (v Value) Time() time.Time { return parse.Time(v.scalar()) }

// scalar leaves short values to gjson, so that they read the same either way.
func (v Value) scalar() gjson.Result { return gjson.Parse(string(v)) }

// Quote returns text as a JSON string.
func Quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }
