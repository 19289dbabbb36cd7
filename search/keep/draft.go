package keep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"turnlog/parse"
)

const draftEnding = ".tmp"

// Draft is a copy that is not on the shelf yet.
type Draft struct {
	Manifest
	path string
}

// Discard deletes a draft, unless it was added.
func (d *Draft) Discard() { _ = os.Remove(d.path) }

// Draft copies a transcript and its side files. Those that are gone from the
// disk are taken from the earlier copy, if there is one. The Shape comes from
// reading the copy itself, so it is true of it whatever the original did meanwhile.
func (s *Shelf) Draft(ctx context.Context, m Manifest, format *parse.Format, sides []string, earlier *Reader) (*Draft, error) {
	var orphans []string
	if earlier != nil {
		orphans = earlier.Orphans()
	}
	m.Version, m.Base = copyVersion, commonFolder(m.Path, slices.Concat(sides, orphans))

	files, err := s.writeZip(func(w *zip.Writer) error {
		return packer{ctx, w, m.Base}.addAll(m, format, sides, orphans, earlier)
	})
	if err != nil {
		return nil, err
	}
	defer os.Remove(files)
	archive, err := zip.OpenReader(files)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	if m.Shape, err = measure(archive, m, format); err != nil {
		return nil, err
	}
	whole, err := s.writeZip(func(w *zip.Writer) error { return addManifest(w, m, archive) })
	return &Draft{m, whole}, err
}

func (s *Shelf) writeZip(fill func(*zip.Writer) error) (path string, err error) {
	if err := os.MkdirAll(s.Dir(), 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(s.Dir(), "*"+draftEnding)
	if err != nil {
		return "", err
	}
	w := zip.NewWriter(file)
	if err := cmp.Or(fill(w), w.Close(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// addManifest writes the manifest, and then the files as they are already packed.
func addManifest(w *zip.Writer, m Manifest, files *zip.ReadCloser) error {
	manifest, err := w.Create(manifestName)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(manifest).Encode(m); err != nil {
		return err
	}
	for _, file := range files.File {
		if err := w.Copy(file); err != nil {
			return err
		}
	}
	return nil
}

// commonFolder returns the deepest folder that holds all the files.
func commonFolder(first string, others []string) string {
	base := filepath.Dir(first)
	for _, path := range others {
		for base != filepath.Dir(base) && !strings.HasPrefix(path, base+string(filepath.Separator)) {
			base = filepath.Dir(base)
		}
	}
	return base
}

type packer struct {
	ctx context.Context
	*zip.Writer
	base string
}

func (p packer) create(path string) (io.Writer, error) {
	below, err := filepath.Rel(p.base, path)
	if err != nil {
		return nil, err
	}
	return p.Create(filesFolder + filepath.ToSlash(below))
}

func (p packer) addAll(m Manifest, format *parse.Format, sides, orphans []string, earlier *Reader) error {
	if err := p.addTranscript(m, format); err != nil {
		return err
	}
	for _, path := range sides {
		err := p.addFile(path, parse.Disk{NoLinks: true})
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, parse.ErrNotRegular) {
			return err
		}
	}
	for _, path := range orphans {
		if err := p.addFile(path, earlier); err != nil {
			return err
		}
	}
	return nil
}

func (p packer) addTranscript(m Manifest, format *parse.Format) error {
	if m.Row == "" {
		return p.addFile(m.Path, parse.Disk{NoLinks: true})
	}
	w, err := p.create(dumpPath(m.Path, m.Row))
	if err != nil {
		return err
	}
	return format.Database.Dump(&parse.Source{Path: m.Path, Key: m.Row}, w)
}

func (p packer) addFile(path string, from parse.Files) error {
	content, _, err := from.Open(path)
	if err != nil {
		return err
	}
	defer content.Close()
	w, err := p.create(path)
	for err == nil {
		if err = p.ctx.Err(); err == nil {
			_, err = io.CopyN(w, content, 4<<20)
		}
	}
	if err == io.EOF {
		return nil
	}
	return err
}

func measure(archive *zip.ReadCloser, m Manifest, format *parse.Format) (shape Shape, err error) {
	r := &Reader{Manifest: m, archive: archive}
	r.list()
	session, err := parse.Read(format, r.Source())
	if err != nil {
		return nil, err
	}
	for i := range session.Turns {
		shape = append(shape, ShapeOf(&session.Turns[i]))
	}
	return shape, nil
}
