package search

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

	"turnlog/search/store"
)

// indexVersion must rise whenever the same transcripts would give another
// index: after a change in a reader, the store's layout or the terms.
const indexVersion = 2

// Each index has a folder named v<version>-<epoch>. Two files in it say how it
// was left.
const (
	// sealFile lists the other files as they were at a clean close. While they
	// still are so, the index need not be verified.
	sealFile = "closed"
	// openingFile exists during an opening. If it is found, that opening crashed,
	// or the index did later.
	openingFile = "opening"
)

var indexFolder = regexp.MustCompile(`^v(\d+)-(\d+)$`)

// openOrCreate opens the index below dir, or starts a new one if there is none
// that is whole and of this version. It deletes all others, and reports whether
// the new one takes the place of one that was damaged.
func openOrCreate(dir string, distrust bool) (x *index, damaged bool, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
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
		if x == nil && name[1] == strconv.Itoa(indexVersion) {
			epoch, _ := strconv.ParseUint(name[2], 10, 64)
			if x, err = openExisting(path, epoch, distrust); err == nil {
				continue
			}
			if damaged = errors.Is(err, store.ErrDamaged); !damaged {
				return nil, false, err
			}
		}
		_ = os.RemoveAll(path) // tried again at the next opening
	}
	if x != nil {
		return x, false, nil
	}
	x, err = createIndex(dir)
	return x, damaged, err
}

// passingTroubles keep a whole index from opening, and a new one would fare no better.
var passingTroubles = []error{store.ErrInUse, syscall.ENOSPC, syscall.EDQUOT, syscall.EROFS, syscall.EMFILE, syscall.ENFILE}

func openExisting(path string, epoch uint64, distrust bool) (*index, error) {
	marker := filepath.Join(path, openingFile)
	if stampAt(marker) != (stamp{}) {
		return nil, store.ErrDamaged
	}
	// A folder that cannot be written is not a damaged one.
	if err := condemn(path); err != nil {
		return nil, err
	}
	x, err := openIndex(path, epoch, distrust || !sealed(path))
	if err != nil && !slices.ContainsFunc(passingTroubles, func(trouble error) bool { return errors.Is(err, trouble) }) {
		return nil, fmt.Errorf("%w: %w", store.ErrDamaged, err)
	}
	_ = os.Remove(filepath.Join(path, sealFile)) // a stale seal matches nothing
	_ = os.Remove(marker)
	return x, err
}

// condemn marks an index as one not to be opened again.
func condemn(path string) error { return os.WriteFile(filepath.Join(path, openingFile), nil, 0o600) }

func createIndex(dir string) (*index, error) {
	epoch := uint64(time.Now().UnixMicro())
	path := filepath.Join(dir, fmt.Sprintf("v%d-%d", indexVersion, epoch))
	x, err := openIndex(path, epoch, false)
	if err != nil {
		_ = os.RemoveAll(path)
	}
	return x, err
}

// inventory lists an index's files with their sizes and times.
func inventory(dir string) (list []byte, size int64) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == sealFile || entry.Name() == openingFile {
			return nil
		}
		file := stampAt(path)
		list = fmt.Appendf(list, "%s %d %d\n", path[len(dir):], file.Size, file.Modified)
		size += file.Size
		return nil
	})
	return list, size
}

func sealed(dir string) bool {
	seal, err := os.ReadFile(filepath.Join(dir, sealFile))
	list, _ := inventory(dir)
	return err == nil && bytes.Equal(seal, list)
}

// seal marks a closed index as whole. Without the mark, the next opening only
// takes longer.
func seal(dir string) {
	list, _ := inventory(dir)
	_ = os.WriteFile(filepath.Join(dir, sealFile), list, 0o600)
}

// writable reports why dir cannot take a little more data, if it cannot.
func writable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	probe := filepath.Join(dir, "probe")
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, 1<<20), 0o600)
}
