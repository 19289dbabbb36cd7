//go:build !unix

package catalog

import (
	"errors"
	"io/fs"
	"os"
)

// processGone reports whether no process of this machine has the id.
func processGone(id int) bool {
	process, err := os.FindProcess(id)
	if err == nil {
		_ = process.Release()
	}
	return err != nil && !errors.Is(err, fs.ErrPermission)
}
