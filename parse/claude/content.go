package claude

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
)

// content is the body of a user message or of a tool's result. The client
// writes either as a string or as a list of blocks.
type content struct {
	texts   []string
	images  []parse.Image
	results []object
}

func (rec *record) content(body value) content {
	if body.isString() {
		return content{texts: []string{body.text()}}
	}
	var c content
	for element := range body.elements() {
		if element.isString() {
			c.texts = append(c.texts, element.text())
			continue
		}
		switch block := element.object(); block.text("type") {
		case "text":
			c.texts = append(c.texts, block.text("text"))
		case "tool_result":
			c.results = append(c.results, block)
		case "tool_reference":
			c.texts = append(c.texts, block.text("tool_name"))
		case "image":
			if source := block.get("source").object(); source.text("type") == "base64" {
				c.images = append(c.images, rec.source.Image(source.text("media_type"), source.text("data")))
				break
			}
			fallthrough
		default:
			c.texts = append(c.texts, placeholder(block))
		}
	}
	return c
}

// placeholder stands for a block that cannot be shown, such as a PDF.
func placeholder(block object) string {
	kind, source := cmp.Or(block.text("type"), "block"), block.get("source").object()
	if detail := cmp.Or(block.text("title"), source.text("url"), source.text("media_type")); detail != "" {
		kind += ": " + detail
	}
	return "[" + parse.Excerpt(kind, maxSubjectRunes) + "]"
}

func (c content) text() string { return strings.Join(c.texts, "\n\n") }

// cutTag splits text that starts with <name>…</name> into the inside and the rest.
func cutTag(text, name string) (inside, rest string, found bool) {
	if text, found = strings.CutPrefix(text, "<"+name+">"); !found {
		return "", "", false
	}
	return strings.Cut(text, "</"+name+">")
}

// tagged returns the inside of the first <name>…</name>, wherever it is.
func tagged(text, name string) string {
	_, text, _ = strings.Cut(text, "<"+name+">")
	inside, _, _ := strings.Cut(text, "</"+name+">")
	return inside
}

// taggedToLast is tagged for free text, which may itself mention the closing tag.
func taggedToLast(text, name string) string {
	_, text, _ = strings.Cut(text, "<"+name+">")
	if end := strings.LastIndex(text, "</"+name+">"); end >= 0 {
		return text[:end]
	}
	return text
}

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

// joinPresent joins the parts that are not empty.
func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

var wordBreaks = strings.NewReplacer("_", " ", "-", " ")

// label turns one of the client's identifiers into the name of a meta item.
func label(identifier string) string { return parse.Excerpt(wordBreaks.Replace(identifier), 60) }
