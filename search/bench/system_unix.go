//go:build unix

package main

import (
	"io/fs"
	"os"
	"syscall"
)

// allocated leaves out the unwritten end by which bbolt grows its file ahead of need.
func allocated(file fs.FileInfo) int64 { return file.Sys().(*syscall.Stat_t).Blocks * 512 }

// writtenBy returns the bytes that a process has written to the disk.
func writtenBy(process *os.ProcessState) int64 {
	return int64(process.SysUsage().(*syscall.Rusage).Oublock) * 512
}
