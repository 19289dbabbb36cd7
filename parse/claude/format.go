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
	Version:    4,
	Roots:      roots,
	Claims:     claims,
	Owns:       owns,
	Excludes:   excludes,
	Skips:      skips,
	Recognises: recognises,
	Read:       read,
	OwnFiles:   []string{".claude*/plans", ".claude*/projects/*/memory", ".claude*/agent-memory*", "claude*/*/*/scratchpad"},
	AppendOnly: true,
	Retention:  retention,
}

// desktopFolder holds a config folder for each session of the desktop app.
const desktopFolder = "local-agent-mode-sessions"

func configFolder(env parse.Env) parse.Folder { return env.Variable("CLAUDE_CONFIG_DIR", ".claude") }

func roots(env parse.Env) []parse.Root {
	config := configFolder(env)
	found := []parse.Root{config.Root("claude", "projects")}
	if !config.Asked {
		found = append(found, env.SystemVariable("XDG_CONFIG_HOME", ".config").Because("used by some 1.0 releases").Root("claude-xdg", "claude/projects"))
	}
	const byApp = "used by the desktop app"
	found = append(found,
		env.Settings().Because(byApp).Root("claude-desktop", "Claude/"+desktopFolder),
		storePackage(env).Because(byApp).Root("claude-desktop-store", "LocalCache/Roaming/Claude/"+desktopFolder),
		env.Xcode().Root("claude-xcode", "ClaudeAgentConfig/projects"))
	return parse.Roots(found...)
}

// storePackage returns the folder to which Windows redirects the files of the packaged desktop app, if that is installed.
func storePackage(env parse.Env) parse.Folder {
	if env.OS != "windows" {
		return parse.Folder{}
	}
	packages := env.LocalAppData().Join("Packages")
	entries, _ := parse.ReadDir(packages.Dir) // without the folder there is no package
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "Claude_") || strings.HasPrefix(name, "Anthropic.Claude") {
			return packages.Join(name)
		}
	}
	return parse.Folder{}
}

func owns(path string) bool { return strings.Contains(filepath.ToSlash(path), "/.claude/projects/") }

func claims(path string) bool {
	return filepath.Ext(path) == ".jsonl" && !excludes(path) && !skips(filepath.Dir(path))
}

func excludes(path string) bool {
	passes := func(folder string) bool {
		slashed := filepath.ToSlash(path)
		return strings.Contains(slashed, folder) && strings.Contains("/"+slashed, "/"+folder+"/") // the first test takes no memory
	}
	switch name := filepath.Base(path); {
	case name == "journal.jsonl" && passes("subagents"),
		name == "history.jsonl" && parse.Ancestor(path, 1) == ".claude":
		return true
	case passes(desktopFolder) && !passes(".claude/projects"):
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

func recognises(head string) (best parse.Match) {
	for line := range strings.Lines(head) {
		if best = max(best, match(lazyjson.Value(strings.TrimLeft(line, " \t\x00")).Object())); best == parse.Certain {
			break
		}
	}
	return best
}

// match goes by keys near the start of a record, which may be all that there is of it.
func match(fields lazyjson.Object) parse.Match {
	kind, message := fields.Text("type"), fields.Object("message")
	_, isState := stateFields[kind]
	switch {
	case message.Has("parts") || fields.Has("systemPayload"): // Qwen Code has the same envelope around other content
		return parse.NoMatch
	case (kind == "user" || kind == "assistant") && message.Text("role") == kind && message.Has("content"),
		fields.Has("isSidechain") && (fields.Has("userType") || message.Has("content")),
		kind == "summary" && fields.Has("leafUuid"),
		strings.HasPrefix(kind, "file-history-") && fields.Has("messageId"),
		kind == "queue-operation" && fields.Has("operation"),
		(kind == "custom-title" || kind == "ai-title" || isState || redundantTypes[kind]) && fields.Has("sessionId"):
		return parse.Certain
	case fields.Has("parentUuid") || fields.Has("isSidechain"):
		return parse.Possible
	}
	return parse.NoMatch
}
