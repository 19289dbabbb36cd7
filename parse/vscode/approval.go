package vscode

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
)

// approval is where a call stands with the person.
type approval int

const (
	allowed approval = iota
	denied
	skipped
	neverRan       // its request ended, or was left, before anyone answered
	streaming      // the model is still writing its arguments
	waiting        // for approval
	perhapsWaiting // saved as denied, in a request that never ended
	resultWaiting  // it ran, and its result may not go to the model yet
)

// The values of isConfirmed.type that are not a kind of yes.
const (
	typeDenied  = 0
	typeSkipped = 5
)

func (a approval) waits() bool { return a == waiting || a == perhapsWaiting || a == resultWaiting }

// refusal says why a call did not run, if it did not and never will.
func (a approval) refusal() string {
	switch a {
	case denied:
		return "Not run: the call was denied."
	case skipped:
		return "Not run: the call was skipped."
	case neverRan:
		return "Not run: the request ended before the call was approved."
	}
	return ""
}

// decideApprovals settles every call of the request. See docs/formats/vscode.md
// for the rules as a table.
func (r *request) decideApprovals() {
	var lastSkipped *call
	described := false // some waiting call has all that an approval dialog needs
	for i, c := range r.calls {
		c.approval = r.approvalOf(c, i == len(r.calls)-1)
		described = described || c.approval == waiting && c.data.exists()
		if c.approval == skipped {
			lastSkipped = c
		}
	}
	if !r.needsInput() {
		return
	}
	for _, c := range r.calls {
		if described && c.approval == waiting && !c.data.exists() {
			c.approval = streaming
		}
	}
	if lastSkipped != nil && !r.hasWaitingCall() && !slices.ContainsFunc(r.parts, isOpenQuestion) {
		lastSkipped.approval = resultWaiting
	}
}

func (r *request) approvalOf(c *call, lastCall bool) approval {
	answer := c.part.get("isConfirmed")
	unfinished := r.open && !r.result.exists() && !r.value.get("isCanceled").isTrue()
	switch kind := answer.get("type").intOr(-1); {
	case kind == typeDenied:
		if unfinished && lastCall && c.dataKind() == "terminal" && !c.data.get("terminalCommandState").exists() {
			return perhapsWaiting
		}
		return denied
	case answer.isFalse():
		if unfinished && c.part.get("isComplete").isFalse() { // how the first releases saved a wait
			return perhapsWaiting
		}
		return denied
	case kind == typeSkipped:
		return skipped
	case answer.exists():
		return allowed
	case !r.open:
		return neverRan
	case r.state == stateRunning:
		return streaming
	}
	return waiting
}

func (r *request) needsInput() bool { return r.open && r.state == stateNeedsInput }

func (r *request) hasWaitingCall() bool {
	return slices.ContainsFunc(r.calls, func(c *call) bool { return c.approval.waits() })
}

// addWaits lists what the person is asked for. The file never says since when.
func (r *request) addWaits() {
	for _, c := range r.calls {
		if c.approval.waits() {
			c.ref.Wait(c.pending())
		}
	}
	if !r.needsInput() || r.hasWaitingCall() {
		return
	}
	// Earlier questions can look open, as an answer alone is not always saved.
	for _, q := range slices.Backward(r.questions) {
		if q.open {
			q.item.Wait(parse.Pending{Reason: q.text, Question: true, Certain: true})
			return
		}
	}
	// The state is saved before the parts, so the two may just be out of step.
	const unexplained = "The chat needs input, but the file does not say for what."
	r.b.AddNotice(r.value.get("modelState"), "question", unexplained).Wait(parse.Pending{Reason: unexplained, Question: true})
}

func (c *call) pending() parse.Pending {
	dialog := c.data.get("confirmation")
	label := dialog.get("cwdLabel")
	reason := cmp.Or(
		plainText(dialog.get("message")),
		plainText(c.data.get("requestUnsandboxedExecutionReason")),
		plainText(c.data.get("requestAllowNetworkReason")),
		plainText(c.data.get("intention")),
		plainText(c.part.get("invocationMessage")),
	)
	if input := c.data.get("rawInput"); input.isObject() {
		var fields []string
		for _, field := range input.expand() {
			fields = append(fields, field.key+": "+field.lazy().Display())
		}
		reason += "\n" + parse.Excerpt(strings.Join(fields, ", "), maxInputRunes)
	}
	if c.approval == resultWaiting {
		reason = "The result awaits approval. " + reason
	}
	return parse.Pending{
		Command: strings.Clone(dialog.get("commandLine").str()),
		Cwd:     strings.Clone(cmp.Or(label.str(), fileOf(label), fileOf(c.data.get("cwd")), c.data.get("cwd").str())),
		Reason:  strings.Clone(strings.TrimSpace(reason)),
		Certain: c.approval != perhapsWaiting,
	}
}

// maxInputRunes is how much of a tool's input goes into the reason for a wait.
const maxInputRunes = 500
