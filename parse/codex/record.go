package codex

import (
	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// The families of record that hold several kinds.
const (
	responseItem  = "response_item"  // what the model was sent, and what it answered
	event         = "event_msg"      // what the client showed
	completedItem = "item_completed" // the form that events take in paginated files
)

// record is a line of any generation, out of its envelopes.
type record struct {
	*parse.Record
	family string // empty for a kind that stands alone, such as turn_context
	kind   string
	body   lazyjson.Object
	turnID string
	bare   bool // from before the envelope, when there were no events
}

func unwrap(line *parse.Record) *record {
	rec := &record{Record: line, kind: line.Text("type")}
	if !line.Has("payload") {
		rec.body, rec.bare = line.Fields, true
		switch {
		case rec.kind != "":
			rec.family = responseItem
		case line.Has("record_type"):
			rec.kind = line.Text("record_type")
		case isBareHeader(line.Fields):
			rec.kind = "session_meta"
		}
		return rec
	}

	rec.body, rec.Time = line.Object("payload"), line.Get("timestamp").Time()
	rec.turnID = rec.body.Text("turn_id")
	if rec.kind == responseItem || rec.kind == event {
		rec.family, rec.kind = rec.kind, rec.body.Text("type")
	}
	if rec.kind == completedItem {
		rec.body = rec.body.Object("item")
		rec.family, rec.kind = completedItem, rec.body.Text("type")
	}
	return rec
}

// ordinal numbers the records of a paginated thread, across all of its files.
func (rec *record) ordinal() int { return int(rec.Get("ordinal").Int()) }

func (rec *record) startsTask() bool { return rec.kind == "task_started" || rec.kind == "turn_started" }
func (rec *record) isPrompt() bool   { return rec.kind == "user_message" || rec.kind == "UserMessage" }

// parts returns the texts and images of a message or output, which is a string
// or a list of typed parts.
func (rec *record) parts(content lazyjson.Value) (texts []lazyjson.Value, images []parse.Image) {
	if content.IsString() {
		return []lazyjson.Value{content}, nil
	}
	for _, part := range content.Objects() {
		switch {
		case part.Has("text"):
			texts = append(texts, part.Get("text"))
		case part.Text("type") == "image" && part.Has("data"): // from an MCP server
			images = append(images, rec.Image(part.Text("mimeType"), part.Text("data")))
		case part.Has("resource"):
			texts = append(texts, part.Object("resource").Get("text"))
		default:
			if image, ok := rec.ImageFromURL(part.Text("image_url")); ok {
				images = append(images, image)
			}
		}
	}
	return texts, images
}
