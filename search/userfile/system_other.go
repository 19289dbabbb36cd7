//go:build !windows

package userfile

import (
	"errors"
	"syscall"
)

// DiskFull reports whether a write failed for want of room.
func DiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// inUse is never so here: an open file can be replaced or removed.
func inUse(error) bool { return false }
