package zed

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

var threadTable = sqlitefile.Table{
	Name:     "threads",
	Columns:  []string{"id", "summary", "updated_at", "data_type", "data"},
	Optional: []string{"parent_id", "worktree_branch", "folder_paths", "folder_paths_order", "created_at"},
	JSON:     []string{"data"},
}

// A thread's row is followed by one of these for each message, which its own "data" then lacks.
const messageRow = "message"

var store = &sqlitefile.Store{
	TableKey: "zedTable",
	Claims:   func(path string) bool { return filepath.Base(path) == "threads.db" },
	List:     sqlitefile.Listing(listThreads),
	Select: func(tx *sql.Tx, id string) ([]sqlitefile.Row, error) {
		table, err := threadTable.In(tx)
		if err != nil {
			return nil, err
		}
		return table.Select(tx, "WHERE id = ?", id)
	},
	Prepare: func(_ string, rows []sqlitefile.Row) ([]sqlitefile.Row, error) { return splitThread(rows[0]) },
}

func database() *parse.Database {
	db := store.Database()
	db.ListRecent = nil // no index leads to the recent threads
	return db
}

// usualRatio is how much smaller a compressed thread is, to guess its size.
const usualRatio = 5

// listThreads reads no column that comes after "data", since SQLite would go through all of that to reach it.
func listThreads(tx *sql.Tx, _ bool) ([]parse.Listed, error) {
	if table, err := threadTable.In(tx); !table.Exists() {
		return nil, err
	}
	return sqlitefile.ListByQuery(tx, fmt.Sprintf(`SELECT id, octet_length(data) * iif(data_type = 'zstd', %d, 1),
		unixepoch(updated_at), updated_at, summary FROM threads WHERE id <> ''`, usualRatio))
}

// documentFields are all that leaves the database besides the messages and the project's folders.
// A document also has an unsent draft and the project's uncommitted changes.
var documentFields = []string{"version", "model", "speed", "profile", "subagent_context", "cumulative_token_usage", "request_token_usage"}

// splitThread returns the thread's row and those of its messages. Of a damaged
// document it keeps the parts that are whole, and gives the cause as "damage".
func splitThread(thread sqlitefile.Row) ([]sqlitefile.Row, error) {
	text, err := unpack(thread)
	if errors.Is(err, parse.ErrTooLarge) {
		return nil, err
	}
	document, jsonErr := lazyjson.Split(text, nil)
	damaged := err != nil || jsonErr != nil
	switch {
	case err != nil:
		thread.SetText("damage", err.Error())
	case jsonErr != nil:
		thread.SetText("damage", jsonErr.Error())
	}
	if damaged {
		document = lazyjson.Parse(text).Object()
	}

	kept := slices.DeleteFunc(slices.Clone(document), func(m lazyjson.Member) bool {
		return !slices.Contains(documentFields, m.Key) || !lazyjson.Valid(string(m.Value))
	})
	if snapshot := document.Get("initial_project_snapshot"); snapshot.IsObject() {
		kept = append(kept, lazyjson.Member{Key: "initial_project_snapshot", Value: foldersOnly(snapshot)})
	}
	thread.Set("data", kept.JSON().Compact())
	thread.Set("data_type", "")

	rows := []sqlitefile.Row{thread}
	for message := range document.Get("messages").Elements() {
		if damaged && !lazyjson.Valid(string(message)) {
			continue // it may have run on into what is withheld
		}
		rows = append(rows, sqlitefile.Row{Table: messageRow, Fields: lazyjson.Object{{Key: "data", Value: sqlitefile.OneLine(message)}}})
	}
	return rows, nil
}

// unpack returns a thread's document, or its start and an error. It is read as a file would be, with the same limits.
func unpack(thread sqlitefile.Row) (string, error) {
	name := "thread.json"
	if thread.Text("data_type") == "zstd" {
		name += ".zst"
	}
	return (&parse.Source{Path: name, From: blob(thread.Get("data"))}).Text()
}

// blob is a column's bytes as a parse.Files, in which every file has that content.
type blob string

func (b blob) Open(string) (io.ReadCloser, int64, error) {
	return io.NopCloser(strings.NewReader(string(b))), int64(len(b)), nil
}

func (b blob) Names(string) ([]string, error) { return nil, nil }

// foldersOnly returns a snapshot of the project without its uncommitted changes, or the password of a remote.
func foldersOnly(snapshot lazyjson.Value) lazyjson.Value {
	var worktrees []string
	for _, worktree := range snapshot.Get("worktree_snapshots").Objects() {
		git := worktree.Object("git_state")
		worktrees = append(worktrees, `{"worktree_path":`+lazyjson.Quote(worktree.Text("worktree_path"))+
			`,"git_state":{"current_branch":`+lazyjson.Quote(git.Text("current_branch"))+
			`,"remote_url":`+lazyjson.Quote(parse.WithoutCredentials(git.Text("remote_url")))+`}}`)
	}
	return lazyjson.Value(`{"timestamp":` + lazyjson.Quote(snapshot.Get("timestamp").Text()) + `,"worktree_snapshots":[` + strings.Join(worktrees, ",") + `]}`)
}
