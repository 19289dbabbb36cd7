package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// history is what happened in a chat, in order. The client's own replay of the
// log gives something else: what the model still sees, without the turns that
// were rewound or compressed.
type history struct {
	header
	b *parse.Builder
	// entries are those that have not become items yet, and messages the same by id.
	entries  []*entry
	messages map[string]*entry
	// added says of each other message whether it was a response.
	added       *parse.Table[bool]
	compression compression
}

// header holds the facts about the chat as a whole.
type header struct {
	sessionID, projectHash string
	summary                string
	firstDirectory         string   // of a sub-agent's workspace
	directories            []string // the latest of the workspace
	subagent               bool
	started, updated       time.Time
}

type entryKind int

const (
	messageEntry  entryKind = iota
	repeatedEntry           // a summary that is only written again
	snapshotEntry           // the summary that a compression starts with
	rewindEntry
	restartEntry // the client loaded the chat anew
	unknownEntry
)

// entry is a message as it was last written, or another record that matters.
type entry struct {
	*parse.Record
	kind entryKind
	// after is the compression that was under way when it was first written, which it may be a copy from.
	after *summary
}

func newEntry(record *parse.Record) *entry {
	record.Time = record.Get("timestamp").Time()
	return &entry{Record: record}
}

// isNested reports whether the file has no line for the entry alone.
func (e *entry) isNested() bool { return e.Span() == parse.Span{} }

// isDocument reports whether a file is one object that cannot be read as a line.
func isDocument(head, path string) bool {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(head), "\n")
	return !lazyjson.Valid(firstLine) && (filepath.Ext(path) == ".json" || lazyjson.Parse(head).Get("messages").IsArray())
}

func (h *history) Record(line *parse.Record) {
	e := newEntry(line)
	switch {
	case isMessage(e.Fields):
		h.addMessage(e)
	case e.Has("$set"):
		h.set(e)
	case e.Has("$patch"):
		if e.Get("$patch").Get("removeIds").IsArray() {
			h.compression.finish()
		}
	case e.Has("$rewindTo"):
		h.append(e, rewindEntry)
	case isHeader(e.Fields):
		h.append(&entry{Record: &parse.Record{}}, restartEntry)
		h.addHeader(line)
	default:
		h.append(e, unknownEntry)
	}
}

func (h *history) append(e *entry, kind entryKind) {
	e.kind = kind
	h.entries = append(h.entries, e)
}

// addHeader reads the first line of a log, or the whole of a document.
func (h *history) addHeader(header *parse.Record) {
	h.merge(header.Fields)
	line, counted := header.Line, 0
	for part := range header.Raw.Parts() {
		if part.Key != "messages" {
			continue
		}
		for message := range part.Value.Parts() {
			start := part.Start + message.Start
			line, counted = line+strings.Count(string(header.Raw[counted:start]), "\n"), start
			if message.Value.IsObject() && lazyjson.Valid(string(message.Value)) { // ReadDocument reports the damage
				record := parse.NewRecord(message.Value)
				record.Line = line
				h.addMessage(newEntry(record))
			}
		}
	}
}

// merge takes in a header, which recurs after a resume, or a change to it.
func (h *header) merge(fields lazyjson.Object) {
	h.sessionID = cmp.Or(h.sessionID, fields.Clone("sessionId"))
	h.projectHash = cmp.Or(h.projectHash, fields.Clone("projectHash"))
	h.started = cmp.Or(h.started, fields.Get("startTime").Time())
	h.updated = cmp.Or(fields.Get("lastUpdated").Time(), h.updated)
	h.summary = cmp.Or(fields.Clone("summary"), h.summary)
	h.subagent = h.subagent || fields.Text("kind") == "subagent"
	if fields.Has("directories") {
		h.directories = lazyjson.Value(strings.Clone(string(fields.Get("directories")))).Texts()
	}
	h.firstDirectory = cmp.Or(h.firstDirectory, strings.Clone(cmp.Or(fields.Get("directories").Texts()...)))
}

func (h *history) set(e *entry) {
	fields := e.Object("$set")
	h.merge(fields)
	if fields.Has("sessionId") {
		h.append(&entry{Record: &parse.Record{}}, restartEntry)
	}
	// These messages are incomplete copies of earlier lines. Only a new summary among them is used.
	for message := range fields.Get("messages").Elements() {
		inner := *e.Record // with the line as its raw JSON
		inner.Fields = message.Object()
		if inner := newEntry(&inner); inner.isSnapshot() && h.compression.isNew(inner) {
			h.append(inner, snapshotEntry)
		}
	}
}

func (h *history) addMessage(e *entry) {
	// A later line replaces a message, but a bare copy must not replace the response.
	switch id := e.Text("id"); {
	case h.messages[id] != nil:
		if first := h.messages[id]; e.isResponse() || !first.isResponse() {
			first.Record = e.Record
		}
	case h.added.Has(id):
		if e.isResponse() || !h.added.Get(id) {
			h.b.Reread("an old message was written again")
		}
	default:
		if id != "" {
			h.messages[strings.Clone(id)] = e
		}
		h.append(e, h.compression.classify(e))
	}
}

// keptEntries is how many stay open to being written again, as the last few are all the time.
const keptEntries = 8

// takeSettled removes and returns the entries that later lines are not expected to change.
func (h *history) takeSettled() []*entry {
	count := max(0, len(h.entries)-keptEntries)
	if open := h.compression.current; open != nil {
		if first := slices.IndexFunc(h.entries[:count], func(e *entry) bool { return e.after == open }); first >= 0 {
			count = first
		}
	}
	settled := h.entries[:count]
	for _, e := range settled {
		if id := e.Text("id"); h.messages[id] == e {
			delete(h.messages, id)
			h.added.Put(id, e.isResponse())
		}
	}
	h.entries = slices.Clone(h.entries[count:])
	return settled
}

// isResponse reports whether a message is as the model sent it, rather than
// rebuilt from the model's context.
func (e *entry) isResponse() bool { return !e.Get("model").IsNull() || !e.Get("tokens").IsNull() }
