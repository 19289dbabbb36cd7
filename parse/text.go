package parse

import (
	"slices"
	"strings"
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

// Tagged returns the inside of the first <name>…</name>, wherever it is.
func Tagged(text, name string) string {
	_, text, _ = strings.Cut(text, "<"+name+">")
	inside, _, _ := strings.Cut(text, "</"+name+">")
	return inside
}

// TaggedToLast is Tagged for free text, which may itself mention the closing tag.
func TaggedToLast(text, name string) string {
	_, text, _ = strings.Cut(text, "<"+name+">")
	if end := strings.LastIndex(text, "</"+name+">"); end >= 0 {
		return text[:end]
	}
	return text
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

// AfterBlock returns what a person typed after a block or heading of the client's.
// It drops the client's space or line breaks between the two, and keeps indentation.
func AfterBlock(text string) string {
	return strings.TrimLeft(strings.TrimLeft(text, " "), "\r\n")
}
