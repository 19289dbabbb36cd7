package sqlitefile

import (
	"database/sql"
	"hash/crc32"
	"time"

	"turnlog/parse"
)

// Listing makes a Store.List of a function that needs only one transaction.
func Listing(list func(tx *sql.Tx, onlyRecent bool) ([]parse.Listed, error)) func(string, bool) ([]parse.Listed, error) {
	return func(path string, onlyRecent bool) (sessions []parse.Listed, err error) {
		_, err = View(path, func(tx *sql.Tx) (err error) {
			sessions, err = list(tx, onlyRecent)
			return err
		})
		if err != nil {
			return nil, err
		}
		return sessions, nil
	}
}

// ListByQuery runs a query that gives one row for each session: its key, its size in bytes,
// its last activity in Unix seconds, and any further values whose change should be noticed.
func ListByQuery(tx *sql.Tx, query string) (sessions []parse.Listed, err error) {
	err = EachRow(tx, func(values []any) {
		var tally Tally
		tally.Bytes, _ = Integer(values[1])
		seconds, _ := Integer(values[2])
		tally.ActiveAt(time.Unix(seconds, 0))
		tally.Note(values...)
		sessions = append(sessions, tally.Listed(Text(values[0])))
	}, query)
	return sessions, err
}

// Tally sums up what a listing sees of one session's rows, so that any change to that shows.
type Tally struct {
	Bytes    int64
	latest   time.Time
	checksum uint32
}

// Note takes in values from the database.
func (t *Tally) Note(values ...any) {
	for _, value := range values {
		t.checksum = crc32.Update(t.checksum, crc32.IEEETable, append([]byte(Text(value)), 0))
	}
}

// ActiveAt takes in a time at which the session was added to.
func (t *Tally) ActiveAt(at time.Time) {
	if at.After(t.latest) {
		t.latest = at
	}
}

// Listed returns the session as a listing has it.
func (t *Tally) Listed(key string) parse.Listed {
	return parse.NewListed(key, t.Bytes, t.latest, t.checksum)
}
