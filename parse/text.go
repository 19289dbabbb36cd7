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

var wordBreaks = strings.NewReplacer("_", " ", "-", " ", ".", " ")

// Label turns one of a client's identifiers into words, as the name of a meta item.
func Label(identifier string) string { return Excerpt(wordBreaks.Replace(identifier), maxLabelRunes) }

const maxLabelRunes = 60

// Headings returns a function that turns the tags around the sections of a
// summary into words: <next_steps> into "Next steps: ".
func Headings(headings ...string) func(summary string) string {
	var pairs []string
	for _, heading := range headings {
		tag := strings.ReplaceAll(strings.ToLower(heading), " ", "_")
		pairs = append(pairs, "<"+tag+">", heading+": ", "</"+tag+">", "\n")
	}
	replacer := strings.NewReplacer(pairs...)
	return func(summary string) string { return strings.TrimSpace(replacer.Replace(summary)) }
}

// Block is text that a client put in front of a prompt, for the model.
type Block struct{ Label, Text string }

// CutBlocks takes any <tag>…</tag> with one of these tags off the start of a message.
func CutBlocks(text string, tags ...string) (blocks []Block, rest string) {
	for {
		opened, isTag := strings.CutPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), "<")
		tag, opened, _ := strings.Cut(opened, ">")
		if !isTag || !slices.Contains(tags, tag) {
			return blocks, text
		}
		inside, after, closed := strings.Cut(opened, "</"+tag+">")
		if !closed {
			return blocks, text
		}
		blocks, text = append(blocks, Block{Label(tag), strings.TrimSpace(inside)}), AfterBlock(after)
	}
}
