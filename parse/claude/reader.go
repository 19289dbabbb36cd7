package claude

import (
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// reader holds what earlier records of a transcript mean for later ones.
type reader struct {
	src *parse.Source
	b   *parse.Builder

	origins   origins
	titles    titles
	tree      tree
	queue     queue
	calls     calls
	tasks     taskList
	subagents subagents
	responses responses

	states    map[string]string // the latest bookkeeping record of each type
	prompt    *parse.Item       // the one that started the current turn
	inCommand bool              // the latest work is a command's, and ends with its output
	compacted bool              // a compaction awaits its summary
}

// record is one line of a transcript.
type record struct {
	lazyjson.Object
	source parse.Record
	kind   string
	time   time.Time
	place  place
}

func read(src *parse.Source, b *parse.Builder) error {
	b.ID = parse.Stem(src.Path)
	r := &reader{
		src:       src,
		b:         b,
		origins:   origins{namedByID: parse.IsUUID(b.ID)},
		tree:      tree{places: map[string]place{}, missing: map[string]place{}},
		calls:     calls{byID: map[string]*call{}, rounds: map[string]int{}, started: map[string]bool{}},
		subagents: subagents{ownFile: strings.HasPrefix(b.ID, agentPrefix) && folderAboveSubagents(src.Path) != ""},
		responses: newResponses(),
		states:    map[string]string{},
	}
	var rec record
	err := src.Records(b, func(source parse.Record) bool {
		rec = record{source: source, Object: lazyjson.Value(source.Raw).AppendMembers(rec.Object[:0])}
		rec.kind, rec.time = rec.Text("type"), rec.Get("timestamp").Time()
		r.record(&rec)
		return true
	})
	if err != nil {
		return err
	}
	r.finishQueue()
	r.finishCalls()
	r.finishResponses()
	for _, prompt := range r.tree.rewound() {
		b.Withdraw(prompt)
	}
	r.finishSession()
	return nil
}

func (r *reader) record(rec *record) {
	// A record of any type, even an unknown one, may be another's parent.
	uuid := rec.Text("uuid")
	if r.tree.has(uuid) {
		return // written again, as part of a replayed history
	}
	rec.place = r.tree.locate(rec)
	if uuid != "" || rec.Has("message") && !repeats[rec.kind] {
		r.placeSidechain(rec)
		r.noteOrigins(rec)
	}

	switch rec.kind {
	case "user":
		r.responses.inputs[speaker{thread: rec.place.thread}]++
		r.user(rec)
	case "assistant":
		r.assistant(rec)
	case "system":
		r.system(rec)
	case "attachment":
		r.attachment(rec)
	case "progress":
		r.progress(rec)
	case "call-started":
		r.calls.markStarted(rec.Text("toolUseId"))
	case "queue-operation":
		r.queueOperation(rec)
	case "custom-title", "ai-title", "summary":
		r.title(rec)
	default:
		r.bookkeeping(rec)
	}
	r.tree.add(uuid, rec.place)
}

// item returns an item that comes from the record.
func (rec *record) item(kind parse.Type, content string) parse.Item {
	item := rec.source.Item(kind, content)
	item.Timestamp, item.ParentCallID = rec.time, rec.place.thread
	return item
}

// meta adds an item that is shown only on request.
func (r *reader) meta(rec *record, name, content string) *parse.Item {
	return r.b.AddMeta(rec.item(parse.Meta, content), name)
}

// notice adds a meta item without which the conversation makes no sense.
func (r *reader) notice(rec *record, name, content string) *parse.Item {
	return r.b.AddNotice(rec.item(parse.Meta, content), name)
}

func (r *reader) unknown(rec *record, kind string) {
	r.b.AddUnknown(rec.item(parse.Meta, rec.Text("content")), kind)
}

// setWorking notes whether the session's own agent has more to do after this record.
func (r *reader) setWorking(rec *record, working bool) {
	if rec.place.thread == "" {
		r.b.Working, r.inCommand = working, false
	}
}

// stop notes that the agent's turn is over, whatever it was in the middle of.
func (r *reader) stop(rec *record) {
	r.calls.supersede(rec.place.thread)
	r.setWorking(rec, false)
}
