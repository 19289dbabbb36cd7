package opencode

import (
	"database/sql"
	"fmt"

	"turnlog/parse/sqlitefile"
)

var store = &sqlitefile.Store{
	TableKey: "opencodeTable",
	Claims:   claimsDatabase,
	List:     sqlitefile.Listing(list),
	Select:   selectSession,
	Choices:  choices,
}

// selectSession returns a session's rows from the newest tables that have it.
func selectSession(tx *sql.Tx, id string) ([]sqlitefile.Row, error) {
	found, err := layoutsIn(tx)
	if err != nil {
		return nil, err
	}
	for _, l := range found {
		if rows, err := l.selectSession(tx, id); err != nil || rows != nil {
			return rows, err
		}
	}
	return nil, nil
}

func (l layout) selectSession(tx *sql.Tx, id string) ([]sqlitefile.Row, error) {
	rows, err := l.sessions.Select(tx, "WHERE id = ?", id)
	if err != nil || rows == nil {
		return nil, err
	}
	for _, t := range l.contents {
		more, err := t.Select(tx, "WHERE session_id = ? ORDER BY "+t.order, id)
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

// choices lists the sessions with their titles, the latest first.
func choices(tx *sql.Tx) (all []sqlitefile.Choice, err error) {
	found, err := layoutsIn(tx)
	for i := 0; i < len(found) && err == nil; i++ {
		sessions := found[i].sessions
		query := fmt.Sprintf("SELECT id, %s FROM %s WHERE %s ORDER BY %s DESC",
			columnOr(sessions, "title", "''"), sessions.Name, found[i].notIn(found[:i]), columnOr(sessions, "time_updated", "id"))
		err = sqlitefile.EachRow(tx, func(values []any) {
			all = append(all, sqlitefile.Choice{ID: sqlitefile.Text(values[0]), Title: sqlitefile.Text(values[1])})
		}, query)
	}
	return all, err
}
