// Package userfile reads and writes the small files that belong to the user and
// cannot be rebuilt. They are private, versioned, and replaced atomically.
package userfile

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Read decodes a JSON file into value, which a missing or empty file leaves as
// it is. A file whose "version" is above newest is refused, since writing it
// back would lose what this build does not know.
func Read(path string, newest int, value any) error {
	text, err := (&parse.Source{Path: path}).Text()
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" {
		return nil
	}
	if err != nil {
		return err
	}
	if lazyjson.Embedded(text).Get("version").Int() > int64(newest) {
		return fmt.Errorf("%s was written by a newer turnlog: upgrade this one", path)
	}
	if err := json.Unmarshal([]byte(text), value); err != nil {
		return fmt.Errorf("%s%s; correct the file or delete it", path, describeJSONError(text, err))
	}
	return nil
}

// Lock keeps other goroutines and processes from changing a file until unlock is
// called. Take it before reading what is to be changed, so that no change is lost.
func Lock(path string) (unlock func(), err error) {
	if err := MkdirAll(filepath.Dir(path)); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	return func() { _ = lock.Close() }, lock.Lock() // the lock ends with the process at the latest
}

// Write replaces a file with value as JSON.
func Write(path string, value any) error {
	return Replace(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}

// Replace gives a file the content that write produces. Whatever fails, and
// whenever, the file has either its old content or all of the new. Go promises
// that only on Unix.
func Replace(path string, write func(io.Writer) error) error {
	if err := MkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	draft, err := create(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:10]+".tmp"))
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return Rename(draft.Name(), path)
}
