// Package zed reads the threads of the agent in the Zed editor.
//
// Each thread is one compressed JSON document in a row of threads.db (database.go).
// Its messages have one shape since autumn 2025 (messages.go) and had another before (legacy.go).
package zed

import (
	"path/filepath"

	"turnlog/parse"
	"turnlog/parse/sqlitefile"
)

// Format describes Zed to the rest of turnlog.
var Format = &parse.Format{
	Name:       "zed",
	Label:      "Zed",
	Version:    1,
	Roots:      roots,
	Claims:     func(path string) bool { return filepath.Ext(path) == ".jsonl" },
	Owns:       func(string) bool { return false },
	Recognises: recognises,
	Read:       read,
	Database:   database(),
}

const threadsDir = "threads"

func roots(env parse.Env) []parse.Root {
	switch env.OS {
	case "darwin":
		return parse.Roots(env.Settings().Join("Zed").Root("zed", threadsDir))
	case "windows":
		return parse.Roots(env.LocalAppData().Join("Zed").Root("zed", threadsDir))
	}
	// The Flatpak's variable is set only in the terminals of that Zed, so its usual value counts too.
	sandbox := env.SystemVariable("FLATPAK_XDG_DATA_HOME", ".var", "app", "dev.zed.Zed", "data")
	flatpak := sandbox.Join("zed").Root("zed-flatpak", threadsDir)
	flatpak.Needs = sandbox.Dir
	return parse.Roots(env.DataHome().Join("zed").Root("zed", threadsDir), flatpak)
}

func recognises(head string) parse.Match {
	return parse.CertainIf(sqlitefile.IsDatabase(head, threadTable.Name, "summary", "data_type") || store.IsDump(head))
}
