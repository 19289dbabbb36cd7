package cursor

import (
	"cmp"
	"database/sql"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

// The rows of an editor's chat are its own row of chatTable, those of its bubbles
// and of the files that they changed, and these, which stand for parts of other values.
// Each has a "key" and a "value".
const (
	inlineRow    = "inlineChat" // a chat from a workspace's database
	headerRow    = "header"
	parentRow    = "parentHeader" // the key is the id of a sub-agent's parent
	workspaceRow = "workspace"    // as in a workspace.json
)

func newRow(table, key string, value lazyjson.Object) sqlitefile.Row {
	row := sqlitefile.Row{Table: table}
	row.SetText("key", key)
	row.Set("value", sqlitefile.Checked(string(value.JSON())))
	return row
}

// selectChat returns the rows of the chat with this sessionID, its own first.
func selectChat(tx *sql.Tx, key string) ([]sqlitefile.Row, error) {
	db, err := openEditor(tx)
	if err != nil {
		return nil, err
	}
	id, err := db.idOf(key)
	if err != nil {
		return nil, err
	}
	rows, err := db.chats.Select(tx, "WHERE key = ? AND value IS NOT NULL", chatPrefix+id)
	if err != nil || rows == nil {
		inline, inlineErr := db.inlineChats()
		if i := slices.IndexFunc(inline, func(chat lazyjson.Object) bool { return chatID(chat) == id }); i >= 0 {
			rows = []sqlitefile.Row{newRow(inlineRow, id, inline[i])}
		}
		return rows, cmp.Or(err, inlineErr)
	}
	headers, headersErr := db.selectHeaders(id, rows[0].Get("value"))
	bubbles, bubblesErr := db.chats.Select(tx, inRange+" ORDER BY +rowid", keyRange(bubblePrefix+id+":")...)
	contents, contentsErr := db.selectContents(bubbles)
	return slices.Concat(rows, headers, bubbles, contents), cmp.Or(headersErr, bubblesErr, contentsErr)
}

// idOf is the reverse of sessionID.
func (db editorDatabase) idOf(key string) (id string, err error) {
	plain, _, encoded := strings.Cut(key, "_")
	if id = key; !encoded || !db.chats.Exists() {
		return id, nil
	}
	err = sqlitefile.EachRow(db.tx, func(values []any) {
		if found := strings.TrimPrefix(sqlitefile.Text(values[0]), chatPrefix); sessionID(found) == key {
			id = found
		}
	}, "SELECT key FROM cursorDiskKV "+inRange, keyRange(chatPrefix+plain)...)
	return id, err
}

// selectHeaders returns the chat's header and its parent's.
func (db editorDatabase) selectHeaders(id string, chat lazyjson.Value) (rows []sqlitefile.Row, err error) {
	headers, err := db.headersOf([]string{id})
	if headers[id] != nil {
		rows = append(rows, newRow(headerRow, id, headers[id]))
	}
	parent := cmp.Or(chat.Get("subagentInfo"), headers[id].Get("subagentInfo")).Get("parentComposerId").Text()
	if callID, isTask := strings.CutPrefix(id, taskPrefix); isTask && parent == "" && err == nil {
		parent, err = db.callerOf(id, callID)
	}
	if parent == "" || err != nil {
		return rows, err
	}
	headers, err = db.headersOf([]string{parent})
	return append(rows, newRow(parentRow, parent, only(headers[parent], placeFields))), err
}

// taskPrefix starts the id of a sub-agent in 2.x, and the id of its call follows.
const taskPrefix = "task-"

// callerOf returns the chat that has the call which started a sub-agent. No index leads
// there, but the two rows were added at about the same time, so it looks only nearby.
func (db editorDatabase) callerOf(id, callID string) (parent string, err error) {
	const query = `WITH child(at) AS (SELECT rowid FROM cursorDiskKV WHERE key = ?1)
		SELECT key FROM child, cursorDiskKV WHERE cursorDiskKV.rowid BETWEEN at - ?2 AND at + ?2
		AND +key GLOB 'bubbleId:*' AND instr(CAST(value AS TEXT), ?3)`
	for _, distance := range []int{50, 2000} {
		err = sqlitefile.EachRow(db.tx, func(values []any) {
			if owner := strings.Split(sqlitefile.Text(values[0]), ":")[1]; owner != id {
				parent = cmp.Or(parent, owner)
			}
		}, query, chatPrefix+id, distance, lazyjson.Quote(callID))
		if parent != "" || err != nil {
			break
		}
	}
	return parent, err
}

var contentKey = regexp.MustCompile(regexp.QuoteMeta(contentPrefix) + `\w+`)

// selectContents returns the whole files, from before and after an edit, that the bubbles name.
func (db editorDatabase) selectContents(bubbles []sqlitefile.Row) (rows []sqlitefile.Row, err error) {
	var keys []string
	for _, bubble := range bubbles {
		if value := bubble.Get("value"); strings.Contains(string(value), contentPrefix) {
			result := embedded(value.Get("toolFormerData", "result")).Object()
			keys = append(keys, contentKey.FindString(result.Text("beforeContentId")), contentKey.FindString(result.Text("afterContentId")))
		}
	}
	slices.Sort(keys)
	asText := sqlitefile.Table{Name: db.chats.Name, Columns: db.chats.Columns}
	for some := range slices.Chunk(slices.Compact(keys), 500) {
		more, err := asText.Select(db.tx, "WHERE key IN "+placeholders(len(some)), prefixed("", some)...)
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

// prepareChat takes the secrets out of a chat's rows, and adds its workspace.
func prepareChat(path string, rows []sqlitefile.Row) []sqlitefile.Row {
	var ids []string // of the chat and its parent
	hasPlace := false
	for i := range rows {
		row := &rows[i]
		row.Check()
		key, value := row.Text("key"), row.Get("value")
		switch {
		case strings.HasPrefix(key, contentPrefix), value.IsNull():
			continue
		case !value.IsObject():
			row.Set("value", `"damaged"`) // since its secrets cannot be told from the rest
			continue
		case strings.HasPrefix(key, chatPrefix):
			value = only(value.Object(), chatFields).JSON()
		}
		if row.Set("value", withoutSecrets(value)); !strings.HasPrefix(key, bubblePrefix) {
			ids, hasPlace = append(ids, strings.TrimPrefix(key, chatPrefix)), hasPlace || placeIn(value.Object()) != nil
		}
	}
	if hasPlace {
		return rows
	}
	places := workspaces.places(path, false)
	for _, id := range ids {
		if place := places[id]; place != nil {
			return slices.Insert(rows, 1, newRow(workspaceRow, id, place))
		}
	}
	return rows
}
