//go:build unix

package catalog

import "syscall"

// processGone reports whether no process of this machine has the id.
func processGone(id int) bool { return syscall.Kill(id, 0) == syscall.ESRCH }
