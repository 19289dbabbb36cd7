// Package cursor reads the chats of Cursor's editor and of its command line.
//
// The editor keeps all chats in one database, as "bubbles" (editor*.go). The command
// line keeps each chat in a database of its own, as the model's messages (store.go).
// Both also write transcripts, which have those messages without the tools' results
// (transcript.go). The tools are the same everywhere (calls.go, results.go).
package cursor

import (
	"database/sql"
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/sqlitefile"
)

// Format describes Cursor to the rest of turnlog.
var Format = &parse.Format{
	Name:       "cursor",
	Label:      "Cursor",
	Version:    1,
	Roots:      roots,
	Claims:     func(path string) bool { return filepath.Ext(path) == ".jsonl" || isTranscript(path) },
	Owns:       isTranscript,
	Skips:      skips,
	Recognises: recognises,
	Read:       read,
	OwnFiles:   []string{".cursor/plans"},
	Database:   databases.Database(),
}

const (
	editorFile     = "state.vscdb"
	storeFile      = "store.db"
	transcriptsDir = "agent-transcripts"
	acpDir         = "acp-sessions"
)

var editor, _, _ = parse.EditorOf(filepath.Join("Cursor", "User"))

var databases = &sqlitefile.Store{
	TableKey: "cursorTable",
	Claims:   func(path string) bool { return isEditorDatabase(path) || isStore(path) },
	List: func(path string, onlyRecent bool) ([]parse.Listed, error) {
		if isStore(path) {
			return listStore(path)
		}
		return listEditor(path, onlyRecent)
	},
	Select: func(tx *sql.Tx, key string) ([]sqlitefile.Row, error) {
		if rows, err := selectStore(tx, key); err != nil || rows != nil {
			return rows, err
		}
		return selectChat(tx, key)
	},
	Prepare: func(path string, rows []sqlitefile.Row) ([]sqlitefile.Row, error) {
		if isStoreRow(rows[0]) {
			return prepareStore(rows), nil
		}
		return prepareChat(path, rows), nil
	},
}

func roots(env parse.Env) []parse.Root {
	home := env.InHome(".cursor")
	found := []parse.Root{
		env.Settings().Join(editor.Folder).Root("cursor", "User"),
		env.Variable("CURSOR_DATA_DIR", ".cursor").Root("cursor-transcripts", "projects"),
		home.Root("cursor-cli", "chats"),
		home.Root("cursor-acp", acpDir),
	}
	// Releases differ in whether the chats move with the settings, so both places count.
	moved := env.Variable("CURSOR_CONFIG_DIR")
	if xdg := env.Variable("XDG_CONFIG_HOME"); !moved.Asked && xdg.Asked {
		moved = xdg.Join("cursor")
	}
	if moved.Asked {
		found = append(found, moved.Optional().Root("cursor-cli-moved", "chats"), moved.Optional().Root("cursor-acp-moved", acpDir))
	}
	return parse.Roots(found...)
}

// isEditorDatabase leaves out those that are known to be VS Code's or another fork's.
// In a copied folder only the keys can tell, and another editor's has no chats.
func isEditorDatabase(path string) bool {
	if filepath.Base(path) != editorFile {
		return false
	}
	owner, _, known := parse.EditorOf(userFolder(path))
	return !known || owner == editor
}

// userFolder returns the editor's User folder that holds a database, or "" if it lies in none.
func userFolder(path string) string {
	switch dir := parse.AncestorPath(path, 2); {
	case parse.Ancestor(path, 1) == parse.GlobalStorage:
		return dir
	case parse.Ancestor(path, 2) == parse.WorkspaceStorage:
		return filepath.Dir(dir)
	}
	return ""
}

// isStore goes by the folders too, since other programs have a store.db.
func isStore(path string) bool {
	return filepath.Base(path) == storeFile &&
		(parse.IsUUID(parse.Ancestor(path, 1)) || parse.Ancestor(path, 2) == acpDir || parse.Ancestor(path, 3) == "chats")
}

func isTranscript(path string) bool {
	ext := filepath.Ext(path)
	return (ext == ".jsonl" || ext == ".txt") && projectFolder(path) != ""
}

// projectFolder returns the name of the folder whose transcripts hold a path, or "".
func projectFolder(path string) string {
	for level := 1; level <= 3; level++ { // flat, in a folder of its own, or a sub-agent's
		if parse.Ancestor(path, level) == transcriptsDir {
			return parse.Ancestor(path, level+1)
		}
	}
	return ""
}

// stateFolders lie beside a project's transcripts.
var stateFolders = []string{"agent-tools", "agent-notes", "canvases", "mcps", "terminals"}

func skips(dir string) bool {
	name := filepath.Base(dir)
	return parse.Ancestor(dir, 2) == "projects" && name != transcriptsDir &&
		(parse.Ancestor(dir, 3) == ".cursor" || slices.Contains(stateFolders, name))
}

func recognises(head string) parse.Match {
	switch {
	case sqlitefile.IsDatabase(head):
		return parse.CertainIf(sqlitefile.IsDatabase(head, chatTable.Name) || sqlitefile.IsDatabase(head, "TABLE blobs", "TABLE meta"))
	case databases.IsDump(head):
		return parse.Certain
	case isText(head) && strings.Contains(head, openQuery):
		return parse.Certain
	case isText(head):
		return parse.Possible
	}
	return parse.MatchLines(head, matchLine)
}

// The ranks of the places that may hold one chat.
const (
	rankEmpty = iota << 40
	rankText
	rankLines
	rankWorkspace
	rankDatabase
)

func setID(b *parse.Builder, id string, rank int64) {
	b.ID, b.Copy = id, parse.Copy{Of: "cursor:" + id, Rank: rank}
	if b.OnlyMetadata() {
		b.Unlisted, b.Copy.Rank = true, rankEmpty
	}
}

func read(src *parse.Source, b *parse.Builder) error {
	switch inDatabase, err := databases.Holds(src); {
	case err != nil:
		return err
	case !inDatabase:
		return readTranscript(src, b)
	}
	rows, err := databases.Rows(src, b)
	switch {
	case err != nil:
	case slices.ContainsFunc(rows, isStoreRow):
		readStore(src, b, rows)
	default:
		readChat(src, b, rows)
	}
	return err
}
