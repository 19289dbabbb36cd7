package cursor

import (
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

// The database has gigabytes, and changes at every click. A listing therefore reads
// only each chat's own row, its header and its newest bubbles, and counts the other
// bubbles in the index of keys. Of a long value it takes only the length.
const (
	// smallDatabase is the size up to which the lengths of all bubbles are compared too, which takes a page for each.
	smallDatabase = 64 << 20

	newestBubbles = 8
	longValue     = 32 << 10
	usualBubble   = 4 << 10 // bytes, to guess a chat's size

	recentRows    = 200
	recentHeaders = 4
)

var sampledColumns = fmt.Sprintf("key, octet_length(value), CASE WHEN octet_length(value) <= %d THEN value END", longValue)

// listedChat is what a listing has seen of a chat.
type listedChat struct {
	sqlitefile.Tally
	id       string
	hasPlace bool // it names its workspace
}

func (c *listedChat) noteFields(fields lazyjson.Object) {
	for _, key := range []string{"createdAt", "lastUpdatedAt", "lastSendTime"} {
		c.ActiveAt(fields.Get(key).Time())
	}
	c.hasPlace = c.hasPlace || placeIn(fields) != nil
}

func listEditor(path string, onlyRecent bool) ([]parse.Listed, error) {
	var chats []*listedChat
	_, err := sqlitefile.View(path, func(tx *sql.Tx) error {
		db, err := openEditor(tx)
		if err == nil {
			chats, err = db.listChats(onlyRecent)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var places map[string]lazyjson.Object
	if slices.ContainsFunc(chats, func(c *listedChat) bool { return !c.hasPlace }) {
		places = workspaces.places(path, true)
	}
	sessions := make([]parse.Listed, len(chats))
	for i, c := range chats {
		if !c.hasPlace { // a workspace may list a chat some time after it began
			c.Note(string(places[c.id].JSON()))
		}
		sessions[i] = c.Listed(sessionID(c.id))
	}
	return sessions, nil
}

func (db editorDatabase) listChats(onlyRecent bool) (chats []*listedChat, err error) {
	if chats, err = db.listChatRows(onlyRecent); err != nil {
		return nil, err
	}
	inline, err := db.inlineChats()
	for _, chat := range inline {
		c := &listedChat{id: chatID(chat)}
		if slices.ContainsFunc(chats, func(other *listedChat) bool { return other.id == c.id }) {
			continue
		}
		text := string(chat.JSON())
		c.Bytes, chats = int64(len(text)), append(chats, c)
		c.Note(text)
		c.noteFields(chat)
	}
	return chats, err
}

func (db editorDatabase) listChatRows(onlyRecent bool) (chats []*listedChat, err error) {
	if !db.chats.Exists() {
		return nil, nil
	}
	var ids []string // nil stands for all
	clause, args := inRange, keyRange(chatPrefix)
	if onlyRecent {
		if ids, err = db.recentChats(); err != nil || ids == nil {
			return nil, err
		}
		clause, args = "WHERE key IN "+placeholders(len(ids)), prefixed(chatPrefix, ids)
	}
	headers, err := db.headersOf(ids)
	if err != nil {
		return nil, err
	}

	inline := map[*listedChat]bool{} // those that need no rows for their bubbles
	err = sqlitefile.EachRow(db.tx, func(values []any) {
		c, text := &listedChat{id: strings.TrimPrefix(sqlitefile.Text(values[0]), chatPrefix)}, sqlitefile.Text(values[2])
		c.Bytes, _ = sqlitefile.Integer(values[1])
		fields := lazyjson.Parse(text).Object()
		inline[c] = c.Bytes > longValue || len(inlineBubbles(fields)) > 0
		if c.id == "" || c.Bytes == 0 || fields.Get(orderKey) == "[]" && !inline[c] {
			return // an unused tab
		}
		c.Note(text, string(headers[c.id].JSON()))
		c.noteFields(fields)
		c.noteFields(headers[c.id])
		chats = append(chats, c)
	}, "SELECT "+sampledColumns+" FROM cursorDiskKV "+clause, args...)

	var size int64
	if err == nil {
		err = db.tx.QueryRow("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&size)
	}
	var withMessages []*listedChat
	for i := 0; i < len(chats) && err == nil; i++ {
		var bubbles int64
		if bubbles, err = db.noteBubbles(chats[i], size <= smallDatabase); bubbles > 0 || inline[chats[i]] {
			withMessages = append(withMessages, chats[i])
		}
	}
	return withMessages, err
}

// noteBubbles returns how many rows a chat has. The "+" makes SQLite find them by their keys.
func (db editorDatabase) noteBubbles(c *listedChat, withLengths bool) (count int64, err error) {
	keys := keyRange(bubblePrefix + c.id + ":")
	bytes, measure := int64(0), fmt.Sprint("count(*) * ", usualBubble)
	if withLengths {
		measure = "coalesce(sum(octet_length(value)), 0)"
	}
	if err := db.tx.QueryRow("SELECT count(*), "+measure+" FROM cursorDiskKV "+inRange, keys...).Scan(&count, &bytes); err != nil || count == 0 {
		return 0, err
	}
	c.Bytes += bytes
	return count, sqlitefile.EachRow(db.tx, func(values []any) {
		text := sqlitefile.Text(values[2])
		c.Note(values[0], values[1], text)
		c.ActiveAt(lazyjson.Value(text).Get("createdAt").Time())
	}, fmt.Sprintf("SELECT %s FROM cursorDiskKV WHERE rowid IN (SELECT rowid FROM cursorDiskKV %s ORDER BY +rowid DESC LIMIT %d)",
		sampledColumns, inRange, newestBubbles), keys...)
}

// recentChats returns those that have one of the newest rows, or one of the headers that were last used.
func (db editorDatabase) recentChats() ([]string, error) {
	ids := map[string]bool{}
	err := sqlitefile.EachRow(db.tx, func(values []any) {
		if key := sqlitefile.Text(values[0]); parse.HasAnyPrefix(key, chatPrefix, bubblePrefix) {
			ids[strings.Split(key, ":")[1]] = true
		}
	}, "SELECT key FROM cursorDiskKV ORDER BY rowid DESC LIMIT ?", recentRows)
	if err == nil && db.headers.Has("recency") {
		err = sqlitefile.EachRow(db.tx, func(values []any) { ids[sqlitefile.Text(values[0])] = true },
			"SELECT composerId FROM composerHeaders ORDER BY recency DESC LIMIT ?", recentHeaders)
	}
	return slices.Collect(maps.Keys(ids)), err
}
