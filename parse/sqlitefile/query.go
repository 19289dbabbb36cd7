package sqlitefile

import (
	"database/sql"
	"fmt"
	"math"
	"time"
)

// EachRow runs a query. It reuses the slice that it passes.
func EachRow(tx *sql.Tx, each func(values []any), query string, args ...any) error {
	return eachRow(tx, func(values []any) error {
		each(values)
		return nil
	}, query, args...)
}

func eachRow(tx *sql.Tx, each func(values []any) error, query string, args ...any) error {
	rows, err := tx.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]any, len(names)), make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := each(values); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Columns lists those of a table, or returns nil if there is no such table. A view
// does not count, since it could show any other table.
func Columns(tx *sql.Tx, table string) (names []string, err error) {
	err = EachRow(tx, func(values []any) { names = append(names, Text(values[0])) },
		`SELECT c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name = ?`, table)
	return names, err
}

// Text reads a value of any type, since SQLite lets any column hold any.
func Text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case []byte:
		return string(value)
	case time.Time: // as the driver reads a column that is declared as one
		return value.Format(time.RFC3339Nano)
	}
	return fmt.Sprint(value)
}

// Integer reads a number, and reports whether the value is one.
func Integer(value any) (int64, bool) {
	if fraction, ok := value.(float64); ok {
		return int64(math.Round(fraction)), true
	}
	whole, ok := value.(int64)
	return whole, ok
}
