package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"turnlog/parse"
	"turnlog/views/markup"
)

// ItemText returns an item for "copy as text", with Markdown or ANSI escapes
// stripped. A prompt is as it was typed, and a call gives its command, or else its diffs or its arguments.
func ItemText(item *parse.Item) string {
	if isMarkdown(item) && item.Type != parse.User {
		return markup.PlainText(item.Content)
	}
	text, _ := literal(item)
	return text
}

// ItemMarkdown returns an item for "copy as Markdown": a message exactly as it
// was written, and anything else in a fence.
func ItemMarkdown(item *parse.Item) string {
	if isMarkdown(item) {
		return item.Content
	}
	return fenced(literal(item))
}

func isMarkdown(item *parse.Item) bool {
	return item.Type == parse.Assistant || item.Type == parse.Thought || item.Type == parse.User && item.Command == ""
}

// literal returns the text of an item that is not Markdown, and its language.
func literal(item *parse.Item) (text, language string) {
	switch {
	case item.Type == parse.TokenCount && item.Content == "":
		return usageText(item.Usage), ""
	case item.Type == parse.User && item.Command == "":
		return item.Content, ""
	case item.Type == parse.User:
		return markup.StripANSI(cmp.Or(item.Content, item.Command)), ""
	case item.Type != parse.ToolCall:
		return markup.StripANSI(item.Content), ""
	case item.Command != "":
		return item.Command, "sh"
	}
	if patch, hasHunks := patchText(item.Edits); hasHunks || patch != "" && item.Content == "" {
		return patch, "diff"
	}
	if item.Content == "" {
		return cmp.Or(item.Subject, strings.Join(item.Paths, "\n")), ""
	}
	if indented, ok := indentJSON(item.Content); ok {
		return indented, "json"
	}
	return item.Content, ""
}

// indentJSON refuses deep nesting, whose indentation grows with its square.
func indentJSON(text string) (string, bool) {
	const maxDepth = 64
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{', '[':
			if depth++; depth > maxDepth {
				return "", false
			}
		case '}', ']':
			depth = max(0, depth-1)
		}
	}
	var out bytes.Buffer
	err := json.Indent(&out, []byte(text), "", "  ")
	return out.String(), err == nil
}

// patchText puts the file headers back on edits.
func patchText(edits []parse.Edit) (patch string, hasHunks bool) {
	var out strings.Builder
	for _, edit := range edits {
		from, to := cmp.Or(edit.OldPath, edit.Path), edit.Path
		switch edit.Op {
		case parse.OpCreate:
			from = "/dev/null"
		case parse.OpDelete:
			to = "/dev/null"
		}
		fmt.Fprintf(&out, "--- %s\n+++ %s\n%s", from, to, terminated(edit.Diff))
		hasHunks = hasHunks || edit.Diff != ""
	}
	return out.String(), hasHunks
}

func usageText(usage *parse.Usage) string {
	if usage == nil {
		return ""
	}
	var parts []string
	add := func(count *int64, label string) {
		if count != nil {
			parts = append(parts, fmt.Sprintf("%d %s", *count, label))
		}
	}
	add(usage.Input, "input")
	add(usage.Cached, "cached")
	add(usage.CacheWrite, "written to cache")
	add(usage.Output, "output")
	return strings.Join(parts, ", ")
}

func imageNote(image parse.Image) string {
	return "[image: " + parse.Excerpt(cmp.Or(image.MediaType, "unknown type"), 40) + "]"
}

// fenced puts text in a fence that is longer than any inside it.
func fenced(text, language string) string {
	fence := strings.Repeat("`", max(3, longestBackticks(text)+1))
	return fence + language + "\n" + terminated(text) + fence
}

func longestBackticks(text string) int {
	longest, run := 0, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

func terminated(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
