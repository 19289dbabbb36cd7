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
	Version:    1,
	Roots:      roots,
	Claims:     claims,
	Skips:      skips,
	Recognises: recognises,
	Read:       read,
}

const (
	homeDir     = ".copilot"
	sessionsDir = "session-state"
	legacyDir   = "history-session-state"
	eventsName  = "events.jsonl"
)

func roots(env parse.Env) []parse.Root {
	home, why, asked := env.Getenv("COPILOT_HOME"), "set by COPILOT_HOME", true
	if home == "" {
		if env.Home == "" {
			return nil
		}
		home, why, asked = filepath.Join(env.Home, homeDir), "the default", false
	}
	return []parse.Root{
		{Name: "copilot", Dir: filepath.Join(home, sessionsDir), Why: why, Asked: asked},
		// Never asked for: only the first releases made it.
		{Name: "copilot-history", Dir: filepath.Join(home, legacyDir), Why: why},
	}
}

func claims(path string) bool {
	switch name := filepath.Base(path); filepath.Ext(name) {
	case ".jsonl":
		return name == eventsName || parse.Ancestor(path, 1) == sessionsDir
	case ".json":
		return strings.HasPrefix(name, "session_") && parse.Ancestor(path, 1) == legacyDir
	}
	return false
}

// skips leaves out the folders inside a session's own, where the agent keeps
// checkpoints and files of any kind. It is asked about the files beside them too.
func skips(dir string) bool {
	name, parent := parse.Ancestor(dir, 0), parse.Ancestor(dir, 1)
	if parent == homeDir {
		return name == "pkg" || name == "logs"
	}
	return parse.Ancestor(dir, 2) == sessionsDir && parse.IsUUID(parent) && filepath.Ext(name) == ""
}

func recognises(head string) bool {
	if isLegacy(head) {
		return true
	}
	for record := range lazyjson.FirstRecords(head) {
		if isTelltale(record) {
			return true
		}
	}
	return false
}

// isTelltale reports whether only Copilot writes such a line.
func isTelltale(line lazyjson.Object) bool {
	switch line.Text("type") {
	case "session.start":
		return line.Get("data").Get("sessionId").IsString()
	case "session.resume", "session.info", "user.message", "assistant.turn_start", "assistant.message", "tool.execution_start", "tool.execution_complete":
		return line.Get("data").IsObject() && line.Has("parentId")
	}
	return false
}
