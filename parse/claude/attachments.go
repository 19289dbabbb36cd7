package claude

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
)

// maxContextRunes bounds the text kept of an attachment. They are mostly the
// system prompt and tool manuals, alike in every session.
const maxContextRunes = 200

// maxAttachedFiles bounds the files listed on one prompt. Each also has a meta item.
const maxAttachedFiles = 100

// attachment reads context that the client gave the model.
func (r *reader) attachment(rec *record) {
	attachment := rec.Get("attachment").Object()
	kind := attachment.Text("type")
	if kind == "queued_command" {
		r.queuedCommand(rec, attachment)
		return
	}
	summary := cmp.Or(attachment.Text("filename"), attachment.Text("path"), attachment.Text("date"))
	if strings.HasPrefix(kind, "hook_") {
		summary = parse.JoinPresent(": ", attachment.Text("hookName"), parse.Excerpt(attachment.Text("content"), maxContextRunes))
	}
	r.b.AddMeta(rec, cmp.Or(parse.Label(kind), "attachment"), summary)
	if kind == "file" && r.prompt.Exists() && mentions(r.prompt.Item(), summary) {
		r.prompt.Item().Paths = append(r.prompt.Item().Paths, strings.Clone(summary))
	}
}

// mentions tells a file that a prompt named with @ from one that the client
// restored after a compaction.
func mentions(prompt *parse.Item, path string) bool {
	return path != "" && len(prompt.Paths) < maxAttachedFiles && !slices.Contains(prompt.Paths, path) &&
		strings.Contains(prompt.Content, "@") && strings.Contains(prompt.Content, parse.BaseName(path))
}
