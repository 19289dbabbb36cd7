package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"runtime"
)

// file is a file that is only ever appended to.
type file struct {
	*os.File
	size   int64       // up to the end of the last whole write
	seen   fs.FileInfo // after that write
	synced int64       // how much of it is surely on the disk
}

func openFile(path string, flag int) (*file, error) {
	opened, err := os.OpenFile(path, os.O_RDWR|flag, 0o600)
	if err != nil {
		return nil, err
	}
	info, err := opened.Stat()
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	return &file{opened, info.Size(), info, info.Size()}, nil
}

func (f *file) close() error {
	if f == nil {
		return nil
	}
	return f.Close()
}

// append leaves none of the data if it fails.
func (f *file) append(data []byte) error {
	// After the write, damage could no longer be told from it.
	if err := f.intact(); err != nil {
		return err
	}
	if _, err := f.WriteAt(data, f.size); err != nil {
		_ = f.cut(f.size) // the next opening cuts it too
		return err
	}
	f.size += int64(len(data))
	f.seen, _ = Unchanged(f.Name(), nil)
	return nil
}

// sync waits until all that was appended is on the disk. If that fails, none of it stays.
func (f *file) sync() error {
	if f.synced == f.size {
		return nil
	}
	if err := f.intact(); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		_ = f.cut(f.synced)
		return err
	}
	f.synced = f.size
	f.seen, _ = Unchanged(f.Name(), nil) // a network file system sets the time only now
	return nil
}

func (f *file) cut(size int64) error {
	err := f.Truncate(size)
	f.size, f.synced = size, min(f.synced, size)
	f.seen, _ = Unchanged(f.Name(), nil)
	return err
}

func (f *file) intact() error {
	_, err := Unchanged(f.Name(), f.seen)
	return err
}

// Unchanged looks at a file, and reports ErrDamaged if it is gone, or is not as it
// was seen before. Damage that leaves no such trace is for checksums to find.
func Unchanged(path string, seen fs.FileInfo) (fs.FileInfo, error) {
	now, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return seen, fmt.Errorf("%w: %s is gone", ErrDamaged, path)
	case err != nil:
		return seen, nil
	case seen == nil || runtime.GOOS == "windows": // which updates the time of an open file late
	case !os.SameFile(now, seen) || now.Size() != seen.Size() || !now.ModTime().Equal(seen.ModTime()):
		return seen, fmt.Errorf("%w: something else has changed %s", ErrDamaged, path)
	}
	return now, nil
}

// checksum is never 0 for zeros, so that a zeroed stretch of a file fails it.
func checksum(data []byte) uint32 { return crc32.ChecksumIEEE(data) ^ 0x7475726e }

func appendWithSum(to, data []byte) []byte {
	return binary.BigEndian.AppendUint32(append(to, data...), checksum(data))
}

func withoutSum(value []byte) (data []byte, ok bool) {
	end := len(value) - crc32.Size
	return value[:end], checksum(value[:end]) == binary.BigEndian.Uint32(value[end:])
}
