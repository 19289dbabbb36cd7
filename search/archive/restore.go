package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turnlog/search/userfile"

	"github.com/klauspost/compress/zip"
)

// subAgentsFolder holds the files of sub-agents that did not lie below their parent's.
const subAgentsFolder = "sub-agents"

// eachFile lays out the files of a session's copy and those of its sub-agents.
// The latest versions go where they were around each other, and the earlier ones
// below earlierFolder. Visit gets each name once.
func eachFile(zips []string, visit func(name string, file *zip.File, ofSession bool) error) error {
	var base string
	named := map[string]bool{}
	for i, zipPath := range zips {
		err := withCopy(zipPath, func(r *Reader) error {
			versions := r.fullest()
			if i == 0 {
				base = versions[len(versions)-1].Base
			}
			for n, v := range slices.Backward(versions) {
				files := maps.Clone(v.gone)
				maps.Copy(files, v.files)
				for _, original := range slices.Sorted(maps.Keys(files)) {
					name, isBelow := below(base, original)
					if !isBelow {
						name, _ = below(v.Base, original)
						name = path.Join(subAgentsFolder, stemOf(r.Agent, r.ID), name)
					}
					if n < len(versions)-1 {
						name = fmt.Sprint(earlierFolder, v.number, "/", name)
					}
					if !named[name] {
						named[name] = true
						if err := visit(name, files[original], i == 0); err != nil {
							return err
						}
					}
				}
			}
			return nil
		})
		if err != nil {
			return fmt.Errorf("%s: %w", zipPath, err)
		}
	}
	return nil
}

func withCopy(zipPath string, use func(*Reader) error) error {
	r, err := OpenCopy(zipPath)
	if err != nil {
		return err
	}
	defer r.Close()
	return use(r)
}

// fullest leaves out the last versions if they are only what is left of the one
// before, since a transcript that was cut short is what one restores a copy for.
func (r *Reader) fullest() []*version {
	versions := r.versions
	for ; len(versions) > 1; versions = versions[:len(versions)-1] {
		last, err := versions[len(versions)-1].parse(nil)
		before, beforeErr := versions[len(versions)-2].parse(nil)
		if cmp.Or(err, beforeErr) != nil || len(newHistory(before).addEarlier(last).turns) > 0 {
			break
		}
	}
	return versions
}

// Restore writes the files in a session's Zips, byte for byte, below dir, and
// returns their paths. It writes nothing if any of them exists.
func Restore(zips []string, dir string) (paths []string, err error) {
	err = eachFile(zips, func(name string, _ *zip.File, _ bool) error {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return existsError{filepath.Join(dir, name)}
		}
		return nil
	})
	if exists, ok := errors.AsType[existsError](err); ok {
		return nil, exists
	} else if err != nil {
		return nil, err
	}
	err = eachFile(zips, func(name string, file *zip.File, _ bool) error {
		err := extract(file, filepath.Join(dir, name))
		if err == nil {
			paths = append(paths, filepath.Join(dir, name))
		}
		return err
	})
	return paths, err
}

type existsError struct{ path string }

func (e existsError) Error() string {
	return fmt.Sprintf("%s: %v, and nothing is overwritten: name another folder", e.path, fs.ErrExist)
}

func extract(file *zip.File, path string) error {
	if err := userfile.MkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(unpack(file, out), out.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// Download writes a session's zip with the files of its sub-agents added.
func Download(w io.Writer, zips []string) error {
	out, named := zip.NewWriter(w), map[string]bool{}
	add := func(name string, file *zip.File) error {
		if named[name] {
			return nil
		}
		named[name] = true
		return copyAs(out, file, name)
	}
	err := withCopy(zips[0], func(r *Reader) (err error) {
		for _, file := range r.zip.File {
			err = cmp.Or(err, add(file.Name, file))
		}
		return err
	})
	if err == nil && len(zips) > 1 {
		err = eachFile(zips, func(name string, file *zip.File, ofSession bool) error {
			if ofSession {
				return nil
			}
			if top, _, _ := strings.Cut(name, "/"); top+"/" != earlierFolder {
				name = latestFolder + name
			}
			return add(name, file)
		})
	}
	return cmp.Or(err, out.Close())
}
