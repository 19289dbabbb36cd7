package index

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"time"

	"turnlog/search/filestate"
	"turnlog/search/store"
	"turnlog/search/userfile"
)

// layoutVersion must rise whenever the same sessions would be stored or indexed
// differently. A change in one format's reader needs only a new parse.Format.Version.
const layoutVersion = 12

// Each index has a folder named v<version>-<time>. Two files in it say how it was left.
const (
	// cleanFile lists the other files as they were at a clean close. While they
	// still are so, the index need not be verified.
	cleanFile = "closed"
	// openingFile exists during an opening. If it is found, that opening crashed,
	// or the index did later.
	openingFile = "opening"
)

var indexFolder = regexp.MustCompile(`^v(\d+)-\d+$`)

// openOrCreate opens the index below dir, or starts a new one if there is none
// that is whole and of this version. It deletes all others, and reports whether
// the new one takes the place of one that was damaged.
func openOrCreate(dir string, verify bool) (w *Writer, damaged bool, err error) {
	if err := userfile.MkdirAll(dir); err != nil {
		return nil, false, err
	}
	folders, err := os.ReadDir(dir)
	if err != nil {
		return nil, false, err
	}
	// The oldest comes first. A newer one is a rebuild that did not finish.
	for _, folder := range folders {
		name := indexFolder.FindStringSubmatch(folder.Name())
		if name == nil {
			continue
		}
		path := filepath.Join(dir, folder.Name())
		if w == nil && name[1] == strconv.Itoa(layoutVersion) {
			if w, err = openExisting(path, verify); err == nil {
				continue
			}
			if damaged = errors.Is(err, ErrDamaged); !damaged {
				return nil, false, err
			}
		}
		discard(path)
	}
	if w != nil {
		return w, false, nil
	}
	w, err = create(dir)
	return w, damaged, err
}

// transientErrors keep a whole index from opening, and a new one would fare no better.
var transientErrors = []error{store.ErrInUse, syscall.EROFS, syscall.EMFILE, syscall.ENFILE}

func isTransient(err error) bool {
	return userfile.DiskFull(err) || userfile.Held(err) || slices.ContainsFunc(transientErrors, func(transient error) bool { return errors.Is(err, transient) })
}

// checkNotHeld waits a little for another program to let go of an index's files, and reports one
// that it has not. Bleve would take a segment that it cannot open for a damaged one, and leave it out.
func checkNotHeld(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil // opening the index will tell
		}
		access := os.O_RDWR
		if filepath.Ext(path) == ".zap" { // a segment, which is only read
			access = os.O_RDONLY
		}
		return userfile.Retry(func() error {
			file, err := os.OpenFile(path, access, 0)
			if userfile.Held(err) {
				return err
			}
			file.Close() // which is harmless on nil
			return nil
		})
	})
}

// discard deletes an index. Windows refuses that for a file which is open, as Bleve
// leaves one that it panicked on. What remains is marked, and deleted at a later opening.
func discard(path string) {
	if os.RemoveAll(path) != nil {
		_ = markCorrupt(path)
	}
}

func openExisting(path string, verify bool) (*Writer, error) {
	marker := filepath.Join(path, openingFile)
	if filestate.Stat(marker).Exists() {
		return nil, ErrDamaged
	}
	if err := checkNotHeld(path); err != nil {
		return nil, err
	}
	// A folder that cannot be written is not a damaged one.
	if err := markCorrupt(path); err != nil {
		return nil, err
	}
	state := readCleanState(path)
	if verify || !state.clean {
		state = cleanState{epoch: newEpoch()} // the revisions of unsaved turns will be used again
	}
	w, err := open(path, state)
	if err != nil && !isTransient(err) {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	_ = os.Remove(filepath.Join(path, cleanFile)) // a stale one matches nothing
	_ = userfile.Remove(marker)
	return w, err
}

// markCorrupt marks an index as one not to be opened again.
func markCorrupt(path string) error {
	return os.WriteFile(filepath.Join(path, openingFile), nil, 0o600)
}

func newEpoch() uint64 { return uint64(time.Now().UnixMicro()) }

func create(dir string) (*Writer, error) {
	epoch := newEpoch()
	path := filepath.Join(dir, fmt.Sprintf("v%d-%d", layoutVersion, epoch))
	w, err := open(path, cleanState{true, true, epoch})
	if err != nil {
		discard(path)
	}
	return w, err
}

// cleanState is how an index was closed.
type cleanState struct {
	clean    bool
	complete bool // Bleve had the terms of every block
	epoch    uint64
}

const cleanHeader = "complete %t, epoch %d\n"

func readCleanState(dir string) (state cleanState) {
	text, _ := os.ReadFile(filepath.Join(dir, cleanFile))
	_, err := fmt.Sscanf(string(text), cleanHeader, &state.complete, &state.epoch)
	state.clean = err == nil && bytes.Equal(text, state.describe(dir))
	return state
}

// markClean may fail: without the mark, the next opening only takes longer.
func markClean(dir string, state cleanState) {
	_ = os.WriteFile(filepath.Join(dir, cleanFile), state.describe(dir), 0o600)
}

func (state cleanState) describe(dir string) []byte {
	list, _ := inventory(dir)
	return append(fmt.Appendf(nil, cleanHeader, state.complete, state.epoch), list...)
}

// inventory lists an index's files with their sizes and times.
func inventory(dir string) (list []byte, size int64) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == cleanFile || entry.Name() == openingFile {
			return nil
		}
		file := filestate.Stat(path)
		list = fmt.Appendf(list, "%s %d %d\n", path[len(dir):], file.Size, file.Modified)
		size += file.Size
		return nil
	})
	return list, size
}
