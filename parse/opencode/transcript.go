package opencode

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

// generation is a way of storing sessions. An upgrade copies them to the next
// one under the same ids, and leaves the old copies to go stale.
type generation int

const (
	tree    generation = iota + 1 // JSON files, until 1.2
	tables1                       // session, message and part
	tables2                       // session_v2 and session_message, from 2.0
)

// transcript is one session as it is stored, wherever that is.
type transcript struct {
	generation                generation
	id, parent, forkedFrom    string
	directory, title, version string
	slug                      string
	created                   lazyjson.Value // Unix milliseconds
	permission                lazyjson.Value // the session's own rules
	revert                    lazyjson.Object
	messages                  []*message
	unattached                []part // that belong to no message, or to a table that has no rule
}

type message struct {
	id    string
	role  string // in tables2, one of many types of row
	order int64  // its time, or in tables2 its sequence number
	part
	parts []part // in tables2 they are inside the message instead
}

// part is a piece of a message, or a message's own fields. Its Raw is empty if it is damaged.
type part struct{ *parse.Record }

func newPart(raw lazyjson.Value) part { return part{parse.NewRecord(raw)} }

// at returns the part with a time for its items.
func (p part) at(t time.Time) part {
	dated := *p.Record
	dated.Time = t
	return part{&dated}
}

func newMessage(id string, fields part) *message {
	m := &message{id: id, part: fields}
	m.Time = m.created().Time()
	return m
}

func (p part) kind() string { return p.Text("type") }

func (m *message) created() lazyjson.Value { return m.Get("time").Get("created") }

// sortMessages goes by id only last, since the clock in ids wraps around.
func (t *transcript) sortMessages() {
	slices.SortStableFunc(t.messages, func(a, b *message) int {
		return cmp.Or(cmp.Compare(a.order, b.order), strings.Compare(a.id, b.id))
	})
}

// withoutDiffs blanks the copy of every changed file that a prompt is given
// once its turn is over, which can run to hundreds of megabytes.
func withoutDiffs(data lazyjson.Value) lazyjson.Value {
	data = lazyjson.Parse(string(data))
	for summary := range data.Parts() {
		if summary.Key != "summary" {
			continue
		}
		for diffs := range summary.Value.Parts() {
			if diffs.Key == "diffs" && diffs.Value != "[]" && !diffs.Cut {
				start := summary.Start + diffs.Start
				return data[:start] + "null" + data[start+len(diffs.Value):]
			}
		}
	}
	return data
}

func read(src *parse.Source, b *parse.Builder) error {
	t, err := load(src, b)
	if err != nil {
		return err
	}
	if src.Key != "" && t.id != "" && t.id != src.Key {
		return &sqlitefile.NoSessionError{Key: src.Key, Choices: []sqlitefile.Choice{{ID: t.id, Title: t.title}}}
	}
	t.id = cmp.Or(t.id, src.Key)
	t.sortMessages()
	(&reader{transcript: t, src: src, b: b}).read()
	return nil
}

func load(src *parse.Source, b *parse.Builder) (*transcript, error) {
	if !claimsDatabase(src.Path) && !strings.HasSuffix(src.Path, ".jsonl") {
		head, err := src.Head()
		if err != nil {
			return nil, err
		}
		if !isDatabase(head) && !store.IsDump(head) && (src.Key == "" || isSessionFile(head)) {
			return loadTree(src, b)
		}
	}
	rows, err := store.Rows(src, b)
	return assemble(rows, b), err
}
