package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

func (r *reader) addOutput(rec *record) {
	id := cmp.Or(rec.body.Text("call_id"), rec.body.Text("id"))
	c := r.tools.byID.Get(id)
	callItem := &parse.Item{}
	if c == nil { // its line is broken, or in the file that this one continues
		c = &call{}
	} else {
		callItem = c.Item()
	}
	result := outcomeOf(rec, c, callItem)
	r.b.Working = r.b.Working && (r.inTask || !result.aborted)

	item := rec.Item(parse.ToolOutput, result.text)
	item.CallID, item.Images = id, result.images
	item.Failed, item.ExitCode = result.failed, result.exitCode
	r.b.Add(item)

	c.follow(result)
	if polled := c.polls; polled != nil {
		if polled.follow(result); polled.Exists() && (result.exitCode != nil || polled.script != nil) {
			started := polled.Item()
			started.ExitCode, started.Failed = cmp.Or(started.ExitCode, result.exitCode), started.Failed || result.failed
		}
		if r.tools.running.Has(result.handle) {
			r.tools.running.Put(result.handle, r.tools.running.Get(result.handle)) // so that it stays known while it is polled
		}
	} else if result.handle != "" {
		c.command = callItem.Command
		r.tools.running.Put(result.handle, c)
	}
	r.settleShellEdits(rec, callItem, result)
}

// follow notes an output of a call, which is its own or that of a poll.
func (c *call) follow(result outcome) {
	if c.complete = c.complete || result.handle == "" && !result.aborted; c.complete {
		c.dropProvisional()
	} else if c.shown = append(c.shown, digestOf(result.text)); c.provisional.Exists() {
		c.provisional.Item() // which has less to show now
	}
	if c.script != nil {
		c.script.noteResult(result)
	}
}

func outcomeOf(rec *record, c *call, item *parse.Item) outcome {
	output := rec.body.Get("output")
	wrapper := output.Object()
	parts, images := rec.parts(cmp.Or(wrapper.Get("content"), output))
	first := cmp.Or(parts...).Text()
	if len(parts)+len(images) == 0 && !output.IsNull() && output != "[]" {
		first = string(output) // of a shape that is new to us
	}
	result := readOutput(first)
	result.images, result.failed = images, result.failed || wrapper.Get("success") == "false"

	texts := []string{result.text}
	for _, part := range parts[min(1, len(parts)):] {
		texts = append(texts, part.Text())
	}
	if ran := cmp.Or(c.polls, c).script; ran != nil {
		texts = ran.withoutRepeats(texts, &result)
	}
	for _, found := range rec.body.Get("tools").Objects() { // by a tool search
		texts = append(texts, found.Text("name"))
	}
	result.text = joinLines(texts)

	// JSON that a command printed stays as it is.
	if item.Command == "" && c.polls == nil && c.script == nil && item.Name != "write_stdin" {
		var child string
		result.unwrapMCP(rec)
		answerQuestions(item, result.text)
		result.text, child = describeAnswer(item.Name, result.text)
		item.Child = cmp.Or(item.Child, child)
	}
	return result
}

// joinLines joins texts so that each starts on a line of its own.
func joinLines(texts []string) string {
	if len(texts) == 1 {
		return texts[0]
	}
	var joined strings.Builder
	for _, text := range texts {
		if text != "" && joined.Len() > 0 && !strings.HasSuffix(joined.String(), "\n") {
			joined.WriteByte('\n')
		}
		joined.WriteString(text)
	}
	return joined.String()
}

// What apply_patch prints.
const patchSucceeded = "Success. Updated the following files:"

var patchComplaints = []string{"apply_patch verification failed", "Failed to find expected lines", "Invalid patch", "patch rejected"}

func patchFailedIn(output string) bool {
	for _, complaint := range patchComplaints {
		if strings.Contains(output, complaint) {
			return true
		}
	}
	return false
}

// settleShellEdits judges a patch that was only a part of a shell script, whose
// exit code is that of its last command.
func (r *reader) settleShellEdits(rec *record, item *parse.Item, result outcome) {
	if len(item.Edits) == 0 || item.Command == "" {
		return
	}
	switch applied := strings.Contains(result.text, patchSucceeded); {
	case !applied && patchFailedIn(result.text):
		parse.MarkEdits(item.Edits, parse.EditFailed)
	case applied && (item.Failed || result.handle != ""):
		// The edits of a failed call count as failed, so these get a call of their own.
		patch := rec.Item(parse.ToolCall, "")
		patch.Name, patch.ParentCallID = "apply_patch", item.CallID
		patch.Edits, item.Edits = item.Edits, nil
		r.b.Add(patch)
	}
}
