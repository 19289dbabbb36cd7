package index

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"

	"turnlog/search/roots"
	"turnlog/search/userfile"
)

// Folder holds an index, and replaces it when it is rebuilt or repaired. With,
// View, Reader, Epoch and DiskBytes are for any goroutine, and the rest for the one that writes.
type Folder struct {
	dir     string
	current atomic.Pointer[Index]
	writer  *Writer
	overlay func() Overlay
	failed  chan struct{}
}

// ErrClosed says that turnlog is shutting down, or cannot open its index.
var ErrClosed = errors.New("the index is closed")

// OpenFolder opens the index in dir, or makes one. It reports whether that takes
// the place of a damaged one. No other process may use dir. overlay is asked
// whenever a view is published.
func OpenFolder(dir string, all []roots.Root, overlay func() Overlay) (f *Folder, damaged bool, err error) {
	f = &Folder{dir: dir, overlay: overlay, failed: make(chan struct{}, 1)}
	w, damaged, err := openOrCreate(dir, false)
	if err != nil {
		return nil, false, err
	}
	f.install(f.prepare(w, all))
	return f, damaged, nil
}

func (f *Folder) prepare(w *Writer, all []roots.Root) *Writer {
	w.onFailure = func() {
		select {
		case f.failed <- struct{}{}:
		default:
		}
	}
	w.overlay = f.overlay
	w.SetRoots(all)
	w.Publish()
	return w
}

func (f *Folder) install(w *Writer) {
	f.writer = w
	f.current.Store(w.Index)
}

// With calls work with the index, which stays open meanwhile. Calls must not nest.
func (f *Folder) With(work func(*Index) error) error {
	for {
		x := f.current.Load()
		x.use.RLock()
		if !x.closed {
			defer x.use.RUnlock()
			return work(x)
		}
		x.use.RUnlock()
		if x == f.current.Load() {
			return ErrClosed
		}
	}
}

// View returns what was last published.
func (f *Folder) View() *View { return f.current.Load().View() }

// Reader returns a reader of whichever index is current.
func (f *Folder) Reader() Reader { return Reader{f} }

// Epoch changes whenever the revisions of turns start again.
func (f *Folder) Epoch() uint64 { return f.current.Load().epoch }

// Failure returns why the index has to be reopened, if it has to.
func (f *Folder) Failure() error { return f.current.Load().Failure() }

// DiskBytes returns the size of the index.
func (f *Folder) DiskBytes() int64 {
	_, size := inventory(f.dir)
	return size
}

// Dir is the folder's path.
func (f *Folder) Dir() string { return f.dir }

// Writer returns the writer of the current index.
func (f *Folder) Writer() *Writer { return f.writer }

// Failed receives a value when an index fails.
func (f *Folder) Failed() <-chan struct{} { return f.failed }

// Rebuild has fill write a new index, while the old one goes on serving.
func (f *Folder) Rebuild(all []roots.Root, fill func(*Writer) error) error {
	fresh, err := create(f.dir)
	if err != nil {
		return err
	}
	unwanted := fresh
	if err = fill(f.prepare(fresh, all)); err == nil {
		unwanted = f.writer
		fresh.Publish()
		f.install(fresh)
	}
	_ = unwanted.close() // its content no longer matters
	discard(unwanted.dir)
	return err
}

// Reopen is the remedy for a failed write or a damaged file: once the disk takes
// data again, the index is verified, and replaced if it is not whole.
func (f *Folder) Reopen(all []roots.Root) (damaged bool, err error) {
	if err := checkWritable(f.dir); err != nil {
		return false, err
	}
	old := f.writer
	old.use.Lock() // readers wait for the new index
	defer old.use.Unlock()
	if errors.Is(old.closeLocked(), ErrDamaged) {
		_ = markCorrupt(old.dir) // its files are still locked; this fails if they are gone
	}
	w, damaged, err := openOrCreate(f.dir, true)
	if err == nil {
		f.install(f.prepare(w, all))
	}
	return damaged, err
}

// checkWritable reports why dir cannot take a little more data, if it cannot.
func checkWritable(dir string) error {
	if err := userfile.MkdirAll(dir); err != nil {
		return err
	}
	probe := filepath.Join(dir, "probe")
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, 1<<20), 0o600)
}

// Close saves what is only in memory, and closes the index.
func (f *Folder) Close() error {
	w := f.writer
	if w.closed {
		return nil
	}
	// A failure to save costs only the time to read those files again.
	whole := w.Failure() == nil && w.Save(context.Background()) == nil && w.Intact() == nil
	err := w.close()
	if err == nil && whole {
		markClean(w.dir, cleanState{true, w.Unindexed() == 0 && !w.incomplete.Load(), w.epoch})
	}
	return err
}
