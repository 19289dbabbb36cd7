package sqlitefile

import (
	"sync"

	"turnlog/parse"
)

// The bytes on which SQLite's readers hold a shared lock (sqlite.org/lockingv3.html).
const sharedLockStart, sharedLockLength = 1<<30 + 2, 510

// KeepLog takes the readers' shared lock before SQLite does. The last client to leave deletes
// the log unless somebody holds it, and if that happened between our check and
// SQLite's, SQLite would create a new one, read-only or not.
func KeepLog(path string) (release func(), err error) {
	file, err := parse.OpenShared(path)
	if err != nil {
		return nil, err
	}
	unlock, busy := lockShared(file)
	if busy {
		file.Close()
		return nil, errBusy
	}
	// On a file system without locks, SQLite says so itself.
	return func() { unlock(); file.Close() }, nil
}

// oneAtATime is needed because POSIX locks belong to the process: closing any
// descriptor of a file drops them all.
var oneAtATime sync.Mutex

// BetweenReads calls closeFiles while no database is being read. Whatever may
// close a descriptor of a database has to go through it.
func BetweenReads(closeFiles func()) {
	oneAtATime.Lock()
	defer oneAtATime.Unlock()
	closeFiles()
}
