package opencode

import (
	"database/sql"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"unicode/utf8"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

func loadDatabase(src *parse.Source, b *parse.Builder) (*transcript, error) {
	rows, behind, err := selectSession(src.Path, src.Key)
	if err != nil {
		return nil, err
	}
	if behind {
		b.Broken(0, "the newest messages may be missing: the database's -wal file cannot be read without its -shm file, so copy that too")
	}
	return assemble(rows, b), nil
}

// selectSession returns a session's rows from the newest tables that have it.
func selectSession(path, id string) (rows []row, behind bool, err error) {
	var choices []choice
	behind, err = sqlitefile.View(path, func(tx *sql.Tx) error {
		found, err := layoutsIn(tx)
		if err != nil {
			return err
		}
		for _, l := range found {
			if rows, err = l.selectSession(tx, id); err != nil || rows != nil {
				return err
			}
		}
		choices, err = choicesIn(tx, found)
		return err
	})
	if err != nil {
		return nil, false, err
	}
	if rows == nil {
		return nil, false, &choiceError{id, choices}
	}
	// Checking the JSON takes longer than fetching it, so it waits until now.
	for _, r := range rows {
		for i, column := range r.Fields {
			if holdsJSON(column.Key) {
				r.Fields[i].Value = checked(column.Value)
			}
		}
	}
	return rows, behind, nil
}

func (l layout) selectSession(tx *sql.Tx, id string) (rows []row, err error) {
	add := func(t table, key string) error {
		return sqlitefile.EachRow(tx, func(values []any) { rows = append(rows, t.row(values)) },
			t.selectAll()+" WHERE "+key+" = ? ORDER BY "+t.order, id)
	}
	if err := add(l.sessions, "id"); err != nil || rows == nil {
		return nil, err
	}
	for _, t := range l.contents {
		if err := add(t, "session_id"); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func holdsJSON(column string) bool { return column == "data" || column == "revert" }

// row leaves the columns that hold JSON unchecked.
func (t table) row(values []any) row {
	r := row{table: t.name, Fields: make(lazyjson.Object, 0, len(values))}
	for i, value := range values {
		column := lazyjson.Member{Key: t.columns[i]}
		number, isNumber := sqlitefile.Integer(value)
		switch {
		case value == nil:
			continue
		case t.name == "message" && column.Key == "data":
			column.Value = withoutDiffs(lazyjson.Parse(sqlitefile.Text(value)))
		case holdsJSON(column.Key):
			column.Value = lazyjson.Parse(sqlitefile.Text(value))
		case isNumber:
			column.Value = lazyjson.Value(strconv.FormatInt(number, 10))
		default:
			column.Value = lazyjson.Value(lazyjson.Quote(sqlitefile.Text(value)))
		}
		r.Fields = append(r.Fields, column)
	}
	return r
}

// checked returns a JSON object on one line, and anything else as a string.
func checked(value lazyjson.Value) lazyjson.Value {
	if !utf8.ValidString(string(value)) {
		value = lazyjson.Value(strings.ToValidUTF8(string(value), "\uFFFD"))
	}
	if !isValidObject(value) {
		return lazyjson.Value(lazyjson.Quote(string(value)))
	}
	return oneLine(value)
}

// oneLine removes the indentation of valid JSON.
func oneLine(value lazyjson.Value) lazyjson.Value {
	if !strings.Contains(string(value), "\n") && !strings.Contains(string(value), "\r") {
		return value
	}
	return value.Compact()
}

// choice is a session that could be asked for.
type choice struct{ id, title string }

// choicesIn lists the latest first.
func choicesIn(tx *sql.Tx, found []layout) (choices []choice, err error) {
	for i, l := range found {
		query := fmt.Sprintf("SELECT id, %s FROM %s WHERE %s ORDER BY %s DESC",
			l.sessions.columnOr("title", "''"), l.sessions.name, l.notIn(found[:i]), l.sessions.columnOr("time_updated", "id"))
		if err := sqlitefile.EachRow(tx, func(v []any) { choices = append(choices, choice{sqlitefile.Text(v[0]), sqlitefile.Text(v[1])}) }, query); err != nil {
			return nil, err
		}
	}
	return choices, nil
}

// choiceError says that no session was named, or one that is not there.
type choiceError struct {
	wanted  string
	choices []choice
}

// Is lets a session that was deleted pass for a file that was.
func (e *choiceError) Is(target error) bool { return target == fs.ErrNotExist && e.wanted != "" }

func (e *choiceError) Error() string {
	if len(e.choices) == 0 {
		return "the database holds no OpenCode sessions"
	}
	const listed = 50
	var message strings.Builder
	if e.wanted != "" {
		fmt.Fprintf(&message, "there is no session %q in this file", e.wanted)
	} else {
		message.WriteString("this is a database of OpenCode sessions")
	}
	message.WriteString("; give --session with one of these ids:")
	for _, c := range e.choices[:min(listed, len(e.choices))] {
		message.WriteString("\n  " + parse.JoinPresent("  ", parse.Excerpt(c.id, 60), parse.Excerpt(c.title, 60)))
	}
	if more := len(e.choices) - listed; more > 0 {
		fmt.Fprintf(&message, "\n  and %d older ones", more)
	}
	return message.String()
}
