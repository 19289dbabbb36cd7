// Package aider reads the chat history of Aider: one Markdown file in each project,
// in which nothing is escaped. Each launch of Aider is a session, so the file is
// treated as a database.
//
// history.go divides the file into launches, blocks.go divides a launch into prompts,
// replies and notices, and reader.go turns those into items.
package aider

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"turnlog/parse"
)

// Format describes Aider to the rest of turnlog.
var Format = &parse.Format{
	Name:       "aider",
	Label:      "Aider",
	Version:    1,
	Roots:      roots,
	Projects:   func(root parse.Root) []parse.Project { return []parse.Project{{File: root.Dir}} },
	Claims:     claims,
	Owns:       claims,
	Recognises: recognises,
	Read:       read,
	Database: &parse.Database{
		Claims:     isHistory,
		Companions: func(string) []string { return nil },
		List:       list,
		Dump:       dump,
	},
}

const (
	historyName     = ".aider.chat.history.md"
	historyVariable = "AIDER_CHAT_HISTORY_FILE"
	settingsName    = ".aider.conf.yml"
)

func roots(env parse.Env) []parse.Root {
	usual := env.InHome().Because("the default, here and in each known project").Root("aider", historyName)
	usual.InProjects = []string{historyName}
	switch file, why := movedHistory(env); {
	case file == "" || file == historyName:
	case filepath.IsAbs(file):
		return parse.Roots(usual, parse.Root{Name: "aider-file", Dir: file, Why: why})
	case filepath.IsLocal(file):
		usual.InProjects = append(usual.InProjects, file)
	}
	return parse.Roots(usual)
}

// movedHistory returns the file that the person has chosen for all projects, if any.
func movedHistory(env parse.Env) (file, why string) {
	if file := env.Getenv(historyVariable); file != "" {
		return filepath.Clean(file), "set by " + historyVariable
	}
	settings := &parse.Source{Path: env.InHome(settingsName).Dir}
	text, _ := settings.Head() // most people have no such file
	// Not a struct, which a key that is given twice would fail. Aider takes the last.
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return "", ""
	}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		if value := pair[len(pair)-1].Value; pair[0].Value == "chat-history-file" && isHistory(value) {
			file, why = filepath.Clean(value), "set in "+settings.Path
		}
	}
	return file, why
}

// isHistory also takes the names that people give the file, such as .aider/history.md.
func isHistory(path string) bool {
	name := filepath.Base(path)
	if strings.HasSuffix(name, ".md") && strings.Contains(name, "history") {
		if strings.Contains(name, "aider") || strings.HasPrefix(parse.Ancestor(path, 1), ".aider") {
			return true
		}
	}
	// The variable may give any name, and this function is handed no Env.
	chosen := os.Getenv(historyVariable)
	return chosen != "" && (path == filepath.Clean(chosen) || !filepath.IsAbs(chosen) && endsWith(path, chosen))
}

func endsWith(path, relative string) bool {
	return strings.HasSuffix(path, string(filepath.Separator)+filepath.Clean(relative))
}

// claims takes a history, and a dump under the name that restoring gives it.
func claims(path string) bool {
	return isHistory(path) || strings.HasPrefix(filepath.Base(path), historyName) && filepath.Ext(path) == ".jsonl"
}

func recognises(head string) parse.Match {
	return parse.CertainIf(strings.HasPrefix(strings.TrimSpace(head), launchPrefix) || isDump(head))
}

// projectOf returns the folder that a history belongs to, or "" for one that was moved out of it.
func projectOf(path string) string {
	dir := filepath.Dir(path)
	switch chosen := os.Getenv(historyVariable); {
	case chosen != "" && !filepath.IsAbs(chosen) && endsWith(path, chosen):
		return filepath.Clean(strings.TrimSuffix(path, filepath.Clean(chosen)))
	case strings.HasPrefix(filepath.Base(dir), ".aider"):
		return filepath.Dir(dir)
	case filepath.Base(path) == historyName:
		return dir
	}
	return ""
}
