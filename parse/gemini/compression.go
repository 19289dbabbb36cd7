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
	snapshot *entry // of the compression under way
	copies   []*entry
	seen     map[string]bool // the ids of the summaries so far
}

// classify returns the kind of a message whose id is new.
func (c *compression) classify(e *entry) entryKind {
	kind := e.Text("type")
	switch {
	case e.isSnapshot():
		c.abandon()
		c.snapshot = e
		if c.isNew(e) {
			return snapshotEntry
		}
		return copiedEntry
	case c.snapshot != nil && (kind == "user" || kind == "gemini" && !e.isResponse()):
		c.copies = append(c.copies, e)
		return copiedEntry
	}
	c.abandon()
	return messageEntry
}

func (c *compression) finish() { c.snapshot, c.copies = nil, nil }

// copyingTakes is ample: the client stamps all the copies in one go.
const copyingTakes = time.Second

// abandon ends a compression whose patch was lost or is yet to be written. Only
// the time then shows where the copies stop.
func (c *compression) abandon() {
	if c.snapshot != nil {
		last := c.snapshot.time.Add(copyingTakes)
		for _, e := range c.copies {
			if e.time.After(last) {
				e.kind = messageEntry
			}
		}
	}
	c.finish()
}

// isNew is false for a summary that is only written again, as on each resume.
func (c *compression) isNew(snapshot *entry) bool {
	id := snapshot.Kept("id")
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

// snapshotHeadings turns the tags of a summary's sections into words.
var snapshotHeadings = func() *strings.Replacer {
	var pairs []string
	for _, heading := range []string{
		"Overall goal", "Active constraints", "Key knowledge", "Artifact trail", "File system state", "Recent actions", "Task state", "Current plan",
	} {
		tag := strings.ReplaceAll(strings.ToLower(heading), " ", "_")
		pairs = append(pairs, "<"+tag+">", heading+": ", "</"+tag+">", "\n")
	}
	return strings.NewReplacer(pairs...)
}()

func (e *entry) summary() string {
	return strings.TrimSpace(snapshotHeadings.Replace(parse.TaggedToLast(e.openingText(), "state_snapshot")))
}
