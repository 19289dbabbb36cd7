//go:build !windows

package userfile

import (
	"errors"
	"os"
	"syscall"
)

// DiskFull reports whether a write failed for want of room.
func DiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// Held reports whether a failure is because another program has the file open. That happens only on Windows.
func Held(error) bool { return false }

// inUse is never so here: an open file can be replaced or removed.
func inUse(error) bool { return false }

// MkdirAll makes a folder and its missing parents, which only this user may open.
func MkdirAll(dir string) error { return os.MkdirAll(dir, 0o700) }

// create makes a new file, which only this user may open.
func create(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}
