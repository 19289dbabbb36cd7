// Package display formats numbers, times and names for people, so that the site,
// the exports, the commands and MCP all write them alike.
package display

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"turnlog/parse"
)

// Number writes an integer with thousands separators: "1,800".
func Number(n int) string { return humanize.Comma(int64(n)) }

// Size writes a number of bytes: "1.2 MB".
func Size(bytes int) string { return humanize.Bytes(uint64(bytes)) }

// Count writes a number and its noun, which must have a regular plural: "1 turn", "1,800 turns".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ch"):
		return Number(n) + " " + noun + "es"
	}
	return Number(n) + " " + noun + "s"
}

// Label cuts a name from a transcript, which may be of any length, to fit one line.
func Label(name string) string { return parse.Excerpt(name, 120) }

// Title is a session's title, or "Untitled session".
func Title(title string) string { return cmp.Or(title, "Untitled session") }

// TurnName is the heading of a turn.
func TurnName(turn int) string {
	if turn == 0 {
		return "Session Preamble"
	}
	return "Turn " + Number(turn)
}

// Join puts " · " between the parts that are not empty.
func Join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// First returns at most n elements of a list, and how many that leaves out.
func First[T any](list []T, n int) (shown []T, left int) {
	n = min(n, len(list))
	return list[:n], len(list) - n
}

// RuneStart moves an offset into the text, and back to the start of a character.
func RuneStart(text string, offset int) int {
	if offset >= len(text) {
		return len(text)
	}
	offset = max(offset, 0)
	for back := 0; back < utf8.UTFMax-1 && offset > 0 && !utf8.RuneStart(text[offset]); back++ {
		offset--
	}
	return offset
}
