package opencode

import (
	"database/sql"
	"fmt"

	"turnlog/parse/sqlitefile"
)

// layout is the tables of one generation.
type layout struct {
	sessions sqlitefile.Table
	contents []contentTable // the first is needed, the others may be missing
}

// contentTable holds messages or their parts.
type contentTable struct {
	sqlitefile.Table
	order string // of one session's rows
}

// layouts has the newest first. 1.19 has an empty session_message too, so it is
// the table of sessions that tells a generation.
var layouts = []layout{
	{sessionTable("session_v2"), []contentTable{{sessionMessageTable, "seq"}, {sessionPartTable, "message_id"}}},
	{sessionTable("session"), []contentTable{{messageTable, "time_created, id"}, {partTable, "id"}}},
}

func sessionTable(name string) sqlitefile.Table {
	return sqlitefile.Table{
		Name: name, Columns: []string{"id"}, JSON: []string{"revert"},
		Optional: []string{
			"parent_id", "fork_session_id", "directory", "slug", "title", "version", "revert", "permission", "time_created", "time_updated", "time_archived",
		},
	}
}

var (
	sessionMessageTable = sqlitefile.Table{
		Name: "session_message", Columns: []string{"id", "session_id", "type", "seq", "data"},
		Optional: []string{"time_created", "time_updated"}, JSON: []string{"data"},
	}
	sessionPartTable = sqlitefile.Table{
		Name: "session_part", Columns: []string{"message_id", "session_id", "data"},
		Optional: []string{"ordinal", "type", "time_updated"}, JSON: []string{"data"},
	}
	messageTable = sqlitefile.Table{
		Name: "message", Columns: []string{"id", "session_id", "time_created", "data"},
		Optional: []string{"time_updated"}, JSON: []string{"data"}, Trim: withoutDiffs,
	}
	partTable = sqlitefile.Table{
		Name: "part", Columns: []string{"id", "message_id", "session_id", "data"},
		Optional: []string{"time_created", "time_updated"}, JSON: []string{"data"},
	}
)

// layoutsIn returns the layouts that a database has, with the columns that it has.
func layoutsIn(tx *sql.Tx) (found []layout, err error) {
	for _, known := range layouts {
		var l layout
		if l.sessions, err = known.sessions.In(tx); err != nil {
			return nil, err
		}
		if !l.sessions.Exists() {
			continue
		}
		for i, content := range known.contents {
			switch present, err := content.In(tx); {
			case err != nil:
				return nil, err
			case present.Exists():
				l.contents = append(l.contents, contentTable{present, content.order})
			case i == 0:
				return nil, fmt.Errorf("the database has the table %s but not %s", l.sessions.Name, content.Name)
			}
		}
		found = append(found, l)
	}
	return found, nil
}

// columnOr returns a column's name, or the given expression if the table lacks it.
func columnOr(table sqlitefile.Table, column, otherwise string) string {
	if table.Has(column) {
		return column
	}
	return otherwise
}
