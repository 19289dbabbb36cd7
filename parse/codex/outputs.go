package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

func (r *reader) addOutput(rec record) {
	id := cmp.Or(rec.body.Text("call_id"), rec.body.Text("id"))
	c := r.tools.byID[id]
	if c == nil { // its line is broken, or in the file that this one continues
		c = &call{item: &parse.Item{}}
	}
	result := outcomeOf(rec, c)
	r.b.Working = r.b.Working && (r.inTask || !result.aborted)

	item := rec.item(parse.ToolOutput, result.text)
	item.CallID, item.Images = id, result.images
	item.Failed, item.ExitCode = result.failed, result.exitCode
	result.text = r.b.Add(item).Content

	c.answered = true
	r.follow(c, result)
	if polled := c.polls; polled != nil {
		r.follow(polled, result)
		polled.item.ExitCode = cmp.Or(polled.item.ExitCode, result.exitCode)
		polled.item.Failed = polled.item.Failed || result.failed && (result.exitCode != nil || polled.script != nil)
	} else if result.handle != "" {
		r.tools.running[result.handle] = c
	}
	r.settleShellEdits(rec, c, result)
}

// follow notes an output of a call, which is its own or that of a poll.
func (r *reader) follow(c *call, result outcome) {
	if c.complete = c.complete || result.handle == "" && !result.aborted; c.complete {
		r.dropStandIn(c)
	} else {
		c.shown = append(c.shown, result.text)
	}
	if c.script != nil {
		c.script.noteResult(result)
	}
}

func outcomeOf(rec record, c *call) outcome {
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
		texts = ran.tidy(texts, &result)
	}
	for _, found := range rec.body.Get("tools").Objects() { // by a tool search
		texts = append(texts, found.Text("name"))
	}
	result.text = joinLines(texts)

	// JSON that a command printed stays as it is.
	if c.item.Command == "" && c.polls == nil && c.script == nil && c.item.Name != "write_stdin" {
		var child string
		result.unwrapMCP(rec)
		result.text, child = describeAnswer(c.item.Name, result.text)
		c.item.Child = cmp.Or(c.item.Child, child)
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
func (r *reader) settleShellEdits(rec record, c *call, result outcome) {
	if len(c.item.Edits) == 0 || c.item.Command == "" {
		return
	}
	switch applied := strings.Contains(result.text, patchSucceeded); {
	case !applied && patchFailedIn(result.text):
		parse.MarkEdits(c.item.Edits, parse.EditFailed)
	case applied && (c.item.Failed || result.handle != ""):
		// The edits of a failed call count as failed, so these get a call of their own.
		patch := rec.item(parse.ToolCall, "")
		patch.Name, patch.ParentCallID = "apply_patch", c.item.CallID
		patch.Edits, c.item.Edits = c.item.Edits, nil
		r.b.Add(patch)
	}
}
