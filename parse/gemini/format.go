// Package gemini reads the chats of Gemini CLI.
//
// A chat is saved whole, or as a log in which later lines rewrite earlier
// messages. Either way it first becomes a history (history.go), whose entries
// are then turned into items (reader.go).
package gemini

import (
	"path/filepath"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Format describes Gemini CLI to the rest of turnlog.
var Format = &parse.Format{
	Name:       "gemini",
	Label:      "Gemini CLI",
	Version:    1,
	Roots:      roots,
	Claims:     claims,
	Skips:      skips,
	Recognises: recognises,
	Read:       read,
	Stamp:      registeredProject,
	Retention:  retention,
}

// A chat lies in <homeDir>/<projectsDir>/<project>/<chatsDir>.
const (
	homeDir     = ".gemini"
	projectsDir = "tmp"
	chatsDir    = "chats"
)

func roots(env parse.Env) []parse.Root {
	var found []parse.Root
	add := func(name, parent, why string, asked bool) {
		home := filepath.Join(parent, homeDir)
		found = append(found, parse.Root{
			Name: name, Dir: filepath.Join(home, projectsDir), Why: why, Asked: asked,
			Shared: []string{filepath.Join(home, registryName)},
		})
	}
	// Unlike other agents' variables, this one names the folder above the home.
	if parent := env.Getenv("GEMINI_CLI_HOME"); parent != "" {
		add("gemini", parent, "set by GEMINI_CLI_HOME", true)
	} else if env.Home != "" {
		add("gemini", env.Home, "the default", false)
	}
	if env.OS == "darwin" && env.Home != "" {
		add("gemini-sandbox", filepath.Join(env.Home, ".cache"), "used under the macOS sandbox", false)
	}
	return found
}

var (
	isChatName    = regexp.MustCompile(`^session-\d{4}-\d\d-\d\dT\d\d-\d\d-`).MatchString
	isProjectHash = regexp.MustCompile(`^[0-9a-f]{64}$`).MatchString
)

func claims(path string) bool {
	name := filepath.Base(path)
	switch filepath.Ext(name) {
	case ".json":
		return isChatName(name) || strings.HasPrefix(name, "session-") && parse.Ancestor(path, 1) == chatsDir
	case ".jsonl":
		return isChatName(name) || projectFolder(path) != ""
	}
	return false
}

// skips leaves out all of a project's folder but its chats. "tmp" alone is too
// common a name to go by.
func skips(dir string) bool {
	name, parent := parse.Ancestor(dir, 0), parse.Ancestor(dir, 1)
	if parent == homeDir {
		return name == "history" || name == "extensions"
	}
	return name != chatsDir && parse.Ancestor(dir, 2) == projectsDir && (parse.Ancestor(dir, 3) == homeDir || isProjectHash(parent))
}

func recognises(head string) bool {
	if top := lazyjson.Parse(head).Object(); isHeader(top) || top.Has("lastUpdated") && opensWithMessage(top.Get("messages")) {
		return true
	}
	for record := range lazyjson.FirstRecords(head) {
		if isHeader(record) || record.Get("$set").Get("lastUpdated").IsString() || record.Text("type") == "gemini" && isMessage(record) {
			return true
		}
	}
	return false
}

func isHeader(record lazyjson.Object) bool {
	return record.Has("sessionId") && record.Has("projectHash")
}

func isMessage(record lazyjson.Object) bool { return record.Has("id") && record.Has("type") }

func opensWithMessage(messages lazyjson.Value) bool {
	for first := range messages.Elements() {
		return isMessage(first.Object()) && first.Get("content") != ""
	}
	return false
}
