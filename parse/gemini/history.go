package gemini

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// history is what happened in a chat, in order. The client's own replay of the
// log gives something else: what the model still sees, without the turns that
// were rewound or compressed.
type history struct {
	header
	entries     []*entry
	messages    map[string]*entry // by id
	compression compression
}

// header holds the facts about the chat as a whole.
type header struct {
	sessionID, projectHash string
	summary                string
	firstDirectory         string // of a sub-agent's workspace
	subagent               bool
	started, updated       time.Time
}

type entryKind int

const (
	messageEntry  entryKind = iota
	copiedEntry             // a message that a compression wrote again under a new id
	snapshotEntry           // the summary that a compression starts with
	rewindEntry
	restartEntry // the client loaded the chat anew
	unknownEntry
)

// entry is a message as it was last written, or another record that matters.
type entry struct {
	lazyjson.Object
	kind   entryKind
	time   time.Time
	source parse.Record
	nested bool // source is part of a record, so the file has no line for it alone
}

func newEntry(value lazyjson.Value, source parse.Record) *entry {
	fields := value.Object()
	return &entry{Object: fields, source: source, time: fields.Get("timestamp").Time()}
}

func loadHistory(src *parse.Source, b *parse.Builder) (*history, error) {
	h := &history{messages: map[string]*entry{}}
	head, err := src.Start(8 << 10)
	switch {
	case err != nil:
	case isDocument(head, src.Path):
		var document gjson.Result
		if document, err = src.Document(b); document.Raw != "" {
			h.addHeader(parse.Record{Result: document, Line: 1})
		}
	default:
		err = src.Records(b, func(record parse.Record) bool {
			h.add(record)
			return true
		})
	}
	h.compression.abandon()
	return h, err
}

// isDocument reports whether a file is one object that cannot be read as a line.
func isDocument(head, path string) bool {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(head), "\n")
	return !parse.ValidJSON(firstLine) && (filepath.Ext(path) == ".json" || lazyjson.Parse(head).Get("messages").IsArray())
}

func (h *history) add(source parse.Record) {
	e := newEntry(lazyjson.Value(source.Raw), source)
	switch {
	case isMessage(e.Object):
		h.addMessage(e)
	case e.Has("$set"):
		h.set(e)
	case e.Has("$patch"):
		if e.Get("$patch").Get("removeIds").IsArray() {
			h.compression.finish()
		}
	case e.Has("$rewindTo"):
		h.append(e, rewindEntry)
	case isHeader(e.Object):
		h.append(&entry{}, restartEntry)
		h.addHeader(source)
	default:
		h.append(e, unknownEntry)
	}
}

func (h *history) append(e *entry, kind entryKind) {
	e.kind = kind
	h.entries = append(h.entries, e)
}

// addHeader reads the first line of a log, or the whole of a document.
func (h *history) addHeader(source parse.Record) {
	var fields lazyjson.Object
	line, counted := source.Line, 0
	for part := range lazyjson.Value(source.Raw).Parts() {
		fields = append(fields, lazyjson.Member{Key: part.Key, Value: part.Value})
		if part.Key != "messages" {
			continue
		}
		for message := range part.Value.Parts() {
			start := part.Start + message.Start
			line, counted = line+strings.Count(source.Raw[counted:start], "\n"), start
			if message.Value.IsObject() && parse.ValidJSON(string(message.Value)) { // Document reports the damage
				e := newEntry(message.Value, parse.Record{Result: gjson.Parse(string(message.Value)), Line: line})
				e.nested = true
				h.addMessage(e)
			}
		}
	}
	h.merge(fields)
}

// merge takes in a header, which recurs after a resume, or a change to it.
func (h *header) merge(fields lazyjson.Object) {
	h.sessionID = cmp.Or(h.sessionID, fields.Kept("sessionId"))
	h.projectHash = cmp.Or(h.projectHash, fields.Kept("projectHash"))
	h.started = cmp.Or(h.started, fields.Get("startTime").Time())
	h.updated = cmp.Or(fields.Get("lastUpdated").Time(), h.updated)
	h.summary = cmp.Or(fields.Kept("summary"), h.summary)
	h.subagent = h.subagent || fields.Text("kind") == "subagent"
	h.firstDirectory = cmp.Or(h.firstDirectory, strings.Clone(cmp.Or(fields.Get("directories").Texts()...)))
}

func (h *history) set(e *entry) {
	fields := e.Object.Object("$set")
	h.merge(fields)
	if fields.Has("sessionId") {
		h.append(&entry{}, restartEntry)
	}
	// These messages are poor copies of earlier lines, but for a new summary.
	for message := range fields.Get("messages").Elements() {
		if inner := newEntry(message, e.source); inner.isSnapshot() && h.compression.isNew(inner) {
			h.append(inner, snapshotEntry)
		}
	}
}

func (h *history) addMessage(e *entry) {
	id := e.Text("id")
	if first := h.messages[id]; first != nil {
		if e.isResponse() || !first.isResponse() { // a bare copy must not replace the response
			e.kind = first.kind
			*first = *e
		}
		return
	}
	if id != "" {
		h.messages[strings.Clone(id)] = e
	}
	h.append(e, h.compression.classify(e))
}

// isResponse reports whether a message is as the model sent it, rather than
// rebuilt from the model's context.
func (e *entry) isResponse() bool { return !e.Get("model").IsNull() || !e.Get("tokens").IsNull() }
