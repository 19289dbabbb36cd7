//go:build unix

package filestate

import "golang.org/x/sys/unix"

// stat does without the garbage of os.Stat, since polling calls it thousands of times a second.
func stat(path string) Fingerprint {
	var info unix.Stat_t
	err := unix.Stat(path, &info)
	for err == unix.EINTR {
		err = unix.Stat(path, &info)
	}
	if err != nil {
		return Fingerprint{}
	}
	return Fingerprint{info.Size, info.Mtim.Nano()}
}
