package claude

import (
	"turnlog/parse"
)

// repeats are the types of record that only say again what others say.
var redundantTypes = map[string]bool{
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
	case redundantTypes[rec.kind]:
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
