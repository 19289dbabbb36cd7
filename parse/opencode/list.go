package opencode

import (
	"database/sql"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/parse/sqlitefile"
)

// tally sums up one session's rows, so that any change to them shows.
type tally struct {
	bytes, latest int64
	checksum      uint32
}

func (t *tally) note(values []any) {
	t.checksum = crc32.Update(t.checksum, crc32.IEEETable, fmt.Appendf(nil, "%#v", values))
}

// listed hides the checksum below the millisecond, which OpenCode's times do not
// use. A rename or an undo need change neither a size nor a time.
func (t *tally) listed(id string) parse.Listed {
	return parse.Listed{Key: id, Size: t.bytes, Modified: time.UnixMilli(t.latest).Add(time.Duration(t.checksum) % time.Millisecond)}
}

// list names each session once, by the newest tables that have it.
func list(path string, onlyRecent bool) (sessions []parse.Listed, err error) {
	_, err = sqlitefile.View(path, func(tx *sql.Tx) error {
		sessions = nil
		found, err := layoutsIn(tx)
		if err != nil {
			return err
		}
		for i, l := range found {
			condition := l.notIn(found[:i])
			if onlyRecent {
				condition += " AND " + l.recent()
			}
			more, err := l.list(tx, condition)
			if err != nil {
				return err
			}
			sessions = append(sessions, more...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return sessions, nil
}

// notIn is the condition for a session that newer tables have not taken over.
func (l layout) notIn(newer []layout) string {
	condition := "id <> ''"
	for _, other := range newer {
		condition += fmt.Sprintf(" AND NOT EXISTS (SELECT 1 FROM %s newer WHERE newer.id = %s.id)", other.sessions.name, l.sessions.name)
	}
	return condition
}

// recent is the condition for the newest session, and for those that have one of the newest rows.
func (l layout) recent() string {
	const newestRows = 32
	ids := "SELECT * FROM (SELECT id FROM " + l.sessions.name + " ORDER BY rowid DESC LIMIT 1)"
	for _, content := range l.contents {
		ids += fmt.Sprintf(" UNION SELECT * FROM (SELECT session_id FROM %s ORDER BY rowid DESC LIMIT %d)", content.name, newestRows)
	}
	return "id IN (" + ids + ")"
}

// list visits every row, since a session's own time does not move when its parts
// do. It reads only their starts: octet_length takes a size from a row's header,
// and the times come before the data.
func (l layout) list(tx *sql.Tx, condition string) ([]parse.Listed, error) {
	var ids []string
	tallies := map[string]*tally{}
	updated := slices.Index(l.sessions.columns, "time_updated")
	err := sqlitefile.EachRow(tx, func(values []any) {
		id, t := sqlitefile.Text(values[0]), &tally{}
		if updated >= 0 {
			t.latest, _ = sqlitefile.Integer(values[updated])
		}
		t.note(values)
		ids, tallies[id] = append(ids, id), t
	}, l.sessions.selectAll()+" WHERE "+condition)
	if err != nil {
		return nil, err
	}

	for _, content := range l.contents {
		// The sum of times catches an update by a clock that was set back.
		query := fmt.Sprintf(`SELECT session_id, sum(octet_length(data)), max(%[1]s), count(*), sum(%[1]s & 0xffffffff)
			FROM %[2]s WHERE session_id IN (SELECT id FROM %[3]s WHERE %[4]s) GROUP BY session_id`,
			content.columnOr("time_updated", "0"), content.name, l.sessions.name, condition)
		err := sqlitefile.EachRow(tx, func(values []any) {
			if t := tallies[sqlitefile.Text(values[0])]; t != nil {
				bytes, _ := sqlitefile.Integer(values[1])
				latest, _ := sqlitefile.Integer(values[2])
				t.bytes, t.latest = t.bytes+bytes, max(t.latest, latest)
				t.note(values)
			}
		}, query)
		if err != nil {
			return nil, err
		}
	}

	sessions := make([]parse.Listed, len(ids))
	for i, id := range ids {
		sessions[i] = tallies[id].listed(id)
	}
	return sessions, nil
}
