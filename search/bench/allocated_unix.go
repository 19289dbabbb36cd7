//go:build unix

package main

import (
	"io/fs"
	"syscall"
)

// allocated leaves out the unwritten end by which bbolt grows its file ahead of need.
func allocated(file fs.FileInfo) int64 { return file.Sys().(*syscall.Stat_t).Blocks * 512 }
