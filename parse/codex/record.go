package codex

import (
	"time"

	"turnlog/parse"
)

// The families of record that hold several kinds.
const (
	responseItem  = "response_item"  // what the model was sent, and what it answered
	event         = "event_msg"      // what the client showed
	completedItem = "item_completed" // the form that events take in paginated files
)

// record is a line of any generation, out of its envelopes.
type record struct {
	source  parse.Record
	family  string // empty for a kind that stands alone, such as turn_context
	kind    string
	body    object
	at      time.Time
	ordinal value
	turnID  string
	bare    bool // from before the envelope, when there were no events
}

func unwrap(source parse.Record) record {
	line := value(source.Raw).object()
	rec := record{source: source, kind: line.text("type"), ordinal: line.get("ordinal")}
	if !line.has("payload") {
		rec.body, rec.bare = line, true
		switch {
		case rec.kind != "":
			rec.family = responseItem
		case line.has("record_type"):
			rec.kind = line.text("record_type")
		case isBareHeader(line):
			rec.kind = "session_meta"
		}
		return rec
	}

	rec.body, rec.at = line.object("payload"), parse.Time(line.get("timestamp").decoded())
	rec.turnID = rec.body.text("turn_id")
	if rec.kind == responseItem || rec.kind == event {
		rec.family, rec.kind = rec.kind, rec.body.text("type")
	}
	if rec.kind == completedItem {
		rec.body = rec.body.object("item")
		rec.family, rec.kind = completedItem, rec.body.text("type")
	}
	return rec
}

// item returns an item that comes from this record.
func (rec record) item(kind parse.Type, content string) parse.Item {
	item := rec.source.Item(kind, content)
	item.Timestamp = rec.at
	if item.Record == (parse.Span{}) { // part of a document, not a line
		item.Raw = rec.source.Raw
	}
	return item
}

func (rec record) startsTask() bool { return rec.kind == "task_started" || rec.kind == "turn_started" }
func (rec record) isPrompt() bool   { return rec.kind == "user_message" || rec.kind == "UserMessage" }

// parts returns the texts and images of a message or output, which is a string
// or a list of typed parts.
func (rec record) parts(content value) (texts []value, images []parse.Image) {
	if content.isString() {
		return []value{content}, nil
	}
	for _, part := range content.objects() {
		switch {
		case part.has("text"):
			texts = append(texts, part.get("text"))
		case part.text("type") == "image" && part.has("data"): // from an MCP server
			images = append(images, rec.source.Image(part.text("mimeType"), part.text("data")))
		case part.has("resource"):
			texts = append(texts, part.object("resource").get("text"))
		default:
			if image, ok := rec.source.ImageFromURL(part.text("image_url")); ok {
				images = append(images, image)
			}
		}
	}
	return texts, images
}
