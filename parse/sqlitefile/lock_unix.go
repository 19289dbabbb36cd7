//go:build unix

package sqlitefile

import (
	"os"
	"syscall"
)

// The bytes on which SQLite's readers hold a shared lock (sqlite.org/lockingv3.html).
const sharedLockStart, sharedLockLength = 1<<30 + 2, 510

// KeepLog takes that lock before SQLite does, as View needs to. The last client to leave deletes
// the log unless somebody holds it, and if that happened between our check and
// SQLite's, SQLite would create a new one, read-only or not.
func KeepLog(path string) (release func(), err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	release = func() { file.Close() }
	lock := syscall.Flock_t{Type: syscall.F_RDLCK, Start: sharedLockStart, Len: sharedLockLength}
	if err := syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &lock); err == syscall.EAGAIN || err == syscall.EACCES {
		release()
		return nil, errBusy
	}
	return release, nil // on a file system without locks, SQLite says so itself
}
