package scan

import (
	"encoding/binary"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unicode/utf16"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/windows"
)

const (
	// One watch covers a root with all that is below it. A watch for each folder, as fsnotify
	// has, would keep agents from renaming any folder above one, and take 64 KB each.
	watchesTrees = true
	// Windows need not report a write, or change the file's time, until the file is closed.
	missesAppends = true
	olderPerPoll  = 128 // a look at a file costs about ten times what it does on Linux
)

func systemBudget() int { return unlimited }

// treeNotifier watches whole trees. It is for one goroutine.
type treeNotifier struct {
	deliver func(fsnotify.Event)
	watches map[string]*treeWatch
}

func newNotifier(deliver func(fsnotify.Event)) (notifier, error) {
	return &treeNotifier{deliver, map[string]*treeWatch{}}, nil
}

func (n *treeNotifier) Add(dir string) error {
	info, err := os.Stat(dir)
	if old := n.watches[dir]; old != nil && err == nil && !old.hasEnded() && os.SameFile(info, old.folder) {
		return nil
	}
	if _ = n.Remove(dir); err != nil {
		return err
	}
	watch, err := startTreeWatch(dir, n.deliver)
	if err == nil {
		n.watches[dir] = watch
	}
	return err
}

func (n *treeNotifier) Remove(dir string) error {
	if watch := n.watches[dir]; watch != nil {
		watch.stop()
		delete(n.watches, dir)
	}
	return nil
}

func (n *treeNotifier) WatchList() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(n.watches)), func(dir string) bool { return n.watches[dir].hasEnded() })
}

func (n *treeNotifier) Close() error {
	for dir := range n.watches {
		_ = n.Remove(dir) // which cannot fail
	}
	return nil
}

// treeWatch reads the changes below one folder.
type treeWatch struct {
	dir    string
	folder os.FileInfo
	ended  chan struct{}

	mu         sync.Mutex // orders stop with the next request and with closing
	handle     windows.Handle
	stopped    bool
	overlapped windows.Overlapped
	buffer     []byte
}

func startTreeWatch(dir string, deliver func(fsnotify.Event)) (_ *treeWatch, err error) {
	const bufferBytes = 64 << 10 // the most that a network drive takes
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	w := &treeWatch{dir: dir, ended: make(chan struct{}), buffer: make([]byte, bufferBytes)}
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return nil, err
	}
	if w.folder, err = os.Stat(dir); err != nil {
		return nil, err
	}
	os.SameFile(w.folder, w.folder) // has the folder's identity read now, rather than once another may have its name
	w.handle, err = windows.CreateFile(name, windows.FILE_LIST_DIRECTORY, shareAll, nil,
		windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OVERLAPPED, 0)
	if err != nil {
		return nil, err
	}
	if w.overlapped.HEvent, err = windows.CreateEvent(nil, 1, 0, nil); err == nil {
		err = w.request()
	}
	if err != nil {
		w.close()
		return nil, err
	}
	go w.run(deliver)
	return w, nil
}

// request asks for the next changes. Windows remembers those that come between two requests.
func (w *treeWatch) request() error {
	const wanted = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
		windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stopped {
		return windows.ERROR_OPERATION_ABORTED
	}
	return windows.ReadDirectoryChanges(w.handle, &w.buffer[0], uint32(len(w.buffer)), true, wanted, nil, &w.overlapped, 0)
}

// run ends when the watch is stopped, or its folder is deleted or out of reach.
func (w *treeWatch) run(deliver func(fsnotify.Event)) {
	for err := error(nil); err == nil; {
		var size uint32
		switch err = windows.GetOverlappedResult(w.handle, &w.overlapped, &size, true); {
		case err == nil && size == 0, err == windows.ERROR_NOTIFY_ENUM_DIR: // more changes than the buffer holds
			deliver(fsnotify.Event{})
			err = w.request()
		case err == nil:
			w.decode(w.buffer[:size], deliver)
			err = w.request()
		}
	}
	if wasStopped := w.close(); !wasStopped {
		deliver(fsnotify.Event{})
	}
}

var operations = map[uint32]fsnotify.Op{
	windows.FILE_ACTION_ADDED:            fsnotify.Create,
	windows.FILE_ACTION_REMOVED:          fsnotify.Remove,
	windows.FILE_ACTION_MODIFIED:         fsnotify.Write,
	windows.FILE_ACTION_RENAMED_OLD_NAME: fsnotify.Rename,
	windows.FILE_ACTION_RENAMED_NEW_NAME: fsnotify.Create,
}

// decode reads a list of FILE_NOTIFY_INFORMATION.
func (w *treeWatch) decode(records []byte, deliver func(fsnotify.Event)) {
	var header struct{ Next, Action, NameBytes uint32 }
	for {
		start, err := binary.Decode(records, binary.LittleEndian, &header)
		name := make([]uint16, min(int(header.NameBytes), len(records))/2)
		if err == nil {
			_, err = binary.Decode(records[start:], binary.LittleEndian, name)
		}
		if err != nil {
			deliver(fsnotify.Event{})
			return
		}
		deliver(fsnotify.Event{Name: filepath.Join(w.dir, string(utf16.Decode(name))), Op: operations[header.Action]})
		if header.Next == 0 {
			return
		}
		records = records[min(int(header.Next), len(records)):]
	}
}

func (w *treeWatch) close() (wasStopped bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = windows.CloseHandle(w.handle), windows.CloseHandle(w.overlapped.HEvent) // nothing was written
	close(w.ended)
	wasStopped, w.stopped = w.stopped, true
	return wasStopped
}

func (w *treeWatch) stop() {
	w.mu.Lock()
	if !w.stopped {
		w.stopped = true
		_ = windows.CancelIoEx(w.handle, &w.overlapped) // the request may have just been answered
	}
	w.mu.Unlock()
	<-w.ended
}

func (w *treeWatch) hasEnded() bool {
	select {
	case <-w.ended:
		return true
	default:
		return false
	}
}
