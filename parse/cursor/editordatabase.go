package cursor

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

// The editor's tables. ItemTable also holds the sign-in tokens, so it is read only by the keys below.
var (
	chatTable   = sqlitefile.Table{Name: "cursorDiskKV", Columns: []string{"key", "value"}, JSON: []string{"value"}}
	itemTable   = sqlitefile.Table{Name: "ItemTable", Columns: []string{"value"}, JSON: []string{"value"}}
	headerTable = sqlitefile.Table{Name: "composerHeaders", Columns: []string{"composerId", "value"}, Optional: []string{"recency"}, JSON: []string{"value"}}
)

// The starts of keys in chatTable, and the keys in itemTable.
const (
	chatPrefix    = "composerData:"
	bubblePrefix  = "bubbleId:"
	contentPrefix = "composer.content."

	headersItem   = "composer.composerHeaders"
	composersItem = "composer.composerData"
	tabsItem      = "workbench.panel.aichat.view.aichat.chatdata"
	panesPrefix   = "workbench.panel.composerChatViewPane."
)

// orderKey is the field of a chat that lists its bubbles.
const orderKey = "fullConversationHeadersOnly"

// inRange picks the keys of a keyRange. LIKE would not use the index.
const inRange = "WHERE key >= ? AND key < ?"

// keyRange returns the bounds of the keys that start with a prefix, which ends in ASCII.
func keyRange(prefix string) []any {
	last := len(prefix) - 1
	return []any{prefix, prefix[:last] + string(prefix[last]+1)}
}

func placeholders(count int) string { return "(?" + strings.Repeat(", ?", count-1) + ")" }

func prefixed(prefix string, ids []string) (keys []any) {
	for _, id := range ids {
		keys = append(keys, prefix+id)
	}
	return keys
}

// sessionID spells a chat's id as the name of its transcript does: URL-encoded, with "_" for "%".
func sessionID(chatID string) string {
	var id strings.Builder
	for _, c := range []byte(chatID) {
		if 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("-_.!~*'()", c) >= 0 {
			id.WriteByte(c)
		} else {
			fmt.Fprintf(&id, "_%02X", c)
		}
	}
	return id.String()
}

// editorDatabase is the global database or a workspace's, during a transaction.
type editorDatabase struct {
	tx                    *sql.Tx
	chats, items, headers sqlitefile.Table
}

func openEditor(tx *sql.Tx) (db editorDatabase, err error) {
	db.tx = tx
	if db.chats, err = chatTable.In(tx); err == nil {
		db.items, err = itemTable.In(tx)
	}
	if err == nil {
		db.headers, err = headerTable.In(tx)
	}
	return db, err
}

// valueIn returns the unchecked value of a key, which is empty if there is none.
func (db editorDatabase) valueIn(table sqlitefile.Table, key string) (lazyjson.Value, error) {
	rows, err := table.Select(db.tx, "WHERE key = ?", key)
	if len(rows) == 0 {
		return "", err
	}
	return lazyjson.Parse(string(rows[0].Get("value"))), err
}

// headersOf returns the headerFields of these chats, or with nil of all that have a header.
// 3.0 has the headers in one item, and later releases in a table.
func (db editorDatabase) headersOf(ids []string) (map[string]lazyjson.Object, error) {
	headers, clause := map[string]lazyjson.Object{}, ""
	if ids != nil {
		clause = "WHERE composerId IN " + placeholders(len(ids))
	}
	rows, err := db.headers.Select(db.tx, clause, prefixed("", ids)...)
	for _, row := range rows {
		headers[row.Text("composerId")] = only(row.Object("value"), headerFields)
	}
	if err != nil || ids != nil && len(headers) == len(ids) {
		return headers, err
	}
	item, err := db.valueIn(db.items, headersItem)
	for header := range item.Get("allComposers").Elements() {
		if id := header.Get("composerId").Text(); headers[id] == nil && (ids == nil || slices.Contains(ids, id)) {
			headers[id] = only(header.Object(), headerFields)
		}
	}
	return headers, err
}

// inlineChats returns the chatFields of the chats with messages that a workspace's database held in 2024.
func (db editorDatabase) inlineChats() (chats []lazyjson.Object, err error) {
	for _, list := range [][2]string{{composersItem, "allComposers"}, {tabsItem, "tabs"}} {
		item, err := db.valueIn(db.items, list[0])
		if err != nil {
			return nil, err
		}
		for _, chat := range item.Get(list[1]).Objects() {
			if chatID(chat) != "" && len(inlineBubbles(chat)) > 0 {
				chats = append(chats, only(chat, chatFields))
			}
		}
	}
	return chats, nil
}

func chatID(chat lazyjson.Object) string { return cmp.Or(chat.Text("composerId"), chat.Text("tabId")) }

// inlineBubbles returns those that a chat holds itself, as it did before each got a row.
func inlineBubbles(chat lazyjson.Object) []lazyjson.Value {
	bubbles := chat.Get("bubbles").Array()
	if last := len(bubbles) - 1; last >= 0 && bubbles[last].Get("type").Text() == "user" {
		bubbles = bubbles[:last] // a tab's input box
	}
	if bubbles = append(bubbles, chat.Get("conversation").Array()...); len(bubbles) == 0 {
		for _, bubble := range chat.Get("conversationMap").Members() {
			bubbles = append(bubbles, bubble)
		}
	}
	return bubbles
}
