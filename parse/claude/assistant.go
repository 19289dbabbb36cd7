package claude

import (
	"strings"

	"turnlog/parse"
)

const (
	// syntheticModel is the model name on replies that the client wrote itself.
	syntheticModel = "<synthetic>"
	// noContent is what old clients saved in place of an empty text.
	noContent = "(no content)"
)

// assistant reads one line of a response: usually a single block of it.
func (r *reader) assistant(rec *record) {
	message := rec.Get("message").Object()
	if !message.Has("content") {
		r.unknown(rec, "assistant without content")
		return
	}
	if rec.place.thread == "" {
		r.beforeReply()
	}
	r.tree.advance(rec)
	model := message.Text("model")
	if model == syntheticModel || rec.IsTrue("isApiErrorMessage") {
		r.syntheticReply(rec, rec.Body(message.Get("content")).Text())
		return
	}
	resp, starts := r.response(rec, speaker{thread: rec.place.thread}, rec.Fields, message)
	if r.hasActivity = true; starts {
		r.calls.supersede(rec.place.thread)
	}
	if starts && rec.place.thread == "" {
		r.dismissPlan()
		if r.origins.moving, r.scheduled = false, false; r.idleContext.Exists() {
			r.idleContext.Item().Notice = true
		}
	}

	// Old clients leave stop_reason null, so the last block has to tell whether
	// more is to come.
	finished := true
	body := message.Get("content")
	r.addProse(rec, &resp.replies, parse.Assistant, body.Text(), model)
	for element := range body.Elements() {
		block := element.Object()
		kind := block.Text("type")
		switch kind {
		case "text":
			r.addProse(rec, &resp.replies, parse.Assistant, block.Text("text"), model)
		case "thinking":
			r.addProse(rec, &resp.thoughts, parse.Thought, block.Text("thinking"), model)
		case "redacted_thinking":
		case "tool_use":
			r.toolUse(rec, block)
		case "server_tool_use", "mcp_tool_use":
			r.calls.markStarted(block.Text("id"))
			r.toolUse(rec, block)
		default:
			if strings.HasSuffix(kind, "_tool_result") {
				r.serverResult(rec, block)
			} else {
				r.unknown(rec, "assistant/"+kind)
			}
		}
		finished = kind == "text"
	}
	switch message.Text("stop_reason") {
	case "tool_use", "pause_turn":
		finished = false
	case "refusal":
		finished = true
	}
	r.setWorking(rec, !finished)
}

// proseBlocks is the replies or the thoughts of one response. Most clients write each block
// once, but some write the whole response so far on every line.
type proseBlocks struct {
	items []parse.Ref
	line  int // the latest
	next  int // how many blocks that line has had
}

// addProse adds a block, unless it is a later state of the block in the same place on an earlier line.
func (r *reader) addProse(rec *record, said *proseBlocks, kind parse.Type, text, model string) {
	if text = trimLines(text); text == noContent || text == "" {
		return
	}
	if said.line != rec.Line {
		said.line, said.next = rec.Line, 0
	}
	place := said.next
	if said.next++; place < len(said.items) {
		if earlier := said.items[place].Item(); strings.HasPrefix(text, earlier.Content) {
			if len(text) > len(earlier.Content) {
				earlier.Content, earlier.Line, earlier.Record = strings.Clone(text), rec.Line, rec.Span()
			}
			return
		}
	}
	item := rec.Item(kind, text)
	item.Model = model
	said.items = append(said.items[:min(place, len(said.items))], r.b.Add(item))
}

func (r *reader) syntheticReply(rec *record, text string) {
	if rec.IsTrue("isApiErrorMessage") || rec.Text("error") != "" || strings.HasPrefix(text, "API Error") {
		r.b.AddError(rec, "API error", text)
	} else {
		r.b.AddMeta(rec, "client reply", text).Item().Notice = text != "No response requested." && text != noContent && text != ""
	}
	r.stop(rec)
}
