package vscode

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
)

// The values of a request's modelState.
const (
	stateMissing    = -1 // before about 1.107
	stateRunning    = 0
	stateComplete   = 1
	stateCancelled  = 2
	stateFailed     = 3
	stateNeedsInput = 4
)

// request is a prompt and the response to it, while they become a turn.
type request struct {
	*chat
	value  *node
	result *node // written when the request ends
	parts  []*node
	state  int
	model  string
	// open says that this is the last request, and that it had not ended when it was saved.
	open bool
	// undoneFrom is the index of the first part that the person undid, or -1.
	undoneFrom int

	calls     []*call
	questions []question
	prose     prose
	changes   changes
}

func (c *chat) addRequest(value *node, last bool) {
	if !value.exists() {
		return
	}
	if c.b.Cwd == "" {
		c.b.Cwd = cmp.Or(recordedFolders(value)...)
	}
	if folders := recordedFolders(value); len(folders) > 1 {
		for _, dir := range folders {
			c.b.AddFolder(dir)
		}
	}
	level := value.get("modeInfo", "permissionLevel").str()
	c.b.AutoApproves = level == "autoApprove" || level == "autopilot"
	r := &request{chat: c, value: value, result: value.get("result")}
	r.state = value.get("modelState", "value").intOr(stateMissing)
	if response := value.get("response"); response.isArray() {
		r.parts = slices.Collect(response.items())
	} else if response.exists() {
		r.parts = []*node{response}
	}
	r.model = r.findModel()
	r.undoneFrom = r.findUndone()
	// The end of a snapshot that was cut short says nothing about how the request ended.
	r.open = last && !r.ended() && r.undoneFrom < 0 && !(c.snapshot && c.damaged)

	r.addPrompt()
	r.addResponse()
	r.addEnding()
	r.addWaits()
	r.addTokens()
	c.b.Working = r.open
	c.b.ActiveAt(r.endedAt())
}

func (r *request) ended() bool {
	if r.state == stateMissing || r.state == stateRunning { // the result is saved before the state
		return r.result.exists() || r.value.get("isCanceled").isTrue() || r.errorDetails().exists()
	}
	return r.state != stateNeedsInput
}

func (r *request) endedAt() time.Time {
	if t := r.value.get("modelState", "completedAt").time(); !t.IsZero() {
		return t
	}
	const longest = 30 * 24 * time.Hour // beyond this the figure is no duration
	started, elapsed := r.value.get("timestamp").time(), r.result.get("timings", "totalElapsed").intOr(0)
	if started.IsZero() || elapsed <= 0 || int64(elapsed) > longest.Milliseconds() {
		return time.Time{}
	}
	return started.Add(time.Duration(elapsed) * time.Millisecond)
}

// findUndone handles both ways of undoing: a whole request, or back to one of
// the stops between its edits.
func (r *request) findUndone() int {
	mark := r.value.get("shouldBeRemovedOnSend")
	if (!mark.exists() || mark.isFalse()) && !r.value.get("isHidden").isTrue() {
		return -1
	}
	stop := mark.get("afterUndoStop").str()
	return 1 + slices.IndexFunc(r.parts, func(part *node) bool {
		return stop != "" && part.get("kind").str() == "undoStop" && part.get("id").str() == stop
	})
}

// findModel prefers the model that ran to the one asked for, which may be "auto".
func (r *request) findModel() string {
	metadata := r.result.get("metadata")
	if resolved := metadata.get("resolvedModel").str(); resolved != "" {
		return resolved
	}
	asked := r.value.get("modelId").str()
	if _, name, hasVendor := strings.Cut(asked, "/"); hasVendor {
		asked = name
	}
	if asked != "auto" {
		return asked
	}
	for _, part := range r.parts {
		if part.get("kind").str() == "autoModeResolution" {
			return cmp.Or(part.get("resolvedModel").str(), part.get("resolved", "id").str(), asked)
		}
	}
	return cmp.Or(metadata.get("toolCallRounds").at(0).get("modelId").str(), asked)
}

func (r *request) errorDetails() *node {
	return firstOf(r.result.get("errorDetails"), r.value.get("responseErrorDetails"))
}

// addEnding says why a response stopped, if it did not simply finish.
func (r *request) addEnding() {
	details := r.errorDetails()
	source := firstOf(details, r.value.get("modelState"), r.value.get("isCanceled"))
	cancelled := r.state == stateCancelled || r.value.get("isCanceled").isTrue()
	var notice parse.Ref
	switch {
	case r.state == stateCancelled && r.snapshot && !r.result.exists():
		notice = r.b.AddNotice(source, "cancelled", "The request was cancelled, or had not finished when the chat was saved.")
	case details.get("code").str() == "canceled" || cancelled && !details.exists():
		notice = r.b.AddNotice(source, "cancelled", "The request was cancelled.")
	case details.exists() || r.state == stateFailed:
		notice = r.b.AddError(source, "error", cmp.Or(stripMarkdown(details.get("message").str()), "The request failed."))
	default:
		return
	}
	notice.Item().Timestamp = r.endedAt()
}
