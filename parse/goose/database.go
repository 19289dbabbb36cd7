package goose

import (
	"database/sql"
	"fmt"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

var (
	// sessionTable leaves out the settings of extensions and recipes, in which people put keys.
	sessionTable = sqlitefile.Table{
		Name:    "sessions",
		Columns: []string{"id", "working_dir", "created_at", "updated_at"},
		Optional: []string{
			"name", "description", "session_type", "schedule_id", "goose_mode", "parent_session_id", "model_config_json",
			"accumulated_input_tokens", "accumulated_output_tokens", "accumulated_cache_read_tokens", "accumulated_cache_write_tokens",
		},
	}
	messageTable = sqlitefile.Table{
		Name:     "messages",
		Columns:  []string{"role", "content_json", "created_timestamp"},
		Optional: []string{"message_id", "metadata_json"},
		JSON:     []string{"content_json", "metadata_json"},
	}
	usageTable = sqlitefile.Table{
		Name:     "usage_ledger",
		Columns:  []string{"id", "created_timestamp", "input_tokens", "output_tokens"},
		Optional: []string{"model", "cache_read_tokens", "cache_write_tokens", "cost_source"},
	}
)

var store = &sqlitefile.Store{TableKey: "gooseTable", Claims: claimsDatabase, List: sqlitefile.Listing(listSessions), Select: selectRows}

const (
	// recentSessions is more than a person runs at once.
	recentSessions = 32
	// An older client names a sub-agent in its parent only after the sub-agent has ended.
	// So for this long, a sub-agent is read again whenever any session changes.
	parentDelay = 15 * time.Minute
)

func listSessions(tx *sql.Tx, onlyRecent bool) ([]parse.Listed, error) {
	if columns, err := sqlitefile.Columns(tx, messageTable.Name); !slices.Contains(columns, "content_json") {
		return nil, err // another program's
	}
	sessions, err := sessionTable.In(tx)
	if !sessions.Exists() {
		return nil, err
	}
	changes := "0"
	for _, column := range sessions.Columns {
		changes += " || quote(" + column + ")"
	}
	if sessions.Has("session_type") && !sessions.Has("parent_session_id") {
		changes += fmt.Sprintf(` || iif(session_type = 'sub_agent' AND unixepoch(updated_at) + %d > unixepoch((SELECT max(updated_at) FROM sessions)),
			quote((SELECT max(id) FROM messages)), '')`, int(parentDelay.Seconds()))
	}
	query := `SELECT id, (SELECT sum(octet_length(content_json)) FROM messages WHERE session_id = s.id), unixepoch(updated_at),
		(SELECT max(id) FROM messages WHERE session_id = s.id), ` + changes + ` FROM sessions s WHERE id <> ''`
	if onlyRecent {
		query += fmt.Sprint(" ORDER BY updated_at DESC LIMIT ", recentSessions)
	}
	return sqlitefile.ListByQuery(tx, query)
}

// These find what no column says. A related session is one that was created earlier.
const (
	// originQuery finds the last message that a fork copied, and the first session that has it.
	originQuery = `SELECT origin.id, copy.id FROM sessions fork
		CROSS JOIN messages copy ON copy.session_id = fork.id AND copy.created_timestamp <= unixepoch(fork.created_at)
		CROSS JOIN messages m ON m.message_id = copy.message_id AND +m.created_timestamp = copy.created_timestamp AND m.content_json = copy.content_json
		CROSS JOIN sessions origin ON origin.id = m.session_id AND origin.rowid < fork.rowid
		WHERE fork.id = ? ORDER BY copy.id DESC, origin.rowid LIMIT 1`
	parentQuery = `SELECT parent.id, 0 FROM sessions child
		CROSS JOIN sessions parent ON parent.rowid < child.rowid AND unixepoch(parent.updated_at) >= unixepoch(child.created_at)
		CROSS JOIN messages m ON m.session_id = parent.id AND instr(m.content_json, '"subagent_session_id":' || json_quote(child.id))
		WHERE child.id = ? LIMIT 1`
)

// selectRows returns a session's row, with its model's name and its relatives, then its own messages and its usage.
func selectRows(tx *sql.Tx, id string) (_ []sqlitefile.Row, err error) {
	tables := []sqlitefile.Table{sessionTable, messageTable, usageTable}
	for i := range tables {
		if tables[i], err = tables[i].In(tx); err != nil {
			return nil, err
		}
	}
	rows, err := tables[0].Select(tx, "WHERE id = ?", id)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	session := &rows[0]
	session.Set("model_name", lazyjson.Embedded(session.Text("model_config_json")).Get("model_name"))
	session.Set("model_config_json", "") // it may have the headers of requests

	var lastCopy int64
	findRelative := func(column, query string) error {
		return sqlitefile.EachRow(tx, func(values []any) {
			session.SetText(column, sqlitefile.Text(values[0]))
			lastCopy, _ = sqlitefile.Integer(values[1])
		}, query, id)
	}
	if session.Text("session_type") != "sub_agent" && tables[1].Has("message_id") {
		err = findRelative("forked_from", originQuery)
	} else if session.Text("session_type") == "sub_agent" && !session.Has("parent_session_id") {
		err = findRelative("parent_session_id", parentQuery)
	}
	if err != nil {
		return nil, err
	}
	messages, err := tables[1].Select(tx, "WHERE session_id = ? AND id > ? ORDER BY id", id, lastCopy)
	if err != nil {
		return nil, err
	}
	usage, err := tables[2].Select(tx, "WHERE session_id = ? ORDER BY id", id)
	return slices.Concat(rows, messages, usage), err
}

func (t *transcript) loadRows(src *parse.Source, b *parse.Builder) error {
	rows, err := store.Rows(src, b)
	for _, row := range rows {
		switch record := row.Record(row.Fields.JSON()); row.Table {
		case sessionTable.Name:
			t.session, b.ID = record, record.Get("id").Display()
		case usageTable.Name:
			record.Time = unixTime(record.Get("created_timestamp"))
			t.requests = append(t.requests, record)
		default:
			t.messages = append(t.messages, newMessage(record, "content_json", "metadata_json", "created_timestamp"))
		}
	}
	return err
}
