package opencode

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"turnlog/parse"
)

// reader turns a transcript into items.
type reader struct {
	*transcript
	src *parse.Source
	b   *parse.Builder

	prompted bool
	running  []*parse.Item  // the calls of the last message that may wait for approval
	callIDs  map[string]int // how often each has been used
	failure  string         // the last one reported in this turn
}

func newReader(t *transcript, src *parse.Source, b *parse.Builder) *reader {
	return &reader{transcript: t, src: src, b: b, callIDs: map[string]int{}}
}

var (
	isPlaceholderTitle = regexp.MustCompile(`^(New|Child) session - \d`).MatchString
	isSessionID        = regexp.MustCompile(`^ses_\w+$`).MatchString
)

func (r *reader) read() {
	r.describeSession()
	copies := r.countCopies()
	undoneFrom := slices.IndexFunc(r.messages, func(m *message) bool { return m.id != "" && m.id == r.revert.Text("messageID") })
	if undoneFrom < 0 {
		undoneFrom = len(r.messages)
	}

	for i := copies; i < len(r.messages); {
		before := len(r.b.Items())
		used := r.next(r.messages[i:])
		if i += used; i > undoneFrom {
			r.undo(r.b.Items()[before:])
		}
	}
	for _, stray := range r.strays {
		r.unknown(stray, time.Time{}, "unattached part")
	}
	for _, call := range r.running {
		r.b.Wait(call, waitFor(call, r.directory))
	}
}

func (r *reader) describeSession() {
	b := r.b
	b.ID, b.Parent, b.ForkedFrom, b.Cwd = r.id, r.parent, r.forkedFrom, r.directory
	b.StartedAt = r.created.Time()
	if !isPlaceholderTitle(r.title) {
		b.Title = r.title
	}
	if r.id != "" {
		b.Copy = parse.Copy{Of: "opencode:" + r.id, Rank: int64(r.generation)}
	}
	if r.parent == "" && isSessionID(r.id) {
		b.Resume.Commands = [][]string{{"opencode", "--session", r.id}}
	}
}

// countCopies returns how many messages a fork took from its origin, and says so
// in the session. They have new ids, but keep their times.
func (r *reader) countCopies() (count int) {
	started := r.created.Time()
	for i, m := range r.messages {
		if created := m.created().Time(); created.IsZero() {
			continue
		} else if !created.Before(started) {
			break
		}
		count = i + 1
	}
	if count > 0 {
		r.b.AddNotice(parse.Item{
			Content:   "This session is a fork. The conversation that it copied from the original is left out.",
			Timestamp: started,
			Raw:       fmt.Sprintf(`{"copiedMessages":%d}`, count),
		}, "fork")
	}
	return count
}

// next reads the first of the messages, and any that only make sense with it. It
// returns how many that were.
func (r *reader) next(messages []*message) int {
	if r.generation == tables2 {
		r.typedRow(messages[0])
		return 1
	}
	return r.messageWithParts(messages)
}

// undo marks what the person took back. The client puts files back too, if it
// has snapshots of them, which it makes only in a git repository.
func (r *reader) undo(items []*parse.Item) {
	restored := r.revert.Text("snapshot") != "" || r.revert.Text("diff") != "" || len(r.revert.Get("files").Array()) > 0
	for _, item := range items {
		r.b.Withdraw(item)
		for i, edit := range item.Edits {
			if restored && edit.Status == "" && !item.Failed {
				item.Edits[i].Status = parse.EditUndone
			}
		}
	}
	r.moveOn(false)
}

// moveOn notes that earlier calls wait no more, and whether the agent has work left.
func (r *reader) moveOn(working bool) { r.running, r.b.Working = nil, working }

// item returns an item that comes from this part.
func (p part) item(kind parse.Type, content string, at time.Time) parse.Item {
	return parse.Item{Type: kind, Content: content, Timestamp: at, Raw: string(p.raw)}
}

func (r *reader) meta(p part, at time.Time, label, content string) *parse.Item {
	return r.b.AddMeta(p.item(parse.Meta, content, at), label)
}

func (r *reader) notice(p part, at time.Time, label, content string) *parse.Item {
	return r.b.AddNotice(p.item(parse.Meta, content, at), label)
}

func (r *reader) unknown(p part, at time.Time, kind string) {
	r.b.AddUnknown(p.item(parse.Meta, string(p.raw), at), kind)
}
