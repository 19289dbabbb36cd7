package claude

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
)

// repeats are the types of record that only say again what others say.
var repeats = map[string]bool{
	"agent-name":        true,
	"api-request":       true,
	"api-request-blob":  true,
	"api-request-shape": true,
	"cost-state":        true,
	"declined-call":     true,
	"last-prompt":       true,
	"tools-used":        true,
}

// stateFields has the types of record in which the client saves its state, each
// with the field that is worth showing, if there is one.
var stateFields = map[string]string{
	"api-request-route":     "provider",
	"atis-latch":            "",
	"bridge-session":        "",
	"continued-in":          "continuedInSessionId",
	"file-history-delta":    "trackingPath",
	"file-history-snapshot": "",
	"mode":                  "mode",
	"permission-mode":       "permissionMode",
	"relocated":             "relocatedCwd",
	"tag":                   "tag",
	"worktree-state":        "",
}

func (r *reader) bookkeeping(rec *record) {
	field, isState := stateFields[rec.kind]
	switch {
	case repeats[rec.kind]:
	case rec.kind == "pr-link":
		r.pullRequestLink(rec)
	case !isState:
		r.unknown(rec, rec.kind)
	case r.states[rec.kind] != rec.Raw: // the client saves it again and again
		r.states[rec.kind] = rec.Raw
		r.noteState(rec)
		r.b.AddMeta(rec, parse.Label(rec.kind), rec.Text(field))
	}
}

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
	gist := cmp.Or(attachment.Text("filename"), attachment.Text("path"), attachment.Text("date"))
	if strings.HasPrefix(kind, "hook_") {
		gist = parse.JoinPresent(": ", attachment.Text("hookName"), parse.Excerpt(attachment.Text("content"), maxContextRunes))
	}
	r.b.AddMeta(rec, cmp.Or(parse.Label(kind), "attachment"), gist)
	if kind == "file" && r.prompt.Exists() && mentions(r.prompt.Item(), gist) {
		r.prompt.Item().Paths = append(r.prompt.Item().Paths, strings.Clone(gist))
	}
}

// mentions tells a file that a prompt named with @ from one that the client
// restored after a compaction.
func mentions(prompt *parse.Item, path string) bool {
	return path != "" && len(prompt.Paths) < maxAttachedFiles && !slices.Contains(prompt.Paths, path) &&
		strings.Contains(prompt.Content, "@") && strings.Contains(prompt.Content, parse.BaseName(path))
}
