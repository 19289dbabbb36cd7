package cursor

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// waitingCall is a call that may wait for the person, if no prompt follows it.
type waitingCall struct {
	parse.Ref
	parse.Pending
}

// addBubbleCall adds the call in a bubble's toolFormerData, and its result.
func (c *chat) addBubbleCall(bubble *parse.Record, data lazyjson.Object) {
	// The model's own arguments are shown if they were saved. The editor's have the same facts by other names.
	params := slices.DeleteFunc(embedded(data.Get("params")).Object(), func(m lazyjson.Member) bool {
		return m.Key == "parsingResult" || m.Key == "codeResults" // what the editor worked out from them
	})
	shown := cmp.Or(embedded(data.Get("rawArgs")), data.Get("rawArgs"))
	if params != nil && (shown.IsNull() || shown == `""` || shown == "{}") {
		shown = params.JSON()
	}
	call := c.addCall(bubble, cmp.Or(data.Text("toolCallId"), bubble.Text("bubbleId")), data.Text("name"), shown, params)

	extra, status := data.Object("additionalData"), data.Text("status")
	saved, binary := embedded(data.Get("result")).Object(), decodeResult(data.Text("toolCallBinary"))
	asks := extra.Text("status") == "pending" || extra.Get("reviewData").Get("status").Text() == "Requested"
	if item := call.Item(); isTask(item.Name) {
		item.Child = sessionID(cmp.Or(saved.Text("agentId"), extra.Text("subagentComposerId"), binary.Get("success").Get("agentId").Text(), taskPrefix+data.Text("toolCallId")))
	}
	// A call can have its result and still be marked as loading.
	if running := status == "loading" && binary == nil; running || asks && call.Item().Questions != nil && saved == nil && binary == nil {
		if wait := c.waitFor(call, slices.Concat(shown.Object(), params)); call.Item().Child == "" {
			wait.Certain = asks
			c.waiting = append(c.waiting, waitingCall{call, wait})
		}
		return
	}

	result := c.resultOf(data, saved, binary, call.Item())
	refused := data.Text("userDecision") == "rejected" || saved.IsTrue("rejected")
	result.failed = result.failed || refused || status == "error" || status == "cancelled" || extra.Text("status") == "error"
	if call.Item().Command != "" && result.exitCode == nil && !result.failed && saved.Has("output") &&
		!saved.Get("notInterrupted").IsFalse() && !saved.IsTrue("isRunningInBackground") {
		result.exitCode = new(0) // which the editor leaves out
	}
	switch {
	case result.text != "":
	case refused:
		result.text = rejectedText
	case status == "cancelled":
		result.text = "Cancelled."
	case extra.IsTrue("isPruned"), saved.Get("totalLinesInFile").Int() > 1:
		result.text = prunedText(extra)
	}
	result.refused = result.refused || refused
	c.addResult(bubble, call, result)
	if c.rejected[bubble.Text("bubbleId")] && !result.failed {
		parse.MarkEdits(call.Item().Edits, parse.EditUndone)
	}
	c.b.Working = status != "cancelled"
}

// resultOf joins what a bubble has of a result. Earlier releases save it as JSON,
// and later ones as a protocol buffer, with little or none of it in the JSON.
func (c *chat) resultOf(data, saved, binary lazyjson.Object, call *parse.Item) result {
	r, more := readResult(saved), readResult(binary)
	if r.text = cmp.Or(r.text, more.text); r.text == "" {
		failure := embedded(data.Get("error")).Object()
		r.text = cmp.Or(failure.Text("clientVisibleErrorMessage"), failure.Text("modelVisibleErrorMessage"), data.Get("error").Display())
	}
	if r.text == "" && saved == nil {
		r.text = data.Get("result").Display()
	}
	r.exitCode, r.diff, r.feedback = cmp.Or(r.exitCode, more.exitCode), cmp.Or(r.diff, more.diff), cmp.Or(r.feedback, more.feedback)
	r.failed, r.refused, r.answers = r.failed || more.failed, r.refused || more.refused, cmp.Or(r.answers, more.answers)

	before, after := saved.Text("beforeContentId"), saved.Text("afterContentId")
	if r.diff == "" && len(call.Edits) == 1 && c.contents[after] != "" && (before == "" || c.contents[before] != "") {
		r.diff = parse.EditFromContents("", c.contents[before].Text(), c.contents[after].Text()).Diff
	}
	return r
}

// prunedText stands for the result of a search or a read, of which the editor keeps only a summary.
func prunedText(summary lazyjson.Object) string {
	var files []string
	for file := range summary.Get("topFiles").Elements() {
		files = append(files, cmp.Or(file.Get("uri").Text(), file.Text()))
	}
	return parse.JoinPresent("\n", strings.Join(files, "\n"), "[Cursor did not keep the full result.]")
}
