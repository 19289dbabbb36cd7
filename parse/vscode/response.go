package vscode

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// addResponse turns the parts of a response into items, in their order.
func (r *request) addResponse() {
	r.collectCalls()
	unmatched := r.matchRounds()
	r.decideApprovals()

	callAt := make(map[int]*call, len(r.calls))
	outputsAfter := make(map[int][]*call, len(r.calls))
	for _, c := range r.calls {
		callAt[c.index] = c
		outputsAfter[c.lastIndex] = append(outputsAfter[c.lastIndex], c)
	}
	for i, part := range r.parts {
		r.changes.undone = r.undoneFrom >= 0 && i >= r.undoneFrom
		if c := callAt[i]; c != nil {
			r.prose.end()
			r.addCall(c)
		} else {
			r.addPart(part)
		}
		for outputs := outputsAfter[i]; len(outputs) > 0; outputs = outputs[:len(outputs)-1] {
			r.addOutput(outputs[len(outputs)-1]) // the innermost call ends first
		}
	}
	if reply := r.prose.end(); reply != nil {
		reply.Timestamp = r.endedAt()
	}
	r.settleChanges()
	for _, round := range unmatched {
		r.addUnmatched(round)
	}
}

// addPart adds any part but a call.
func (r *request) addPart(part *node) {
	switch kind := part.get("kind").str(); kind {
	case "":
		if text := firstOf(part.get("value"), part); text.isString() {
			r.replyFor(part).write(text.str())
		} else {
			r.addUnknown(part, "part")
		}
	case "markdownVuln", "markdownContent":
		r.replyFor(part).write(markdownOf(part.get("content")))
	case "inlineReference":
		r.replyFor(part).writeCode(referenceLabel(part))
	case "codeblockUri":
		r.prose.inEditFence = true
	case "thinking":
		r.addThought(part)
	case "textEditGroup", "notebookEditGroup", "workspaceEdit", "externalEdit":
		r.addEditPart(part, kind)
	case "questionCarousel", "confirmation", "elicitationSerialized", "elicitation", "planReview":
		r.prose.end()
		r.addQuestion(part, kind)
	case "warning", "info", "systemNotification":
		r.prose.end()
		r.b.AddNotice(part, strings.Replace(kind, "systemNotification", "notification", 1), plainText(part.get("content")))
	case "progressTaskSerialized", "progressTask", "progressMessage":
		r.prose.end()
		r.b.AddMeta(part, "progress", plainText(part.get("content")))
	case "prepareToolInvocation", "mcpServersStarting", "undoStop", "autoModeResolution":
		// Bookkeeping.
	case callKind:
		// A copy that collectCalls found to be outdated.
	default:
		r.addUnknown(part, kind)
	}
}

// replyFor returns the reply that this part continues or begins.
func (r *request) replyFor(part *node) *prose {
	if r.prose.item == nil {
		r.prose.item = r.b.Add(parse.Item{Type: parse.Assistant, Line: part.line(), Model: r.model}).Item()
	}
	r.prose.sources = append(r.prose.sources, part.json())
	return &r.prose
}

func (r *request) addThought(part *node) {
	value := part.get("value")
	text := value.str()
	if value.isArray() {
		text = strings.Join(texts(value), "\n\n")
	}
	if text = strings.TrimSpace(text); text != "" {
		r.prose.end()
		r.b.Add(part.Item(parse.Thought, text))
	}
}

// addUnknown shows a part by its text, if it has any, or else as it is.
func (r *request) addUnknown(part *node, kind string) {
	r.prose.end()
	blocked := part.get("stopReason") // by a hook
	text := firstOf(blocked, part.get("systemMessage"), part.get("content"), part.get("message"),
		part.get("title"), part.get("command", "title"))
	r.b.AddUnknown(part, kind, cmp.Or(plainText(text), part.json())).Item().Notice = blocked.str() != ""
}

// referenceLabel names a file, a place in one, or a symbol.
func referenceLabel(part *node) string {
	target := part.get("inlineReference")
	return cmp.Or(part.get("name").str(), target.get("name").str(), uriLabel(uriOf(target)))
}
