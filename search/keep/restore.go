package keep

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zip"
)

// placeOf returns where one of a copy's files goes, below any folder.
func placeOf(file *zip.File) (below string, ok bool) {
	name, ok := strings.CutPrefix(file.Name, filesFolder)
	below = filepath.FromSlash(name)
	return below, ok && filepath.IsLocal(below)
}

// Restore writes a copy's files, byte for byte, below dir, and returns their
// paths. It writes nothing if any of them exists.
func Restore(archive, dir string) (paths []string, err error) {
	r, err := Read(archive)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var files []*zip.File
	for _, file := range r.archive.File {
		if below, ok := placeOf(file); ok {
			path := filepath.Join(dir, below)
			if _, err := os.Lstat(path); err == nil {
				return nil, fmt.Errorf("%s: %w, and nothing is overwritten: name another folder", path, fs.ErrExist)
			}
			files, paths = append(files, file), append(paths, path)
		}
	}
	for i, file := range files {
		if err := extract(file, paths[i]); err != nil {
			return paths[:i], err
		}
	}
	return paths, nil
}

func extract(file *zip.File, path string) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	if err = errors.Join(err, out.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
