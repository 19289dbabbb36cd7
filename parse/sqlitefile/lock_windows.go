package sqlitefile

import (
	"os"

	"golang.org/x/sys/windows"
)

func lockShared(file *os.File) (unlock func(), busy bool) {
	handle, start := windows.Handle(file.Fd()), &windows.Overlapped{Offset: sharedLockStart}
	err := windows.LockFileEx(handle, windows.LOCKFILE_FAIL_IMMEDIATELY, 0, sharedLockLength, 0, start)
	// Unlock before closing, since Windows may be slow to release the locks of a closed file.
	return func() { _ = windows.UnlockFileEx(handle, 0, sharedLockLength, 0, start) }, err == windows.ERROR_LOCK_VIOLATION
}
