package gemini

import (
	"strings"
	"time"

	"turnlog/parse"
)

// compression tells the client's copies from new messages. It writes a summary,
// a canned answer and the last turns again as ordinary lines with new ids, and
// then a patch that removes the originals.
type compression struct {
	current *summary        // of the compression under way
	seen    map[string]bool // the ids of the summaries so far
}

// summary is the start of one compression.
type summary struct {
	time    time.Time
	patched bool // the patch has come
}

// classify returns the kind of a message whose id is new.
func (c *compression) classify(e *entry) entryKind {
	switch kind := e.Text("type"); {
	case e.isSnapshot():
		if c.current = (&summary{time: e.Time}); c.isNew(e) {
			return snapshotEntry
		}
		return repeatedEntry
	case kind == "user" || kind == "gemini" && !e.isResponse():
		e.after = c.current
	default:
		c.current = nil
	}
	return messageEntry
}

func (c *compression) finish() {
	if c.current != nil {
		c.current.patched, c.current = true, nil
	}
}

// isCopy reports whether a compression wrote the message again under a new id. If the
// patch was lost or is yet to be written, only the time shows where the copies stop.
func (e *entry) isCopy() bool {
	const copyingTakes = time.Second // which is ample: the client stamps them all in one go
	return e.after != nil && (e.after.patched || !e.Time.After(e.after.time.Add(copyingTakes)))
}

// isNew is false for a summary that is only written again, as on each resume.
func (c *compression) isNew(snapshot *entry) bool {
	id := snapshot.Clone("id")
	if c.seen[id] {
		return false
	}
	if c.seen == nil {
		c.seen = map[string]bool{}
	}
	c.seen[id] = true
	return true
}

// isSnapshot allows for the notes that the model is asked to make before the summary.
func (e *entry) isSnapshot() bool {
	text := e.openingText()
	return strings.HasPrefix(text, "<state_snapshot>") || strings.HasPrefix(text, "<scratchpad>") && strings.Contains(text, "<state_snapshot>")
}

var withHeadings = parse.Headings(
	"Overall goal", "Active constraints", "Key knowledge", "Artifact trail", "File system state", "Recent actions", "Task state", "Current plan")
