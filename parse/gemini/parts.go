package gemini

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// partsOf returns a message's content or a call's result as a list of API
// parts. The client also writes a lone part, and a string in place of one.
func partsOf(content lazyjson.Value) []lazyjson.Object {
	values := []lazyjson.Value{content}
	if content.IsArray() {
		values = content.Array()
	}
	var parts []lazyjson.Object
	for _, value := range values {
		if value.IsString() {
			parts = append(parts, lazyjson.Object{{Key: "text", Value: value}})
		} else if value.IsObject() {
			parts = append(parts, value.Object())
		}
	}
	return parts
}

// textOf joins the parts that are neither thoughts nor data.
func textOf(parts []lazyjson.Object) string {
	var text strings.Builder
	for _, part := range parts {
		if !part.IsTrue("thought") {
			text.WriteString(part.Text("text"))
		}
	}
	return text.String()
}

// openingText returns the first part of a user message, which tells who wrote it.
func (e *entry) openingText() string {
	if e.Text("type") != "user" {
		return ""
	}
	for _, part := range partsOf(e.Get("content")) {
		return strings.TrimSpace(part.Text("text"))
	}
	return ""
}

// Attach gives an item the pictures among the parts of a record, and names any other data in its text.
func Attach(record *parse.Record, item *parse.Item, parts []lazyjson.Object) {
	texts := []string{item.Content}
	for _, part := range parts {
		inline, linked := part.Object("inlineData"), part.Object("fileData")
		switch mediaType := inline.Text("mimeType"); {
		case strings.HasPrefix(mediaType, "image/") && inline.Get("data").IsString():
			item.Images = append(item.Images, record.Image(mediaType, inline.Text("data")))
		case inline != nil || linked != nil:
			texts = append(texts, parse.Attachment(cmp.Or(linked.Text("fileUri"), mediaType)))
		}
	}
	item.Content = parse.JoinPresent("\n\n", texts...)
}

// response is what the model was told about one call.
type response struct {
	callID string
	body   lazyjson.Value
	extras []lazyjson.Object // the parts that came with it, such as a picture
}

// responsesIn splits a list of parts at each functionResponse.
func responsesIn(parts []lazyjson.Object) []response {
	var all []response
	for _, part := range parts {
		if answer := part.Object("functionResponse"); answer != nil {
			all = append(all, response{answer.Text("id"), answer.Get("response"), partsOf(answer.Get("parts"))})
		} else if len(all) > 0 {
			all[len(all)-1].extras = append(all[len(all)-1].extras, part)
		}
	}
	return all
}

// responseIn picks a call's own response from its result, which may hold those
// of the calls that ran beside it.
func responseIn(result lazyjson.Value, callID string) response {
	parts := partsOf(result)
	all := responsesIn(parts)
	for _, one := range all {
		if one.callID == callID || one.callID == "" && len(all) == 1 {
			return one
		}
	}
	if len(all) == 0 {
		return response{extras: parts}
	}
	return response{}
}

func (r response) isError() bool { return !r.body.Get("error").IsNull() }

func (r response) text() string {
	text := cmp.Or(r.body.Get("error").Display(), r.body.Get("output").Display())
	if text == "" && r.body.Get("output") == "" && len(r.body.Object()) > 0 {
		text = string(r.body) // a tool's own structure
	}
	return parse.JoinPresent("\n", text, textOf(r.extras))
}
