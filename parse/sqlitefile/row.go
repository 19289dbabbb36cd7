package sqlitefile

import (
	"slices"
	"strings"
	"unicode/utf8"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Row is a row of a database or a line of a dump, with its columns as JSON. NULL columns are left out.
type Row struct {
	Table string
	parse.Fields
	Line int // in a dump

	// unchecked are the JSON columns that still hold the bytes of the database.
	// Checking takes longer than fetching, so it waits until the transaction is over.
	unchecked []string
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
