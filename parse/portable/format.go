// Package portable reads turnlog's own JSON export, so that a session opens on
// another machine, and a small converter brings in any other agent.
//
// Such a file may come from anyone. It is read for what it says, and nothing in
// it makes turnlog read other bytes, claim an address or offer a command.
package portable

import (
	"path/filepath"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Format describes the export to the rest of turnlog.
var Format = &parse.Format{
	Name:       name,
	Label:      "turnlog export",
	Version:    4,
	Roots:      func(parse.Env) []parse.Root { return nil },
	Claims:     claims,
	Owns:       claims,
	Recognises: func(head string) parse.Match { return parse.CertainIf(isExport(head)) },
	Read:       read,
}

const (
	name = "turnlog"
	// suffix tells exports from all the other JSON files in a folder.
	suffix = ".turnlog.json"
)

func claims(path string) bool { return strings.HasSuffix(filepath.Base(path), suffix) }

func isExport(head string) bool {
	if !strings.Contains(head, `"turns"`) {
		return false
	}
	session := lazyjson.Parse(head).Object()
	turns := session.Get("turns")
	for turn := range turns.Elements() {
		if turn.Get("items").IsArray() {
			return true
		}
	}
	return turns.IsArray() && turns.Array() == nil && session.Get("agent").IsString()
}
