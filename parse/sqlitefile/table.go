package sqlitefile

import (
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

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
	const checkEvery = 16 << 20 // since asking for the limit stops the world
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

// Row is a row of a database or a line of a dump, with its columns as JSON. NULL columns are left out.
type Row struct {
	Table string
	parse.Fields
	Line int // in a dump

	// unchecked are the JSON columns that still hold the bytes of the database.
	// Checking takes longer than fetching, so it waits until the transaction is over.
	unchecked []string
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

func (r *Row) size() (bytes int64) {
	for _, column := range r.Fields {
		bytes += int64(len(column.Value))
	}
	return bytes
}

// Set gives a column a value, which must be valid JSON on one line. An empty value removes the column.
func (r *Row) Set(column string, value lazyjson.Value) {
	if i := slices.Index(r.unchecked, column); i >= 0 {
		r.unchecked = slices.Concat(r.unchecked[:i], r.unchecked[i+1:])
	}
	switch i := slices.IndexFunc(r.Fields, func(m lazyjson.Member) bool { return m.Key == column }); {
	case i >= 0 && value == "":
		r.Fields = slices.Delete(r.Fields, i, i+1)
	case i >= 0:
		r.Fields[i].Value = value
	case value != "":
		r.Fields = append(r.Fields, lazyjson.Member{Key: column, Value: value})
	}
}

// SetText gives a column a string.
func (r *Row) SetText(column, text string) { r.Set(column, lazyjson.Value(lazyjson.Quote(text))) }

// Check applies Checked to the JSON columns that have not been Set.
func (r *Row) Check() {
	for i, column := range r.Fields {
		if slices.Contains(r.unchecked, column.Key) {
			r.Fields[i].Value = Checked(string(column.Value))
		}
	}
	r.unchecked = nil
}

// Checked returns a JSON object or array on one line, and any other text as a JSON string.
func Checked(text string) lazyjson.Value {
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	if value := lazyjson.Embedded(strings.TrimPrefix(text, "\uFEFF")); value != "" {
		return OneLine(value)
	}
	return lazyjson.Value(lazyjson.Quote(text))
}

// OneLine removes the indentation of valid JSON. JSON that is on one line already stays as it is.
func OneLine(value lazyjson.Value) lazyjson.Value {
	if strings.Contains(string(value), "\n") || strings.Contains(string(value), "\r") {
		return value.Compact()
	}
	return value
}

// Record returns the record of a value in the row.
func (r *Row) Record(value lazyjson.Value) *parse.Record {
	record := parse.NewRecord(value)
	record.Line = r.Line
	return record
}
