// Package kimi reads the sessions of Kimi Code, and of kimi-cli, which it replaced.
// Both write a wire.jsonl for each agent, with records of their own (legacy.go).
package kimi

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Format describes Kimi to the rest of turnlog.
var Format = &parse.Format{
	Name:        "kimi",
	Label:       "Kimi Code",
	Version:     1,
	Roots:       roots,
	Claims:      claims,
	Owns:        owns,
	Excludes:    excludes,
	Skips:       skips,
	Recognises:  recognises,
	Read:        read,
	AppendOnly:  true,
	Fingerprint: legacyProject,
	OwnFiles:    []string{".kimi/plans", ".kimi-code/plans", ".kimi-code/sessions"},
}

const (
	homeDir       = ".kimi-code"
	legacyHomeDir = ".kimi"
	sessionsDir   = "sessions"
	agentsDir     = "agents"
	subAgentsDir  = "subagents" // of kimi-cli
	mainAgent     = "main"
	wireName      = "wire.jsonl"
	stateName     = "state.json"
	projectsName  = "kimi.json"
)

func roots(env parse.Env) []parse.Root {
	desktop := env.Settings().Because("used by the desktop app").Join("kimi-desktop")
	inDesktop := desktop.Join("daimon-share", "daimon", "runtime", "kimi-code", "home").Root("kimi-desktop", sessionsDir)
	inDesktop.Needs = desktop.Dir
	return parse.Roots(
		env.Variable("KIMI_CODE_HOME", homeDir).Root("kimi", sessionsDir),
		env.Variable("KIMI_SHARE_DIR", legacyHomeDir).Root("kimi-cli", sessionsDir, projectsName),
		inDesktop,
	)
}

var (
	workspaceName = regexp.MustCompile(`^wd_.*_[0-9a-f]{12}$`)
	// kimi-cli names a project's folder by the MD5 of its path, after the name of a remote machine.
	legacyProjectName = regexp.MustCompile(`^(\w+_)?[0-9a-f]{32}$`)
)

// isWorkspace and isLegacyProject report whether the folder so many levels above a path holds one project's sessions.
func isWorkspace(path string, levels int) bool {
	name := parse.Ancestor(path, levels)
	return strings.HasPrefix(name, "wd_") && workspaceName.MatchString(name)
}

func isLegacyProject(path string, levels int) bool {
	return parse.Ancestor(path, levels+1) == sessionsDir && legacyProjectName.MatchString(parse.Ancestor(path, levels))
}

func claims(path string) bool { return filepath.Base(path) == wireName }

func owns(path string) bool {
	return claims(path) && (isWorkspace(path, 4) || isLegacyProject(path, 2) || isLegacyProject(path, 4))
}

// excludes takes kimi-cli's copies of the model's context, and the index of sessions.
func excludes(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, "context") && (isLegacyProject(path, 2) || isLegacyProject(path, 4)) ||
		name == "session_index.jsonl" && parse.Ancestor(path, 1) == homeDir
}

// skips leaves out everything in a home or a session but the folders of its agents.
func skips(dir string) bool {
	switch name, parent := filepath.Base(dir), parse.Ancestor(dir, 1); {
	case parent == homeDir || parent == legacyHomeDir:
		return name != sessionsDir
	case parent == sessionsDir:
		return name == ".index-dirty"
	case isWorkspace(dir, 2):
		return name != agentsDir
	case parse.Ancestor(dir, 2) == agentsDir:
		return isWorkspace(dir, 4)
	default:
		return slices.Contains([]string{"tasks", "notifications", "uploads"}, name) && isLegacyProject(dir, 2)
	}
}

func recognises(head string) parse.Match { return parse.MatchLines(head, match) }

func match(line lazyjson.Object) parse.Match {
	switch line.Text("type") {
	case "metadata":
		if line.Has("protocol_version") && !line.Has("created_at") {
			return parse.Possible // as kimi-cli writes it
		}
		return parse.CertainIf(line.Has("protocol_version"))
	case "turn.prompt":
		return parse.CertainIf(line.Has("input"))
	case "context.append_loop_event":
		return parse.Certain
	}
	message := line.Object("message")
	return parse.CertainIf(message.Text("type") == "TurnBegin" && message.Has("payload"))
}
