//go:build !windows

package parse

import "os"

func openShared(path string) (*os.File, error) { return os.Open(path) }

func readDirShared(dir string) ([]os.DirEntry, error) { return os.ReadDir(dir) }
