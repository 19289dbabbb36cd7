package parse

import (
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
)

// Excerpt returns text on one line, cut to at most limit characters.
func Excerpt(text string, limit int) string {
	var out strings.Builder
	count, gap := 0, false
	// Even the longest colour codes leave enough of this for the excerpt.
	for _, r := range StripEscapes(text[:min(len(text), 64<<10)]) {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			gap = count > 0
			continue
		}
		if gap {
			count++
		}
		if count++; count > limit {
			return out.String() + "…"
		}
		if gap {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		gap = false
	}
	return out.String()
}

// Time reads an RFC 3339 string or a count of Unix milliseconds. Anything else,
// or a year that no transcript can have, gives the zero time.
func Time(value gjson.Result) time.Time {
	var t time.Time
	switch value.Type {
	case gjson.String:
		t, _ = time.Parse(time.RFC3339Nano, value.Str)
	case gjson.Number:
		t = time.UnixMilli(value.Int())
	}
	if t = t.UTC(); t.Year() < 1980 || t.Year() > 2200 {
		return time.Time{}
	}
	return t
}

// Count reads a number of tokens. It is nil if the value is no number, and
// never negative.
func Count(value gjson.Result) *int64 {
	if value.Type != gjson.Number {
		return nil
	}
	return new(max(0, value.Int()))
}

// BaseName returns the last element of a path from any operating system.
func BaseName(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[strings.LastIndexAny(path, `/\`)+1:]
}
