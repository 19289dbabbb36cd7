package parse

import (
	"slices"
	"strings"
	"unicode"
)

// UUIDLength is the length of a UUID with its dashes.
const UUIDLength = 36

// IsUUID reports whether an id is a UUID, and so safe in a path or a command.
func IsUUID(id string) bool {
	if len(id) != UUIDLength {
		return false
	}
	for i, c := range id {
		allowed := "0123456789abcdefABCDEF"
		if i == 8 || i == 13 || i == 18 || i == 23 {
			allowed = "-"
		}
		if !strings.ContainsRune(allowed, c) {
			return false
		}
	}
	return true
}

// JoinPresent joins the parts that are not empty.
func JoinPresent(separator string, parts ...string) string {
	present := append(make([]string, 0, 8), parts...) // on the stack, as a rule
	return strings.Join(slices.DeleteFunc(present, func(part string) bool { return part == "" }), separator)
}

// HasAnyPrefix reports whether text starts with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// Excerpt returns text on one line, cut to at most limit characters.
func Excerpt(text string, limit int) string {
	var out strings.Builder
	count, gap := 0, false
	// Only the first 64 KB are read, which is enough for an excerpt even with long colour codes.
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

var wordBreaks = strings.NewReplacer("_", " ", "-", " ", ".", " ")

// Label turns one of a client's identifiers into words, as the name of a meta item.
func Label(identifier string) string { return Excerpt(wordBreaks.Replace(identifier), maxLabelRunes) }

const maxLabelRunes = 60
