package claude

import (
	"cmp"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// content is the body of a user message or of a tool's result. The client
// writes either as a string or as a list of blocks.
type content struct {
	texts   []string
	images  []parse.Image
	results []lazyjson.Object
}

func (rec *record) content(body lazyjson.Value) content {
	if body.IsString() {
		return content{texts: []string{body.Text()}}
	}
	var c content
	for element := range body.Elements() {
		if element.IsString() {
			c.texts = append(c.texts, element.Text())
			continue
		}
		switch block := element.Object(); block.Text("type") {
		case "text":
			c.texts = append(c.texts, block.Text("text"))
		case "tool_result":
			c.results = append(c.results, block)
		case "tool_reference":
			c.texts = append(c.texts, block.Text("tool_name"))
		case "image":
			if source := block.Get("source").Object(); source.Text("type") == "base64" {
				c.images = append(c.images, rec.Image(source.Text("media_type"), source.Text("data")))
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
func placeholder(block lazyjson.Object) string {
	kind, source := cmp.Or(block.Text("type"), "block"), block.Get("source").Object()
	if detail := cmp.Or(block.Text("title"), source.Text("url"), source.Text("media_type")); detail != "" {
		kind += ": " + detail
	}
	return "[" + parse.Subject(kind) + "]"
}

func (c content) text() string { return strings.Join(c.texts, "\n\n") }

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
