package parse

import (
	"slices"
	"strings"
	"unicode"
)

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

// AfterBlock returns what a person typed after a block or heading of the client's.
// It drops the client's space or line breaks between the two, and keeps indentation.
func AfterBlock(text string) string {
	return strings.TrimLeft(strings.TrimLeft(text, " "), "\r\n")
}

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
