// Package opencode reads the sessions of OpenCode, which has kept them in three
// ways: as a tree of JSON files, and in two sets of tables of one SQLite database.
//
// A session is first loaded as a transcript, from the tree (tree.go) or from
// the rows of the database or of a dump (rows.go). One reader then turns any
// transcript into items (reader.go).
package opencode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

// Format describes OpenCode to the rest of turnlog.
var Format = &parse.Format{
	Name:       "opencode",
	Label:      "OpenCode",
	Others:     map[string]string{kilo: kiloLabel},
	Version:    4,
	Roots:      roots,
	Claims:     claims,
	Owns:       claims,
	Skips:      skips,
	Recognises: recognises,
	Read:       read,
	OwnFiles:   []string{".opencode/plan*", "share/opencode/plans", ".kilo/plan*", "share/kilo/plans"},
	Database:   store.Database(),
}

const (
	dataFolder    = "opencode"
	sessionPrefix = "ses_"
	messagePrefix = "msg_"
)

// databaseVariable returns the name of the variable that moves a client's database.
func databaseVariable(client string) string {
	if client == kilo {
		return "KILO_DB"
	}
	return "OPENCODE_DB"
}

func roots(env parse.Env) []parse.Root {
	kilos := rootsOf(kilo, env)
	for i := range kilos {
		kilos[i].Label = kiloLabel
	}
	return append(rootsOf(dataFolder, env), kilos...)
}

// rootsOf is the same on every system: OpenCode follows XDG on macOS and Windows too.
func rootsOf(client string, env parse.Env) []parse.Root {
	found := parse.Roots(env.DataHome().Root(client, client))
	file := env.Getenv(databaseVariable(client))
	if file == "" || file == ":memory:" {
		return found
	}
	if !filepath.IsAbs(file) {
		if len(found) == 0 {
			return nil
		}
		file = filepath.Join(found[0].Dir, file)
	}
	if len(found) > 0 && filepath.Dir(file) == found[0].Dir {
		return found
	}
	// The root is the file alone, as its folder may be a whole home directory.
	return append(found, parse.Root{
		Name: client + "-db", Dir: file, Why: "set by " + databaseVariable(client), Asked: true, Shared: []string{file + sqlitefile.LogSuffix},
	})
}

// claims takes a tree's session files, and dumps. Other folders of the tree name
// their files after sessions too, and one of them holds the secrets of shares.
func claims(path string) bool {
	name := filepath.Base(path)
	if !strings.HasPrefix(name, sessionPrefix) {
		return false
	}
	return filepath.Ext(name) == ".jsonl" || filepath.Ext(name) == ".json" && inTree(path)
}

func claimsDatabase(path string) bool {
	return isDatabaseOf(dataFolder, path) || isDatabaseOf(kilo, path)
}

func isDatabaseOf(client, path string) bool {
	name := filepath.Base(path)
	if filepath.Ext(name) == ".db" && (name == client+".db" || strings.HasPrefix(name, client+"-")) {
		return true
	}
	// The variable may give any name, and this function is handed no Env.
	chosen := os.Getenv(databaseVariable(client))
	if chosen == "" || filepath.Base(chosen) != name {
		return false
	}
	return !filepath.IsAbs(chosen) || filepath.Clean(chosen) == filepath.Clean(path)
}

var (
	// stateFolders lie beside the database. Some hold whole checkouts.
	stateFolders = []string{"bin", "log", "repos", shellOutputs, "snapshot", toolOutputs, "worktree"}
	// storageFolders lie beside the tree's "session".
	storageFolders = []string{"message", "part", "project", "session_diff", "session_share", "todo"}
)

// skips never goes by one name, since it is asked about everybody's folders. A
// copy of the data folder may be called anything, and then its ids tell.
func skips(dir string) bool {
	name, parent := filepath.Base(dir), parse.Ancestor(dir, 1)
	switch parent {
	case dataFolder, kilo:
		return slices.Contains(stateFolders, name)
	case "storage":
		return slices.Contains(storageFolders, name) && (parse.Ancestor(dir, 2) == dataFolder || parse.Ancestor(dir, 2) == kilo)
	case "message":
		return strings.HasPrefix(name, sessionPrefix)
	case "part":
		return strings.HasPrefix(name, messagePrefix)
	}
	return false
}

func recognises(head string) parse.Match {
	return parse.CertainIf(isDatabase(head) || store.IsDump(head) || isSessionFile(head))
}

// isDatabase knows a renamed copy by names in its schema.
func isDatabase(head string) bool {
	return slices.ContainsFunc([]string{"session_v2", "part_session_idx", "time_compacting"}, func(name string) bool {
		return sqlitefile.IsDatabase(head, name)
	})
}

func isSessionFile(head string) bool {
	if !strings.Contains(head, `"`+sessionPrefix) {
		return false
	}
	fields := lazyjson.Parse(head).Object()
	return strings.HasPrefix(fields.Text("id"), sessionPrefix) && !fields.Has("turns") &&
		(fields.Has("projectID") || fields.Has("directory") || fields.Get("time").Get("created") != "")
}
