// Package pi reads the sessions of Pi, and of Oh My Pi, which is built on it.
package pi

import (
	"path/filepath"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Format describes Pi to the rest of turnlog.
var Format = &parse.Format{
	Name:       "pi",
	Label:      "Pi",
	Others:     map[string]string{ohMyPi: ohMyPiLabel},
	Version:    1,
	Roots:      roots,
	Claims:     claims,
	Owns:       owns,
	Skips:      skips,
	OwnFiles:   []string{".omp/agent/sessions", ".omp/agent/memories"},
	Recognises: recognises,
	Read:       read,
	AppendOnly: true,
}

const (
	ohMyPi      = "omp"
	ohMyPiLabel = "Oh My Pi"
	sessionsDir = "sessions"
	extension   = ".jsonl"
)

func roots(env parse.Env) []parse.Root {
	agent := env.Variable("PI_CODING_AGENT_DIR", ".pi", "agent")
	agent.Dir = env.ExpandHome(agent.Dir)
	found := []parse.Root{agent.Root("pi", sessionsDir), chosenFolder(env, agent).Root("pi-sessions", "")}

	home := env.InHome(".omp")
	profiles := home.Root("omp-profiles", "profiles")
	profiles.Needs = home.Dir
	others := []parse.Root{home.Join("agent").Root(ohMyPi, sessionsDir), profiles}
	if data := env.Variable("XDG_DATA_HOME"); data.Asked {
		others = append(others, data.Optional().Join(ohMyPi).Root("omp-xdg", sessionsDir))
	}
	for _, root := range others {
		root.Label = ohMyPiLabel
		found = append(found, root)
	}
	return parse.Roots(found...)
}

// chosenFolder returns the folder that the person has set in place of "sessions", if
// any. A relative one differs from project to project, and is left out.
func chosenFolder(env parse.Env, agent parse.Folder) parse.Folder {
	chosen := env.Variable("PI_CODING_AGENT_SESSION_DIR")
	if !chosen.Asked {
		settings := &parse.Source{Path: agent.Join("settings.json").Dir}
		text, _ := settings.Text() // most people have none
		chosen = parse.Folder{Dir: lazyjson.Parse(text).Get("sessionDir").Text(), Why: "set in " + settings.Path}
	}
	if chosen.Dir = env.ExpandHome(chosen.Dir); !filepath.IsAbs(chosen.Dir) {
		return parse.Folder{}
	}
	return chosen
}

func claims(path string) bool { return filepath.Ext(path) == extension }

func owns(path string) bool {
	return claims(path) && (strings.Contains(filepath.ToSlash(path), "/.pi/agent/sessions/") || inOhMyPi(path))
}

func inOhMyPi(path string) bool {
	_, below, found := strings.Cut(filepath.ToSlash(path), "/.omp/")
	return found && strings.Contains(below, "agent/sessions/")
}

// skips leaves out what lies beside the sessions in a home or a profile: packages, caches and whole checkouts.
func skips(dir string) bool {
	above := func(levels int) string { return parse.Ancestor(dir, levels) }
	switch {
	case above(1) == "agent":
		return above(0) != sessionsDir && (above(2) == ".pi" || above(2) == ".omp" || above(3) == "profiles" && above(4) == ".omp")
	case above(2) == "profiles":
		return above(0) != "agent" && above(3) == ".omp"
	}
	return false
}

func recognises(head string) parse.Match { return parse.MatchLines(head, match) }

func match(line lazyjson.Object) parse.Match {
	switch line.Text("type") {
	case "title":
		return parse.CertainIf(line.Has("pad") && line.Has("updatedAt"))
	case "session":
		return parse.CertainIf(line.Get("id").IsString() && line.Get("timestamp").IsString() && line.Get("cwd").IsString())
	case "message": // for a file whose header is broken
		message := line.Object("message")
		return parse.CertainIf(message.Text("role") == "toolResult" || message.Has("stopReason") && message.Has("api"))
	}
	return parse.NoMatch
}
