package archive

import (
	"context"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"

	"github.com/klauspost/compress/zip"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/catalog"
)

func originalOf(s *catalog.Session) Original {
	o := Original{Format: s.Format, Cwd: s.Cwd, Path: s.File, Row: s.Row, Size: s.Size, Modified: s.Modified, Base: commonFolder(s.File, s.Sidecars)}
	if title, untitled := s.OwnTitle(); !untitled {
		o.Title = title
	}
	return o
}

// readOriginal copies a session's transcript and sidecars from the disk to the
// writers that create returns. A sidecar that is missing is passed over.
func readOriginal(ctx context.Context, s *catalog.Session, create func(path string) (io.Writer, error)) error {
	if s.Row != "" {
		w, err := create(originalOf(s).transcriptPath())
		if err == nil {
			err = agents.Named(s.Format).Database.Dump(&parse.Source{Path: s.File, Key: s.Row}, w)
		}
		if err != nil {
			return err
		}
	} else if err := readFile(ctx, s.File, parse.Disk{NoLinks: !s.Named}, create); err != nil {
		return err
	}
	for _, path := range s.Sidecars {
		err := readFile(ctx, path, parse.Disk{NoLinks: true}, create)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, parse.ErrNotRegular) {
			return err
		}
	}
	return nil
}

func readFile(ctx context.Context, path string, from parse.Files, create func(string) (io.Writer, error)) error {
	content, _, err := from.Open(path)
	if err != nil {
		return err
	}
	defer content.Close()
	w, err := create(path)
	for err == nil {
		if err = ctx.Err(); err == nil {
			_, err = io.CopyN(w, content, 4<<20)
		}
	}
	if err == io.EOF {
		return nil
	}
	return err
}

// fileSum is a writer that keeps what a zip records of a file.
type fileSum struct {
	crc  uint32
	size uint64
}

func (f *fileSum) Write(p []byte) (int, error) {
	f.crc, f.size = crc32.Update(f.crc, crc32.IEEETable, p), f.size+uint64(len(p))
	return len(p), nil
}

func sumOf(file *zip.File) fileSum { return fileSum{file.CRC32, file.UncompressedSize64} }

// prefixSum is the fileSum of the first bytes that are written to it.
type prefixSum struct {
	fileSum
	limit uint64
}

func (s *prefixSum) Write(p []byte) (int, error) {
	_, err := s.fileSum.Write(p[:min(uint64(len(p)), s.limit-s.size)])
	return len(p), err
}

// equalsOriginal reports whether the disk has exactly the version's files now. It packs nothing.
func (v *version) equalsOriginal(ctx context.Context, s *catalog.Session) bool {
	if v.Path != s.File || v.Row != s.Row {
		return false
	}
	sums := map[string]*fileSum{}
	err := readOriginal(ctx, s, func(path string) (io.Writer, error) {
		sums[path] = &fileSum{}
		return sums[path], nil
	})
	for path, file := range v.files {
		if sums[path] == nil || *sums[path] != sumOf(file) {
			return false
		}
	}
	return err == nil && len(sums) == len(v.files)
}
