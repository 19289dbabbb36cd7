// Package sqlitefile reads an agent's SQLite database while the agent writes it,
// without changing a byte or holding a lock for long.
package sqlitefile

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"turnlog/parse"
)

// The endings of the files beside a database.
const (
	LogSuffix   = "-wal" // the write-ahead log, which has the newest rows
	IndexSuffix = "-shm" // its index, shared by those who have the database open

	journalSuffix = "-journal" // the old pages, while a database without a log is written
)

const busyPause = 10 * time.Millisecond

// BusyLimit is how long a read waits for a client that has the database locked.
var BusyLimit = 2 * time.Second

var (
	errBusy        = errors.New("the database is busy")
	errHalfWritten = fmt.Errorf("%w, or its client stopped in the middle of a write and has to be started again", errBusy)
)

// View runs query in one read transaction, more than once if need be, and writes
// nothing to the database's folder. behind says that a log could not be read.
// Every error is a *fs.PathError, unless it is a parse.ErrTooLarge.
func View(path string, query func(*sql.Tx) error) (behind bool, err error) {
	// Retry here and not with SQLite's busy_timeout: if the client exits during
	// that wait, SQLite creates a new log.
	for deadline := time.Now().Add(BusyLimit); ; time.Sleep(busyPause) {
		behind, err = tryView(path, query)
		if !errors.Is(err, errBusy) || time.Now().After(deadline) {
			break
		}
	}
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named && !errors.Is(err, parse.ErrTooLarge) {
		err = &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return behind, err
}

func tryView(path string, query func(*sql.Tx) error) (behind bool, err error) {
	oneAtATime.Lock()
	defer oneAtATime.Unlock()

	// SQLite keeps the log beside the file that a link leads to.
	if path, err = filepath.EvalSymlinks(parse.Absolute(path)); err != nil {
		return false, err
	}
	before, err := stat(path)
	if err == nil && before.hasLog {
		var release func()
		if release, err = KeepLog(path); err != nil {
			return false, err
		}
		defer release()
		before, err = stat(path)
	}
	if err != nil {
		return false, err
	}
	if before.hasLog && before.hasIndex {
		// mode=ro alone would write to the index.
		return false, transact(path, "readonly_shm=1", query)
	}

	// Any other way would create a log or an index. This one takes no lock and
	// reads no log, so it holds only if no client wrote meanwhile.
	header := startOf(path)
	if isHalfWritten(path) {
		return false, errHalfWritten
	}
	err = transact(path, "immutable=1", query)
	if after, _ := stat(path); after != before || isHalfWritten(path) || startOf(path) != header {
		return false, errBusy
	}
	return before.logSize > 0, err
}

// startOf returns the first bytes of a file, or zeros. In a database they include a
// count of its commits, which tells of those that leave its size and time as they were.
func startOf(path string) (start [28]byte) {
	if file, _, err := (parse.Disk{}).Open(path); err == nil {
		defer file.Close()
		_, _ = io.ReadFull(file, start[:]) // a shorter file leaves zeros
	}
	return start
}

// isHalfWritten goes by the journal, whose first byte is set before the database's first page is changed.
func isHalfWritten(path string) bool { return startOf(path + journalSuffix)[0] != 0 }

// fileState is what can be seen of a database from outside.
type fileState struct {
	size, modified, logSize int64
	hasLog, hasIndex        bool
}

func stat(path string) (state fileState, err error) {
	for _, suffix := range []string{"", LogSuffix, IndexSuffix} {
		info, err := os.Stat(path + suffix)
		switch {
		case suffix != "" && errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return state, err
		case !info.Mode().IsRegular(): // opening a pipe would block
			return state, &fs.PathError{Op: "open", Path: path + suffix, Err: parse.ErrNotRegular}
		case suffix == LogSuffix:
			state.hasLog, state.logSize = true, info.Size()
		case suffix == IndexSuffix:
			state.hasIndex = true
		default:
			state.size, state.modified = info.Size(), info.ModTime().UnixNano()
		}
	}
	return state, nil
}

func transact(path, options string, query func(*sql.Tx) error) (err error) {
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "mode=ro&" + options,
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	// An open reader would hold up the client's checkpoints.
	defer func() { err = cmp.Or(orBusy(err), db.Close()) }()
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	return query(tx)
}

// orBusy tells the errors that end when the client finishes what it is doing.
func orBusy(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch code := failure.Code(); {
	case code&0xff == sqlite3.SQLITE_BUSY, code == sqlite3.SQLITE_PROTOCOL,
		code == sqlite3.SQLITE_READONLY_RECOVERY, code == sqlite3.SQLITE_READONLY_CANTINIT:
		return errBusy
	}
	return err
}
