package parse

import (
	"errors"
	"io"
	"io/fs"
	"os"
)

// Files is where a Source gets its bytes: the disk, or a copy of some of it.
type Files interface {
	// Open returns a regular file and its size.
	Open(path string) (io.ReadCloser, int64, error)
	// Names lists the regular files in a folder, in order.
	Names(dir string) ([]string, error)
}

// ErrNotRegular is the cause when a transcript's name belongs to a pipe, a
// device or a folder.
var ErrNotRegular = errors.New("not a regular file")

// Disk is the machine's own files.
type Disk struct {
	// NoLinks refuses a symbolic link to a file, through which an agent's tool
	// could make turnlog show any other.
	NoLinks bool
}

// Open refuses pipes and devices, on which even opening can block.
func (d Disk) Open(path string) (io.ReadCloser, int64, error) {
	stat := os.Stat
	if d.NoLinks {
		stat = os.Lstat
	}
	info, err := stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	file, err := OpenShared(path)
	if err != nil {
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// Names lists the regular files in a folder, in order.
func (Disk) Names(dir string) ([]string, error) {
	entries, err := ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// OpenShared opens a file or folder for reading. Use it instead of os.Open for whatever is
// not turnlog's own: on Windows, os.Open keeps others from renaming or deleting the file.
func OpenShared(path string) (*os.File, error) { return openShared(path) }

// ReadDir is to os.ReadDir what OpenShared is to os.Open.
func ReadDir(dir string) ([]fs.DirEntry, error) { return readDirShared(dir) }

// openRegular opens a file on the disk, and returns the state of that very file.
func openRegular(path string) (*os.File, fs.FileInfo, error) {
	opened, _, err := Disk{}.Open(path)
	if err != nil {
		return nil, nil, err
	}
	file := opened.(*os.File)
	info, err := file.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}
