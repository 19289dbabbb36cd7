//go:build !unix

package main

import "io/fs"

func allocated(file fs.FileInfo) int64 { return file.Size() }
