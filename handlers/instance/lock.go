package instance

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"turnlog/search/userfile"

	"github.com/gofrs/flock"
)

const lockFile = "lock"

// Lock is the right to open an instance's index. The system takes it back from
// a process that dies.
type Lock struct {
	dir       string
	file      *flock.Flock
	temporary bool
}

// TryLock returns nil if another process holds the lock.
func (in *Instance) TryLock() (*Lock, error) {
	if err := userfile.MkdirAll(in.instances()); err != nil {
		return nil, err
	}
	// Not MkdirAll, which fails if another process removes the folder at the same moment.
	if err := userfile.Retry(func() error { return os.Mkdir(in.Dir(), 0o700) }); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	lock, err := tryLock(in.Dir())
	if lock == nil {
		return nil, err
	}
	lock.temporary = in.Kind == Paths
	lock.markUsed()
	in.Withdraw() // what a killed server left behind
	in.prune()
	return lock, nil
}

func tryLock(dir string) (*Lock, error) {
	file := flock.New(filepath.Join(dir, lockFile))
	var locked bool
	// Windows refuses to open a file, or to make one of its name, while it is being removed.
	err := userfile.Retry(func() (err error) {
		locked, err = file.TryLock()
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // its holder is removing the folder
	}
	if !locked {
		return nil, err
	}
	// The last holder may have removed the file between our opening and our
	// locking it, and a lock on that file keeps nobody out.
	if !isCurrentFile(file) {
		return nil, file.Close()
	}
	return &Lock{dir: dir, file: file}, nil
}

func isCurrentFile(file *flock.Flock) bool {
	held, heldErr := file.Stat()
	named, namedErr := os.Stat(file.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

// Renew takes the lock again if its file has been deleted, and reports whether it is held.
func (l *Lock) Renew() bool {
	if isCurrentFile(l.file) {
		return true
	}
	userfile.MkdirAll(l.dir)
	again, _ := tryLock(l.dir)
	if again != nil {
		l.file.Close()
		l.file = again.file
	}
	return again != nil
}

// Release gives the lock up. An index of named paths goes with it, since it
// holds a copy of their text.
func (l *Lock) Release() {
	if l.temporary {
		l.removeAll()
		return
	}
	l.markUsed()
	l.file.Close()
}

func (l *Lock) markUsed() { os.Chtimes(l.file.Path(), time.Time{}, time.Now()) }

// removeAll removes the lock's own file last, as from then on the folder may be
// another process's.
func (l *Lock) removeAll() {
	entries, _ := os.ReadDir(l.dir)
	for _, entry := range entries {
		if entry.Name() != lockFile {
			// Windows refuses while the last holder is still trying to remove the folder.
			userfile.Retry(func() error { return os.RemoveAll(filepath.Join(l.dir, entry.Name())) })
		}
	}
	err := os.Remove(l.file.Path())
	l.file.Close()
	if err != nil && runtime.GOOS == "windows" {
		os.Remove(l.file.Path()) // which succeeds only if nobody has it open
	}
	os.Remove(l.dir)
}
