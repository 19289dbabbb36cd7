package opencode

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/sqlitefile"
)

// list names each session once, by the newest tables that have it.
func list(tx *sql.Tx, onlyRecent bool) (sessions []parse.Listed, err error) {
	found, err := layoutsIn(tx)
	if err != nil {
		return nil, err
	}
	for i, l := range found {
		condition := l.notIn(found[:i])
		if onlyRecent {
			condition += " AND " + l.recent()
		}
		more, err := l.list(tx, condition)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, more...)
	}
	return sessions, nil
}

// notIn is the condition for a session that newer tables have not taken over.
func (l layout) notIn(newer []layout) string {
	condition := "id <> ''"
	for _, other := range newer {
		condition += fmt.Sprintf(" AND NOT EXISTS (SELECT 1 FROM %s newer WHERE newer.id = %s.id)", other.sessions.Name, l.sessions.Name)
	}
	return condition
}

// recent is the condition for the newest session, and for those that have one of the newest rows.
func (l layout) recent() string {
	const newestRows = 32
	ids := "SELECT * FROM (SELECT id FROM " + l.sessions.Name + " ORDER BY rowid DESC LIMIT 1)"
	for _, content := range l.contents {
		ids += fmt.Sprintf(" UNION SELECT * FROM (SELECT session_id FROM %s ORDER BY rowid DESC LIMIT %d)", content.Name, newestRows)
	}
	return "id IN (" + ids + ")"
}

// list visits every row, since a session's own time does not move when its parts
// do. It reads only their starts: octet_length takes a size from a row's header,
// and the times come before the data.
func (l layout) list(tx *sql.Tx, condition string) ([]parse.Listed, error) {
	var ids []string
	tallies := map[string]*sqlitefile.Tally{}
	updated := slices.Index(l.sessions.Columns, "time_updated")
	err := sqlitefile.EachRow(tx, func(values []any) {
		id, t := sqlitefile.Text(values[0]), &sqlitefile.Tally{}
		if updated >= 0 {
			latest, _ := sqlitefile.Integer(values[updated])
			t.ActiveAt(time.UnixMilli(latest))
		}
		t.Note(values...)
		ids, tallies[id] = append(ids, id), t
	}, "SELECT "+strings.Join(l.sessions.Columns, ", ")+" FROM "+l.sessions.Name+" WHERE "+condition)
	if err != nil {
		return nil, err
	}

	for _, content := range l.contents {
		// The sum of times catches an update by a clock that was set back.
		query := fmt.Sprintf(`SELECT session_id, sum(octet_length(data)), max(%[1]s), count(*), sum(%[1]s & 0xffffffff)
			FROM %[2]s WHERE session_id IN (SELECT id FROM %[3]s WHERE %[4]s) GROUP BY session_id`,
			columnOr(content.Table, "time_updated", "0"), content.Name, l.sessions.Name, condition)
		err := sqlitefile.EachRow(tx, func(values []any) {
			if t := tallies[sqlitefile.Text(values[0])]; t != nil {
				bytes, _ := sqlitefile.Integer(values[1])
				latest, _ := sqlitefile.Integer(values[2])
				t.Bytes += bytes
				t.ActiveAt(time.UnixMilli(latest))
				t.Note(values...)
			}
		}, query)
		if err != nil {
			return nil, err
		}
	}

	sessions := make([]parse.Listed, len(ids))
	for i, id := range ids {
		sessions[i] = tallies[id].Listed(id)
	}
	return sessions, nil
}
