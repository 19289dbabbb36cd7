package cline

import (
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
)

const (
	homeDir     = ".cline"
	tasksDir    = "tasks"
	sessionsDir = "sessions"
	rooCLIDir   = ".vscode-mock"

	rowsName      = "ui_messages.json"
	earlyRowsName = "claude_messages.json"
	sessionEnding = ".messages.json"
)

// extension is an agent's folder in an editor's globalStorage.
type extension struct{ agent, folder string }

var extensions = []extension{{cline, "saoudrizwan.claude-dev"}, {roo, "rooveterinaryinc.roo-cline"}, {kilo, "kilocode.kilo-code"}}

func roots(env parse.Env) []parse.Root {
	data := env.Variable("CLINE_DIR", homeDir).Join("data")
	if moved := env.Variable("CLINE_DATA_DIR"); moved.Asked {
		data = moved
	}
	sessions := data.Optional().Join(sessionsDir) // a client of one generation makes only one of the two folders
	if moved := env.Variable("CLINE_SESSION_DATA_DIR"); moved.Asked {
		sessions = moved
	}
	rooCLI := env.InHome(rooCLIDir, "global-storage").Root("roo-cli", tasksDir)
	rooCLI.Label = forks[roo]
	found := parse.Roots(sessions.Root("cline", ""), data.Optional().Root("cline-tasks", tasksDir), rooCLI)

	for _, editor := range parse.Editors {
		for _, user := range editor.UserFolders(env) {
			for _, e := range extensions {
				found = append(found, parse.Root{
					Name: e.agent + "-" + user.Name, Dir: filepath.Join(user.Dir, parse.GlobalStorage, e.folder, tasksDir),
					Why: user.Why, Label: forks[e.agent], Needs: user.Dir,
				})
			}
		}
	}
	return found
}

func claims(path string) bool {
	name := filepath.Base(path)
	return name == rowsName || name == earlyRowsName || strings.HasSuffix(name, sessionEnding)
}

// excludes takes the logs in a session's folder, such as that of its hooks.
func excludes(path string) bool {
	return filepath.Ext(path) == ".jsonl" && parse.Ancestor(path, 2) == sessionsDir && holdsTranscripts(parse.AncestorPath(path, 3))
}

// extensionAgent returns the agent whose folder in globalStorage has this name, if any.
func extensionAgent(name string) string {
	if i := slices.IndexFunc(extensions, func(e extension) bool { return e.folder == name }); i >= 0 {
		return extensions[i].agent
	}
	return ""
}

func isExtensionFolder(dir string) bool { return extensionAgent(filepath.Base(dir)) != "" }

// holdsTranscripts reports whether a folder is the usual place of "tasks" or "sessions".
func holdsTranscripts(dir string) bool {
	return isExtensionFolder(dir) || filepath.Base(dir) == "data" && parse.Ancestor(dir, 1) == homeDir || parse.Ancestor(dir, 1) == rooCLIDir
}

// skips leaves out settings, which hold keys, and checkpoints, which are copies of whole projects.
func skips(dir string) bool {
	name, parent := filepath.Base(dir), filepath.Dir(dir)
	if holdsTranscripts(parent) {
		return name != tasksDir && name != sessionsDir
	}
	switch parse.Ancestor(dir, 2) {
	case tasksDir:
		return name == "checkpoints" || holdsTranscripts(parse.AncestorPath(parent, 2))
	case sessionsDir:
		return holdsTranscripts(parse.AncestorPath(parent, 2))
	}
	return false
}
