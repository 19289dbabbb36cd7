package sqlitefile

import (
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Table names the columns that are read from one table. Agents' databases also
// hold credentials, so nothing that is not named here is ever selected.
type Table struct {
	Name     string
	Columns  []string
	Optional []string // columns that releases add or drop
	JSON     []string // those of the columns above whose text is JSON
	// Trim takes what is large and not needed out of each JSON value as it is fetched,
	// so that it is never in memory for all rows at once. Optional.
	Trim func(lazyjson.Value) lazyjson.Value
}

// In returns the table with the columns that a database has, or the zero Table if it has no such table.
func (t Table) In(tx *sql.Tx) (Table, error) {
	present, err := Columns(tx, t.Name)
	if err != nil || present == nil {
		return Table{}, err
	}
	absent := func(column string) bool { return !slices.Contains(present, column) }
	if i := slices.IndexFunc(t.Columns, absent); i >= 0 {
		return Table{}, fmt.Errorf("the table %s has no column %s: this release of the agent may need a newer turnlog", t.Name, t.Columns[i])
	}
	t.Columns, t.Optional = slices.Concat(t.Columns, slices.DeleteFunc(slices.Clone(t.Optional), absent)), nil
	return t, nil
}

// Exists reports whether In found the table.
func (t Table) Exists() bool { return t.Name != "" }

// Has reports whether In found a column.
func (t Table) Has(column string) bool { return slices.Contains(t.Columns, column) }

// Select returns the rows that a clause such as "WHERE id = ? ORDER BY seq" picks.
// The zero Table has none. It stops at more text than could be read within the memory limit.
func (t Table) Select(tx *sql.Tx, clause string, args ...any) (rows []Row, err error) {
	if !t.Exists() {
		return nil, nil
	}
	const checkEvery = 16 << 20 // bytes; reading the limit pauses every goroutine
	var size int64
	err = eachRow(tx, func(values []any) error {
		row, before := t.row(values), size
		rows, size = append(rows, row), size+row.size()
		if size/checkEvery != before/checkEvery && parse.MemoryPerByte*size > parse.MemoryLimit() {
			return fmt.Errorf("%w: its first %d rows have %d MB", parse.ErrMemory, len(rows), size/1e6)
		}
		return nil
	}, "SELECT "+strings.Join(t.Columns, ", ")+" FROM "+t.Name+" "+clause, args...)
	return rows, err
}

func (t Table) row(values []any) Row {
	r := Row{Table: t.Name, Fields: make(lazyjson.Object, 0, len(values)), unchecked: t.JSON}
	for i, value := range values {
		column := lazyjson.Member{Key: t.Columns[i]}
		number, isNumber := Integer(value)
		switch {
		case value == nil:
			continue
		case slices.Contains(t.JSON, column.Key):
			if column.Value = lazyjson.Value(Text(value)); t.Trim != nil {
				column.Value = t.Trim(column.Value)
			}
		case isNumber:
			column.Value = lazyjson.Value(strconv.FormatInt(number, 10))
		default:
			column.Value = lazyjson.Value(lazyjson.Quote(Text(value)))
		}
		r.Fields = append(r.Fields, column)
	}
	return r
}
