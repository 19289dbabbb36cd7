//go:build unix

package scan

import (
	"runtime"
	"syscall"

	"github.com/fsnotify/fsnotify"

	"turnlog/parse/sqlitefile"
)

const (
	watchesTrees  = false
	missesAppends = false
	olderPerPoll  = 1100 // with the other tiers, over 10,000 files in a sweep
)

// systemBudget is limited on macOS and the BSDs, where each watched file holds a descriptor.
// FSEvents needs none, but reports an append only once the file is closed, which Codex's are not.
func systemBudget() int {
	if runtime.GOOS == "linux" {
		return unlimited
	}
	// A process may have up to half of all descriptors, and the agents need theirs.
	const share, most = 4, 30_000
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // on failure, everything is polled
	return int(min(limit.Cur/share, most))
}

// folderNotifier watches single folders, through inotify or kqueue. The latter opens every
// file in them, so it must not end a watch while this process has a lock on a database.
type folderNotifier struct{ *fsnotify.Watcher }

func newNotifier(deliver func(fsnotify.Event)) (notifier, error) {
	w, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			var event fsnotify.Event
			var open bool
			select {
			case event, open = <-w.Events:
			case _, open = <-w.Errors:
			}
			if !open {
				return
			}
			deliver(event)
		}
	}()
	return folderNotifier{w}, nil
}

func (n folderNotifier) Remove(dir string) (err error) {
	sqlitefile.BetweenReads(func() { err = n.Watcher.Remove(dir) })
	return err
}

func (n folderNotifier) Close() (err error) {
	sqlitefile.BetweenReads(func() { err = n.Watcher.Close() })
	return err
}
