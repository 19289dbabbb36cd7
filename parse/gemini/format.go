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
	Name:        "gemini",
	Label:       "Gemini CLI",
	Version:     3,
	Roots:       roots,
	Claims:      claims,
	Owns:        func(path string) bool { return parse.Ancestor(projectFolder(path), 2) == homeDir },
	Skips:       skips,
	Recognises:  recognises,
	Read:        read,
	OwnFiles:    []string{".gemini/tmp", ".gemini/gemini.md"},
	Fingerprint: registeredProject,
	Retention:   retention,
}

// A chat lies in <homeDir>/<projectsDir>/<project>/<chatsDir>.
const (
	homeDir     = ".gemini"
	projectsDir = "tmp"
	chatsDir    = "chats"
)

func roots(env parse.Env) []parse.Root {
	// Unlike other agents' variables, this one names the folder above the home.
	found := []parse.Root{env.Variable("GEMINI_CLI_HOME").Join(homeDir).Root("gemini", projectsDir, registryName)}
	if env.OS == "darwin" {
		found = append(found, env.InHome(".cache", homeDir).Because("used under the macOS sandbox").Root("gemini-sandbox", projectsDir, registryName))
	}
	return parse.Roots(found...)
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

func recognises(head string) parse.Match {
	top := lazyjson.Parse(head).Object()
	for message := range top.Get("messages").Elements() {
		if kind := message.Get("type").Text(); kind == "gemini" {
			break
		} else if kind == forkReply {
			return parse.NoMatch
		}
	}
	if isHeader(top) || top.Has("lastUpdated") && opensWithMessage(top.Get("messages")) {
		return parse.Certain
	}
	return parse.MatchLines(head, func(line lazyjson.Object) parse.Match {
		return parse.CertainIf(isHeader(line) || line.Get("$set").Get("lastUpdated").IsString() || line.Text("type") == "gemini" && isMessage(line))
	})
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
