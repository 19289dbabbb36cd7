package opencode

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// reader turns a transcript into items.
type reader struct {
	*transcript
	src *parse.Source
	b   *parse.Builder

	prompted bool
	plan     string      // the text of the plan's file, if it is known
	running  []parse.Ref // the calls of the last message that may wait for approval
	failure  string      // the last one reported in this turn
}

var isPlaceholderTitle = regexp.MustCompile(`^(New|Child) session - \d`).MatchString

func (r *reader) read() {
	r.describeSession()
	copies := r.countCopies()
	undoneFrom := slices.IndexFunc(r.messages, func(m *message) bool { return m.id != "" && m.id == r.revert.Text("messageID") })
	if undoneFrom < 0 {
		undoneFrom = len(r.messages)
	}

	for i := copies; i < len(r.messages); {
		before := r.b.Len()
		used := r.next(r.messages[i:])
		if i += used; i > undoneFrom {
			r.undo(before)
		}
	}
	for _, p := range r.unattached {
		r.unknown(p, "unattached part")
	}
	for _, call := range r.running {
		call.Wait(waitFor(call.Item(), r.directory))
	}
}

func (r *reader) describeSession() {
	b := r.b
	b.ID, b.Parent, b.ForkedFrom, b.Cwd = r.id, r.parent, r.forkedFrom, r.directory
	b.StartedAt = r.created.Time()
	// `opencode run` gives its sessions a rule against questions, since nobody is there to answer.
	b.Scripted = r.parent == "" && slices.ContainsFunc(r.permission.Objects(), func(rule lazyjson.Object) bool {
		return rule.Text("permission") == "question" && rule.Text("action") == "deny"
	})
	if !isPlaceholderTitle(r.title) {
		b.Title = r.title
	}
	if r.id != "" {
		b.Copy = parse.Copy{Of: "opencode:" + r.id, Rank: int64(r.generation)}
	}
	if b.Agent = r.client(); r.parent == "" && strings.HasPrefix(r.id, sessionPrefix) {
		b.AddResume(b.Agent+" --session %s", r.id)
	}
	r.describeImport()
}

// countCopies returns how many messages a fork took from its origin, and says so
// in the session. They have new ids, but keep their times.
func (r *reader) countCopies() (count int) {
	started := r.created.Time()
	for i, m := range r.messages {
		if m.Time.IsZero() {
			continue
		} else if !m.Time.Before(started) || r.imported() {
			break
		}
		count = i + 1
	}
	if count > 0 {
		marker := newPart(lazyjson.Value(fmt.Sprintf(`{"copiedMessages":%d}`, count))).at(started)
		r.b.AddNotice(marker, parse.ForkLabel, "This session is a fork. The conversation that it copied from the original is left out.")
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

// undo marks the items from start on as taken back. The client puts files back too, if it
// has snapshots of them, which it makes only in a git repository.
func (r *reader) undo(start int) {
	restored := r.revert.Text("snapshot") != "" || r.revert.Text("diff") != "" || len(r.revert.Get("files").Array()) > 0
	for ref := range r.b.Since(start) {
		ref.SetWithdrawn(true)
		item := ref.Item()
		for i, edit := range item.Edits {
			if restored && edit.Status == "" && !item.Failed && ref.Answered() {
				item.Edits[i].Status = parse.EditUndone
			}
		}
	}
	r.endWaits(false)
}

// endWaits notes that earlier calls wait no more, and whether the agent has work left.
func (r *reader) endWaits(working bool) { r.running, r.b.Working = nil, working }

func (r *reader) unknown(p part, kind string) { r.b.AddUnknown(p, kind, string(p.Raw)) }
