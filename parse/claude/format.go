// Package claude reads the transcripts of Claude Code.
package claude

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Format describes Claude Code to the rest of turnlog.
var Format = &parse.Format{
	Name:       "claude",
	Label:      "Claude Code",
	Version:    1,
	Roots:      roots,
	Claims:     claims,
	Disowns:    disowns,
	Skips:      skips,
	Recognises: recognises,
	Read:       read,
	Retention:  retention,
}

// desktopFolder holds a config folder for each session of the macOS app.
const desktopFolder = "local-agent-mode-sessions"

func roots(env parse.Env) []parse.Root {
	var found []parse.Root
	if dir := env.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		found = []parse.Root{{Name: "claude", Dir: filepath.Join(dir, "projects"), Why: "set by CLAUDE_CONFIG_DIR", Asked: true}}
	} else if env.Home != "" {
		config := env.Getenv("XDG_CONFIG_HOME")
		if config == "" {
			config = filepath.Join(env.Home, ".config")
		}
		found = []parse.Root{
			{Name: "claude", Dir: filepath.Join(env.Home, ".claude", "projects"), Why: "the default"},
			{Name: "claude-xdg", Dir: filepath.Join(config, "claude", "projects"), Why: "used by some 1.0 releases"},
		}
	}
	if env.OS == "darwin" && env.Home != "" {
		dir := filepath.Join(env.Home, "Library", "Application Support", "Claude", desktopFolder)
		found = append(found, parse.Root{Name: "claude-desktop", Dir: dir, Why: "used by the desktop app"})
	}
	return found
}

func claims(path string) bool {
	return filepath.Ext(path) == ".jsonl" && !disowns(path) && !skips(filepath.Dir(path))
}

func disowns(path string) bool {
	dir, slashed := filepath.Dir(path), "/"+filepath.ToSlash(path)
	switch name := filepath.Base(path); {
	case name == "journal.jsonl" && strings.Contains(slashed, "/subagents/"),
		name == "history.jsonl" && filepath.Base(dir) == ".claude":
		return true
	case strings.Contains(slashed, "/"+desktopFolder+"/") && !strings.Contains(slashed, "/.claude/projects/"):
		return true // the app's own logs, and the files that it worked on
	}
	return false
}

// stateFolders lie beside "projects" in a config folder.
var stateFolders = []string{"debug", "file-history", "plugins", "session-env", "shell-snapshots", "statsig", "todos"}

// projectSlug matches a Unix or Windows path whose punctuation became dashes.
var projectSlug = regexp.MustCompile(`^([A-Za-z]-)?-[A-Za-z0-9-]*$`)

// skips goes by a folder's surroundings too, since anyone may have a folder
// called "memory".
func skips(dir string) bool {
	above := func(levels int) string { return parse.Ancestor(dir, levels) }
	switch name := above(0); name {
	case "tool-results":
		return parse.IsUUID(above(1))
	case "model-calls":
		return above(1) == "subagents" && parse.IsUUID(above(2))
	case "memory":
		return above(2) == "projects" && (above(3) == ".claude" || projectSlug.MatchString(above(1)))
	default:
		return slices.Contains(stateFolders, name) && above(1) == ".claude"
	}
}

func recognises(head string) bool {
	for line := range strings.Lines(head) {
		if isOwnRecord(lazyjson.Value(strings.TrimLeft(line, " \t\x00")).Object()) {
			return true
		}
	}
	return false
}

// isOwnRecord looks for keys that no other agent writes at the top level. Each
// test is met by the start of a record, which may be all that there is of it.
func isOwnRecord(fields lazyjson.Object) bool {
	if fields.Has("parentUuid") || fields.Has("isSidechain") {
		return true
	}
	switch kind := fields.Text("type"); kind {
	case "user", "assistant":
		return fields.Get("message").Get("role").Text() == kind
	case "summary":
		return fields.Has("leafUuid")
	case "file-history-snapshot", "file-history-delta":
		return fields.Has("messageId")
	case "queue-operation":
		return fields.Has("operation")
	case "custom-title", "ai-title":
		return fields.Has("sessionId")
	default:
		_, isState := stateFields[kind]
		return (isState || repeats[kind]) && fields.Has("sessionId")
	}
}
