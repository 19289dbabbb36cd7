package codex

import (
	"slices"
	"strings"

	"turnlog/parse"
)

// eventless follows the messages that have had no event. Some front ends save only
// what the model saw, which is then shown as the conversation. Codex itself
// saves an event too, before or after, so that is known only once the task has moved on.
type eventless struct {
	prompt  parse.Ref // the last user message that no event has claimed, so far shown as context
	ordinal int       // of its record
	images  []parse.Image
	held    []heldProse // the replies and thoughts since then
	active  bool        // the model has said or done something since then

	promptEvent, replyEvent, thoughtEvent bool // the current task has had one
	anyPromptEvent                        bool // the file has
}

// heldProse is an item that is not shown unless its event fails to come.
type heldProse struct {
	item parse.Ref
	kind parse.Type
}

func (r *reader) holdProse(rec *record, kind parse.Type, text string) {
	e := &r.eventless
	if strings.TrimSpace(text) == "" || e.replyEvent || r.reviewing || r.review.Exists() {
		return
	}
	item := rec.Item(kind, text)
	if e.active = true; kind == parse.Assistant {
		item.Model = r.model
	}
	held := r.b.Add(item)
	held.Drop()
	e.held = append(e.held, heldProse{held, kind})
}

// forgetSummary is for a compaction, whose summary is saved first as a reply with no event.
func (e *eventless) forgetSummary(summary string) {
	if last := len(e.held) - 1; last >= 0 && strings.Contains(summary, strings.TrimSpace(e.held[last].item.Item().Content)) {
		e.held = e.held[:last]
	}
}

// showEventless shows the messages whose events can no longer be expected.
func (r *reader) showEventless() {
	e := &r.eventless
	replied := slices.ContainsFunc(e.held, func(h heldProse) bool { return h.kind == parse.Assistant })
	for _, h := range e.held {
		if h.kind == parse.Assistant || !e.thoughtEvent {
			h.item.Item().Type = h.kind
		}
	}
	if e.prompt.Exists() && e.active && !e.promptEvent && (replied || !e.anyPromptEvent) {
		prompt := e.prompt.Item()
		if prompt.Type, prompt.Name, prompt.Images = parse.User, "", e.images; r.header.subAgent {
			prompt.Origin = parse.FromAgent
		}
		r.shapePrompt(prompt, prompt.Content)
		r.noteTurn(e.prompt, e.ordinal)
		r.prompts.readable, r.prompts.copies = true, nil
		r.b.Renumbering.Added = append(slices.Clip(r.b.Renumbering.Added), r.prompts.turns)
	}
	e.prompt, e.held, e.active = parse.Ref{}, nil, false
}
