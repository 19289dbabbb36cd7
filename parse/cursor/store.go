package cursor

import (
	"cmp"
	"database/sql"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

// A store is the database of one chat of the command line. Its blobs are named by
// their hashes and never deleted, so only its latest root tells which are the chat.
var (
	metaTable = sqlitefile.Table{Name: "meta", Columns: []string{"value"}}
	blobTable = sqlitefile.Table{Name: "blobs", Columns: []string{"id", "data"}, JSON: []string{"data"}}
)

// The rows of a store's chat are its meta row, its decoded root, and the blobs of its messages in order.
const rootRow = "root"

func isStoreRow(row sqlitefile.Row) bool {
	return row.Table == metaTable.Name || row.Table == rootRow || row.Table == blobTable.Name
}

// storeMeta returns what a store says of its chat, or nil if the database is no store.
func storeMeta(tx *sql.Tx) (lazyjson.Object, error) {
	if columns, err := sqlitefile.Columns(tx, blobTable.Name); err != nil || !slices.Equal(columns[:min(2, len(columns))], blobTable.Columns) {
		return nil, err
	}
	table, err := metaTable.In(tx)
	if err != nil {
		return nil, err
	}
	rows, err := table.Select(tx, "WHERE key = '0'")
	if len(rows) == 0 {
		return nil, err
	}
	text := rows[0].Text("value")
	if decoded, err := hex.DecodeString(text); err == nil {
		text = string(decoded)
	}
	return sqlitefile.Checked(text).Object(), nil
}

func listStore(path string) ([]parse.Listed, error) {
	var meta lazyjson.Object
	_, err := sqlitefile.View(path, func(tx *sql.Tx) (err error) {
		meta, err = storeMeta(tx)
		return err
	})
	if err != nil || meta.Text("latestRootBlobId") == "" {
		return nil, err
	}
	var tally sqlitefile.Tally
	tally.Note(string(meta.JSON()))
	for _, file := range []string{path, path + sqlitefile.LogSuffix} { // its rows have no times
		if info, err := os.Stat(file); err == nil && info.Size() > 0 {
			tally.Bytes += info.Size()
			tally.ActiveAt(info.ModTime())
		}
	}
	return []parse.Listed{tally.Listed(cmp.Or(sessionID(meta.Text("agentId")), parse.Ancestor(path, 1)))}, nil
}

// selectStore returns no rows for a database that is no store, or the store of another chat.
func selectStore(tx *sql.Tx, key string) (rows []sqlitefile.Row, err error) {
	meta, err := storeMeta(tx)
	if id := sessionID(meta.Text("agentId")); meta == nil || id != "" && id != key {
		return nil, err
	}
	blob := func(id string) sqlitefile.Row {
		found, blobErr := blobTable.Select(tx, "WHERE id = ?", id)
		if err = cmp.Or(err, blobErr); len(found) == 0 {
			return sqlitefile.Row{Table: blobTable.Name, Fields: lazyjson.Object{{Key: "id", Value: lazyjson.Value(lazyjson.Quote(id))}}}
		}
		return found[0]
	}
	rows = []sqlitefile.Row{newRow(metaTable.Name, key, only(meta, storeFields))}
	// messagesOf reports a root or archive that is missing as it would a message.
	messagesOf := func(id string, s schema) lazyjson.Object {
		found := blob(id)
		if !found.Has("data") {
			rows = append(rows, found)
		}
		return s.decode([]byte(found.Get("data")))
	}
	root := messagesOf(meta.Text("latestRootBlobId"), stateSchema)
	rows = append(rows, newRow(rootRow, key, only(root, []string{"workspaces", "branch", "pendingToolCalls"})))
	var ids []string
	for _, archive := range root.Get("archives").Texts() {
		ids = append(ids, messagesOf(archive, archiveSchema).Get("messages").Texts()...)
	}
	for _, id := range append(ids, root.Get("messages").Texts()...) {
		rows = append(rows, blob(id))
	}
	return rows, err
}

func prepareStore(rows []sqlitefile.Row) []sqlitefile.Row {
	for i := range rows {
		if rows[i].Check(); rows[i].Get("data").IsObject() {
			rows[i].Set("data", withoutSecrets(rows[i].Get("data")))
		}
	}
	return rows
}

func readStore(src *parse.Source, b *parse.Builder, rows []sqlitefile.Row) {
	var meta, root sqlitefile.Row
	for _, row := range rows {
		if row.Table == metaTable.Name {
			meta = row
		} else if row.Table == rootRow {
			root = row
		}
	}
	id, state := cmp.Or(meta.Clone("key"), parse.Stem(src.Path)), root.Object("value")
	describeStore(src, b, id, meta.Object("value"), state)

	r := &messageReader{conversation: newConversation(b), calls: map[string]parse.Ref{}}
	r.setModel(meta.Get("value").Get("lastUsedModel").Text())
	for _, row := range rows {
		switch data, name := row.Get("data"), parse.Excerpt(row.Text("id"), 12); {
		case row.Table == metaTable.Name, row.Table == rootRow:
		case row.Table != blobTable.Name:
			b.AddUnknown(row.Record(row.JSON()), row.Table, "")
		case data.IsObject():
			r.addMessage(row.Record(data), data.Get("content"))
		case data.IsNull():
			b.Broken(row.Line, "a part of the chat is missing from its database: the blob "+name)
		default:
			b.Broken(row.Line, "the message "+name+" is not a JSON object")
		}
	}
	for pending := range state.Get("pendingToolCalls").Elements() {
		r.addUnfinished(root.Record(embedded(pending)))
	}
	for _, call := range r.lastCalls {
		if !call.Answered() && !isTask(call.Item().Name) {
			call.Wait(r.waitFor(call, call.Item().Arguments()))
		}
	}
	setID(b, id, rankDatabase)
}

func describeStore(src *parse.Source, b *parse.Builder, id string, meta, state lazyjson.Object) {
	beside := b.SidecarJSON(filepath.Join(filepath.Dir(src.Path), "meta.json")).Object()
	for _, title := range []string{beside.Text("title"), meta.Text("name")} {
		if title != "" && title != "New Agent" {
			b.Title = strings.Clone(title)
		}
	}
	b.StartedAt, b.Cwd = meta.Get("createdAt").Time(), beside.Clone("cwd")
	b.ActiveAt(beside.Get("updatedAtMs").Time())
	for _, address := range state.Get("workspaces").Texts() {
		dir := parse.ResolvePath("", address)
		if b.Cwd = cmp.Or(b.Cwd, dir); !strings.EqualFold(dir, b.Cwd) { // a URI has its drive in lower case
			b.AddFolder(dir)
		}
	}
	b.SetBranch(state.Text("branch"))
	b.AutoApproves = meta.IsTrue("isRunEverything") || meta.Text("mode") == "auto-run" || meta.Text("approvalMode") == "unrestricted"
	b.Parent = sessionID(meta.Get("subagentInfo").Get("parentAgentId").Text())
	if b.Parent == "" && parse.Ancestor(src.Path, 2) != acpDir {
		b.AddResume("cursor-agent --resume %s", id)
	}
}
