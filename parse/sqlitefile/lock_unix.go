//go:build unix

package sqlitefile

import (
	"os"
	"syscall"
)

func lockShared(file *os.File) (unlock func(), busy bool) {
	lock := syscall.Flock_t{Type: syscall.F_RDLCK, Start: sharedLockStart, Len: sharedLockLength}
	err := syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &lock)
	return func() {}, err == syscall.EAGAIN || err == syscall.EACCES // closing the file unlocks it
}
