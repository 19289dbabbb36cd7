package claude

import (
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// queue follows what was typed while the agent was busy. Most of it comes back
// as a user record or an attachment, and is shown from there. Clients around
// 2.1.42 wrote neither for a message handed over in mid-turn.
type queue struct {
	waiting  []*record // enqueue records
	removed  []*record // taken off the queue since the last reply
	attached bool      // an attachment has delivered them
	dequeued bool      // the next prompt comes from the queue
}

func (r *reader) queueOperation(rec *record) {
	q := &r.queue
	switch operation := rec.Text("operation"); operation {
	case "enqueue":
		q.waiting = append(q.waiting, rec)
	case "dequeue":
		q.take(rec.Get("content"))
		q.dequeued = true
	case "remove":
		reason := rec.Text("reason")
		if message := q.take(rec.Get("content")); message != nil && (reason == "" || reason == "absorbed_mid_turn") {
			q.removed = append(q.removed, message)
		}
	case "popAll": // back into the editor
		q.waiting = nil
	default:
		r.unknown(rec, "queue-operation/"+operation)
	}
}

// take removes the message with this content, or else the oldest.
func (q *queue) take(content lazyjson.Value) *record {
	if len(q.waiting) == 0 {
		return nil
	}
	return takeMatch(&q.waiting, func(message *record) bool { return message.Get("content") == content })
}

// maxQueueSearch bounds the search for an entry that leaves a queue out of turn.
const maxQueueSearch = 64

// takeMatch removes from a non-empty queue the first match, or else the first entry.
func takeMatch[T any](queue *[]T, matches func(T) bool) T {
	front := (*queue)[:min(len(*queue), maxQueueSearch)]
	i := max(0, slices.IndexFunc(front, matches))
	entry := front[i]
	copy(front[1:], front[:i])
	*queue = (*queue)[1:]
	return entry
}

// queuedCommand reads the attachment that delivers a message in mid-turn.
func (r *reader) queuedCommand(rec *record, attachment lazyjson.Object) {
	r.queue.attached = true
	c := rec.Body(attachment.Get("prompt"))
	switch mode := attachment.Text("commandMode"); mode {
	case "prompt", "":
		r.input(rec, c, attachment)
	case "task-notification":
		r.notification(rec, strings.TrimSpace(c.Text()))
	default:
		r.b.AddMeta(rec, "queued "+parse.Label(mode), unwrap(c.Text()))
	}
}

// beforeReply settles the queue when the model starts to answer.
func (r *reader) beforeReply() {
	r.deliverQueued()
	r.queue.dequeued = false
}

// deliverQueued shows the messages that left the queue without another trace.
func (r *reader) deliverQueued() {
	removed, attached := r.queue.removed, r.queue.attached
	r.queue.removed, r.queue.attached = nil, false
	if attached {
		return
	}
	for _, message := range removed {
		if message.Has("content") {
			delivered := &record{message.Record, message.kind, r.tree.end()}
			r.input(delivered, message.Body(message.Get("content")), nil)
		}
	}
}

// beforePrompt settles the queue when a prompt arrives as a user record.
func (r *reader) beforePrompt(text string) {
	isThis := func(message *record) bool { return message.Text("content") == text }
	r.queue.removed = slices.DeleteFunc(r.queue.removed, isThis)
	// A prompt that overtakes the queue comes from a client started anew. A
	// later "remove" is not about what the old one left behind.
	if !r.queue.dequeued {
		r.queue.waiting = slices.DeleteFunc(r.queue.waiting, isThis)
		r.abandonQueue()
	}
	r.deliverQueued()
}

// abandonQueue keeps the messages that the model never got, as meta items.
func (r *reader) abandonQueue() {
	for _, message := range r.queue.waiting {
		r.b.AddMeta(message, "queued message", unwrap(message.Body(message.Get("content")).Text()))
	}
	r.queue.waiting = nil
}
