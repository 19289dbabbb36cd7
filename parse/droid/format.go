// Package droid reads the sessions of Factory's Droid.
package droid

import (
	"path/filepath"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Format describes Droid to the rest of turnlog.
var Format = &parse.Format{
	Name:       "droid",
	Label:      "Droid",
	Version:    1,
	Roots:      roots,
	Claims:     claims,
	Owns:       owns,
	Skips:      skips,
	Recognises: func(head string) parse.Match { return parse.MatchLines(head, match) },
	Read:       read,
	OwnFiles:   []string{".factory/specs", ".factory/missions", ".factory/artifacts"},
}

const (
	homeDir     = ".factory"
	sessionsDir = "sessions"
)

// roots goes by a variable that stands for the user's home folder, not for Droid's own.
func roots(env parse.Env) []parse.Root {
	return parse.Roots(env.Variable("FACTORY_HOME_OVERRIDE").Join(homeDir).Root("droid", sessionsDir))
}

func claims(path string) bool { return filepath.Ext(path) == ".jsonl" }

func owns(path string) bool {
	return claims(path) && strings.Contains("/"+filepath.ToSlash(path), "/"+homeDir+"/"+sessionsDir+"/")
}

// skips leaves out the rest of the home, which has logs, plugins and whole checkouts.
func skips(dir string) bool {
	return parse.Ancestor(dir, 1) == homeDir && filepath.Base(dir) != sessionsDir
}

func match(line lazyjson.Object) parse.Match {
	switch line.Text("type") {
	case "session_start":
		return parse.CertainIf(line.Get("id").IsString() && (line.Has("title") || line.Has("owner")))
	case "agent_turn_outcome":
		return parse.CertainIf(line.Has("turnId"))
	case "message": // in case the header is broken
		if parse.IsUUID(line.Text("id")) && line.Get("message").Get("content").IsArray() {
			return parse.Possible
		}
	}
	return parse.NoMatch
}
