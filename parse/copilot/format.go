// Package copilot reads the sessions of GitHub Copilot CLI. For Copilot's chat
// in the editor, see package vscode.
package copilot

import (
	"path/filepath"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Format describes Copilot CLI to the rest of turnlog.
var Format = &parse.Format{
	Name:       "copilot",
	Label:      "Copilot CLI",
	Version:    4,
	Roots:      roots,
	Claims:     claims,
	Owns:       owns,
	Skips:      skips,
	Recognises: recognises,
	Read:       read,
	OwnFiles:   []string{".copilot/session-state"},
	AppendOnly: true,
}

const (
	homeDir       = ".copilot"
	sessionsDir   = "session-state"
	legacyDir     = "history-session-state"
	eventsName    = "events.jsonl"
	workspaceName = "workspace.yaml"
)

func roots(env parse.Env) []parse.Root {
	home := env.Variable("COPILOT_HOME", homeDir)
	return parse.Roots(home.Root("copilot", sessionsDir), home.Optional().Root("copilot-history", legacyDir))
}

func claims(path string) bool { return filepath.Base(path) == eventsName || owns(path) }

func owns(path string) bool {
	switch name := filepath.Base(path); filepath.Ext(name) {
	case ".jsonl":
		return parse.Ancestor(path, 1) == sessionsDir || name == eventsName && parse.Ancestor(path, 2) == sessionsDir
	case ".json":
		return strings.HasPrefix(name, "session_") && parse.Ancestor(path, 1) == legacyDir
	}
	return false
}

// skips leaves out the folders inside a session's own, where the agent keeps
// checkpoints and files of any kind.
func skips(dir string) bool {
	name, parent := parse.Ancestor(dir, 0), parse.Ancestor(dir, 1)
	if parent == homeDir {
		return name == "pkg" || name == "logs"
	}
	return parse.Ancestor(dir, 2) == sessionsDir && parse.IsUUID(parent) && filepath.Ext(name) == ""
}

func recognises(head string) parse.Match {
	return max(parse.CertainIf(isLegacy(head)), parse.MatchLines(head, match))
}

func match(line lazyjson.Object) parse.Match {
	switch line.Text("type") {
	case "session.start":
		return parse.CertainIf(line.Get("data").Get("sessionId").IsString())
	case "session.resume", "session.info", "user.message", "assistant.turn_start", "assistant.message", "tool.execution_start", "tool.execution_complete":
		return parse.CertainIf(line.Get("data").IsObject() && line.Has("parentId"))
	}
	return parse.NoMatch
}
