package userfile

import (
	"errors"

	"golang.org/x/sys/windows"
)

// DiskFull reports whether a write failed for want of room. Windows never
// returns syscall.ENOSPC.
func DiskFull(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL) || errors.Is(err, windows.ERROR_DISK_QUOTA_EXCEEDED)
}

// Held reports whether a failure is because another program has the file open or locked, as a virus scanner may.
func Held(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION) || errors.Is(err, windows.ERROR_USER_MAPPED_FILE)
}

// inUse reports whether a failure may be because another program has the file open.
func inUse(err error) bool {
	return Held(err) || errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_DELETE_PENDING)
}
