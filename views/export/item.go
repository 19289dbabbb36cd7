package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/views/markup"
)

// ItemText returns an item for "copy as text". A prompt is as it was typed, a
// reply goes without its Markdown, and an output without its ANSI escapes.
func ItemText(item *parse.Item) string {
	block := mainBlock(item)
	if block.Kind == Prose {
		return markup.PlainText(block.Text)
	}
	return block.Text
}

// ItemMarkdown returns an item for "copy as Markdown": a message exactly as it
// was written, and anything else in a fence.
func ItemMarkdown(item *parse.Item) string {
	block := mainBlock(item)
	if block.Kind == Code {
		return fenced(block.Text, block.Language)
	}
	return block.Text
}

// mainBlock is the text that stands for an item. For a call, that is its command,
// or else its diffs or its arguments.
func mainBlock(item *parse.Item) Block {
	switch {
	case item.Type == parse.Assistant || item.Type == parse.Thought:
		return Block{Kind: Prose, Text: item.Content}
	case item.Type == parse.User && item.Command == "":
		return Block{Kind: Typed, Text: item.Content}
	case item.Asks() && item.Proposal != nil && item.Proposal.Text != "":
		return Block{Kind: Prose, Text: item.Proposal.Text}
	case item.Asks() && len(item.Questions) > 0:
		return Block{Kind: Typed, Text: Entry{Blocks: askingBlocks(item)}.Text()}
	case item.Type == parse.TokenCount && item.Content == "":
		return Block{Text: usageText(item.Usage)}
	case item.Type != parse.ToolCall:
		return Block{Text: markup.StripANSI(cmp.Or(item.Content, item.Command))}
	case item.Command != "":
		return Block{Text: item.Command, Language: "sh"}
	case hasHunks(item.Edits) || len(item.Edits) > 0 && item.Content == "":
		return Block{Text: patchText(item.Edits), Language: "diff"}
	case item.Content == "":
		return Block{Text: cmp.Or(item.Subject, strings.Join(item.Paths, "\n"))}
	}
	return argumentsBlock(item.Content)
}

func argumentsBlock(arguments string) Block {
	if indented, ok := indentJSON(arguments); ok {
		return Block{Text: indented, Language: "json"}
	}
	return Block{Text: arguments}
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
func patchText(edits []parse.Edit) string {
	var out strings.Builder
	for _, edit := range edits {
		from, to := cmp.Or(edit.OldPath, edit.Path), edit.Path
		switch edit.Op {
		case parse.OpCreate:
			from = "/dev/null"
		case parse.OpDelete:
			to = "/dev/null"
		}
		fmt.Fprintf(&out, "--- %s\n+++ %s\n%s", from, to, withNewline(edit.Diff))
	}
	return out.String()
}

func hasHunks(edits []parse.Edit) bool {
	return slices.ContainsFunc(edits, func(edit parse.Edit) bool { return edit.Diff != "" })
}

func usageText(usage *parse.Usage) string {
	if usage == nil {
		return ""
	}
	var parts []string
	add := func(count *int64, label string) {
		switch {
		case count == nil:
		case usage.IsLow(count):
			parts = append(parts, fmt.Sprintf("at least %d %s", *count, label))
		default:
			parts = append(parts, fmt.Sprintf("%d %s", *count, label))
		}
	}
	add(usage.Input, "input")
	add(usage.Cached, "cached")
	add(usage.CacheWrite, "written to cache")
	add(usage.Output, "output")
	return strings.Join(parts, ", ")
}

// fenced puts text in a fence that is longer than any inside it.
func fenced(text, language string) string {
	fence := strings.Repeat("`", max(3, longestBackticks(text)+1))
	return fence + language + "\n" + withNewline(text) + fence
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

func withNewline(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

const noteName = "owner's note"

// NoteItem is the form in which the person's note on a turn goes out: a notice after the turn's own items.
func NoteItem(text string, seq int) parse.Item {
	return parse.Item{Type: parse.Meta, Notice: true, Name: noteName, Content: text, Seq: seq}
}
