package claude

import (
	"regexp"
	"strings"
)

var openingTag = regexp.MustCompile(`^<([a-z][a-z_-]*)( [^<>\n]*)?>`)

// leadingTag returns the name of the tag that text starts with, if any.
func leadingTag(text string) string {
	if match := openingTag.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// unwrap takes off a tag that encloses all of the text.
func unwrap(text string) string {
	text = strings.TrimSpace(text)
	if match := openingTag.FindStringSubmatch(text); match != nil {
		if inside, closed := strings.CutSuffix(text[len(match[0]):], "</"+match[1]+">"); closed {
			return strings.TrimSpace(inside)
		}
	}
	return text
}

var pasteTag = regexp.MustCompile(`<pasted_content id="[^"\n]*">\n?|\n?</pasted_content id="[^"\n]*">`)

func withoutPasteTags(text string) string {
	if !strings.Contains(text, `</pasted_content id="`) {
		return text
	}
	return pasteTag.ReplaceAllString(text, "")
}

// withoutReminders drops the notes for the model that the client appends to a
// tool's output. A note that is the whole output is what the tool had to say.
func withoutReminders(text string) string {
	for {
		trimmed := strings.TrimRight(text, "\n ")
		if !strings.HasSuffix(trimmed, "</system-reminder>") {
			return text
		}
		start := strings.LastIndex(trimmed, "\n<system-reminder>")
		if start < 0 || strings.TrimSpace(text[:start]) == "" {
			if leadingTag(strings.TrimSpace(text)) == "system-reminder" {
				return unwrap(text)
			}
			return text
		}
		text = strings.TrimRight(text[:start], "\n")
	}
}

// trimLines drops the blank lines around text, and keeps its indentation.
func trimLines(text string) string {
	text = strings.TrimRight(text, " \t\r\n")
	blank := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return text[strings.LastIndexByte(text[:blank], '\n')+1:]
}
