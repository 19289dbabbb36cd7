package opencode

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"turnlog/parse/sqlitefile"
)

// table names the columns that are read from one table. The database also holds
// accounts and credentials: nothing that is not named here is ever selected.
type table struct {
	name     string
	columns  []string
	optional []string // releases add and drop columns
	order    string
}

// layout is the tables of one generation.
type layout struct {
	sessions table
	contents []table // the first is needed, the others may be missing
}

var (
	sessionColumns = []string{
		"parent_id", "fork_session_id", "directory", "slug", "title", "version", "revert", "permission", "time_created", "time_updated", "time_archived",
	}
	timeColumns = []string{"time_created", "time_updated"}
)

// layouts has the newest first. 1.19 has an empty session_message too, so it is
// the table of sessions that tells a generation.
var layouts = []layout{
	{table{"session_v2", []string{"id"}, sessionColumns, "id"}, []table{
		{"session_message", []string{"id", "session_id", "type", "seq", "data"}, timeColumns, "seq"},
		{"session_part", []string{"message_id", "session_id", "data"}, []string{"ordinal", "type", "time_updated"}, "message_id"},
	}},
	{table{"session", []string{"id"}, sessionColumns, "id"}, []table{
		{"message", []string{"id", "session_id", "time_created", "data"}, []string{"time_updated"}, "time_created, id"},
		{"part", []string{"id", "message_id", "session_id", "data"}, timeColumns, "id"},
	}},
}

// layoutsIn returns the layouts that a database has, with the columns that it has.
func layoutsIn(tx *sql.Tx) (found []layout, err error) {
	for _, known := range layouts {
		var l layout
		if l.sessions, err = known.sessions.in(tx); err != nil {
			return nil, err
		}
		if l.sessions.name == "" {
			continue
		}
		for i, content := range known.contents {
			switch present, err := content.in(tx); {
			case err != nil:
				return nil, err
			case present.name != "":
				l.contents = append(l.contents, present)
			case i == 0:
				return nil, fmt.Errorf("the database has the table %s but not %s", l.sessions.name, content.name)
			}
		}
		found = append(found, l)
	}
	return found, nil
}

// in returns the table as a database has it, or the zero table.
func (t table) in(tx *sql.Tx) (table, error) {
	present, err := sqlitefile.Columns(tx, t.name)
	if err != nil || present == nil {
		return table{}, err
	}
	for _, column := range t.columns {
		if !slices.Contains(present, column) {
			return table{}, fmt.Errorf("the table %s has no column %s: this release of OpenCode may need a newer turnlog", t.name, column)
		}
	}
	absent := func(column string) bool { return !slices.Contains(present, column) }
	t.columns = slices.Concat(t.columns, slices.DeleteFunc(slices.Clone(t.optional), absent))
	return t, nil
}

func (t table) selectAll() string {
	return "SELECT " + strings.Join(t.columns, ", ") + " FROM " + t.name
}

// columnOr returns a column's name, or an expression to stand in for it.
func (t table) columnOr(column, otherwise string) string {
	if slices.Contains(t.columns, column) {
		return column
	}
	return otherwise
}
