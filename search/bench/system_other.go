//go:build !unix

package main

import (
	"io/fs"
	"os"
)

func allocated(file fs.FileInfo) int64 { return file.Size() }

func writtenBy(*os.ProcessState) int64 { return 0 }
