package parse

import (
	"cmp"
	"strings"

	"turnlog/parse/lazyjson"
)

// Body is the content of a user message or of a tool's result, in the shape of
// Anthropic's API: a string, or a list of blocks. Many agents save it so for any model.
type Body struct {
	Texts   []string
	Images  []Image
	Results []lazyjson.Object // the tool_result blocks
}

// Body reads content that is a part of this record.
func (r *Record) Body(content lazyjson.Value) Body {
	if content.IsString() {
		return Body{Texts: []string{content.Text()}}
	}
	var body Body
	for element := range content.Elements() {
		r.AddBlock(&body, element)
	}
	return body
}

// AddBlock adds one block to a body. It is for a reader whose agent has blocks of its own too.
func (r *Record) AddBlock(body *Body, element lazyjson.Value) {
	if element.IsString() {
		body.Texts = append(body.Texts, element.Text())
		return
	}
	switch block := element.Object(); block.Text("type") {
	case "text":
		body.Texts = append(body.Texts, block.Text("text"))
	case "tool_result":
		body.Results = append(body.Results, block)
	case "tool_reference":
		body.Texts = append(body.Texts, block.Text("tool_name"))
	case "image":
		if source := block.Object("source"); source.Text("type") == "base64" {
			body.Images = append(body.Images, r.Image(source.Text("media_type"), source.Text("data")))
			return
		}
		fallthrough
	default:
		body.Texts = append(body.Texts, placeholder(block))
	}
}

// placeholder stands for a block that cannot be shown, such as a PDF.
func placeholder(block lazyjson.Object) string {
	kind, source := cmp.Or(block.Text("type"), "block"), block.Object("source")
	if detail := cmp.Or(block.Text("title"), source.Text("url"), source.Text("media_type")); detail != "" {
		kind += ": " + detail
	}
	return "[" + Subject(kind) + "]"
}

// Text joins the texts as paragraphs.
func (b Body) Text() string { return strings.Join(b.Texts, "\n\n") }
