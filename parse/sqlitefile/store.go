package sqlitefile

import (
	"bufio"
	"database/sql"
	"fmt"
	"io"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Store describes how an agent keeps sessions in a database. It gives a reader a
// session's rows, from the database or from a dump of them, which has a line for each:
//
//	{"acmeTable":"message","row":{"id":7,"data":{…}}}
//
// A dump stands for the session wherever the database must not be shown or copied.
type Store struct {
	// TableKey names the table in each line of a dump, and tells whose dump it is: "acmeTable".
	TableKey string
	// Claims reports whether a path is that of such a database.
	Claims func(path string) bool
	// List names the sessions, or only those that were last added to. See Listing and Tally.
	List func(path string, onlyRecent bool) ([]parse.Listed, error)
	// Select returns the rows of a session, or none if there is no such session.
	Select func(tx *sql.Tx, key string) ([]Row, error)
	// Prepare unpacks the selected rows and takes out their secrets, after the
	// transaction. JSON columns that it leaves unchecked are checked next. Optional.
	Prepare func(path string, rows []Row) ([]Row, error)
	// Choices lists the sessions, the latest first, for the error about a key that names none. Optional.
	Choices func(tx *sql.Tx) ([]Choice, error)
}

// Database returns the store as a parse.Format has it.
func (s *Store) Database() *parse.Database {
	return &parse.Database{
		Claims:     s.Claims,
		Companions: func(path string) []string { return []string{path + LogSuffix} },
		List:       func(path string) ([]parse.Listed, error) { return s.List(path, false) },
		ListRecent: func(path string) ([]parse.Listed, error) { return s.List(path, true) },
		Dump:       s.dump,
	}
}

// IsDatabase reports whether the head of a file is that of a database whose schema has all of these names.
func IsDatabase(head string, names ...string) bool {
	is := strings.HasPrefix(head, "SQLite format 3\x00")
	for _, name := range names {
		is = is && strings.Contains(head, name)
	}
	return is
}

// IsDump reports whether the head of a file is that of one of this store's dumps.
func (s *Store) IsDump(head string) bool {
	return strings.Contains(head, `"`+s.TableKey+`"`) &&
		parse.MatchLines(head, func(line lazyjson.Object) parse.Match { return parse.CertainIf(line.Get(s.TableKey).IsString()) }) == parse.Certain
}

// Holds reports whether a source is a database or a dump, for an agent that has other transcripts too.
func (s *Store) Holds(src *parse.Source) (bool, error) {
	if s.Claims(src.Path) {
		return true, nil
	}
	head, err := src.Head()
	return IsDatabase(head) || s.IsDump(head), err
}

// Rows returns those of the session that a source names. What cannot be read is reported to b, unless that is nil.
func (s *Store) Rows(src *parse.Source, b *parse.Builder) ([]Row, error) {
	if src.From != nil {
		return s.dumpedRows(src, b)
	}
	// Closing a file drops all of a process's locks on it, so a database is not
	// even opened here if its name tells what it is.
	if !s.Claims(src.Path) {
		if head, err := src.Start(16); err != nil {
			return nil, err
		} else if !IsDatabase(head) {
			return s.dumpedRows(src, b)
		}
	}
	var rows []Row
	var choices []Choice
	behind, err := View(src.Path, func(tx *sql.Tx) (err error) {
		if src.Key != "" {
			rows, err = s.Select(tx, src.Key)
		}
		if err == nil && len(rows) == 0 && s.Choices != nil {
			choices, err = s.Choices(tx)
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case len(rows) == 0:
		return nil, &NoSessionError{src.Key, choices}
	case behind && b != nil:
		b.Broken(0, "the newest messages may be missing: the database's -wal file cannot be read without its -shm file, so copy that too")
	}
	return s.prepare(src, rows)
}

func (s *Store) prepare(src *parse.Source, rows []Row) (_ []Row, err error) {
	if s.Prepare != nil {
		if rows, err = s.Prepare(src.Path, rows); err != nil {
			return nil, err
		}
	}
	var size int64
	for i := range rows {
		rows[i].Check()
		size += rows[i].size()
	}
	if src.Reserve != nil { // a listing can only guess the size
		src.Reserve(parse.MemoryPerByte * size)
	}
	return rows, nil
}

func (s *Store) dumpedRows(src *parse.Source, b *parse.Builder) (rows []Row, err error) {
	err = src.Records(b, func(line *parse.Record) bool {
		if r := (Row{Table: line.Text(s.TableKey), Fields: line.Object("row"), Line: line.Line}); r.Table != "" && r.Fields != nil {
			rows = append(rows, r)
		} else if b != nil {
			b.Broken(line.Line, `not a row of a database, which has "`+s.TableKey+`" and "row"`)
		}
		return true
	})
	return rows, err
}

func (s *Store) dump(src *parse.Source, w io.Writer) error {
	rows, err := s.Rows(src, nil)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for _, r := range rows {
		fmt.Fprintf(out, `{"%s":%s,"row":%s}`+"\n", s.TableKey, lazyjson.Quote(r.Table), r.Fields.JSON())
	}
	return out.Flush()
}
