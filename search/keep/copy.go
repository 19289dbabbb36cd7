package keep

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/klauspost/compress/zip"

	"turnlog/parse"
)

const (
	copyVersion  = 1
	manifestName = "turnlog.json"
	// filesFolder holds a copy's files, laid out as they were around each other.
	filesFolder = "files/"
)

// Copy is a zip file of one transcript and its side files.
type Copy struct {
	Manifest
	Archive string    // its path
	Bytes   int64     // its size
	Written time.Time // its time
}

// Manifest says what a copy is of.
type Manifest struct {
	Version int    `json:"version"`
	Format  string `json:"format"`
	Agent   string `json:"agent"`
	ID      string `json:"id"`
	Title   string `json:"title,omitempty"` // unless it is only the first prompt

	Path     string    `json:"path"`          // of the original
	Row      string    `json:"row,omitempty"` // names the session, if that is a database
	FileID   string    `json:"fileId"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	// State differs whenever the original or its side files do.
	State string `json:"state"`

	Base  string `json:"base"` // the folder that filesFolder stands for
	Shape Shape  `json:"shape"`
}

// Shape tells whether one reading of a session holds all that another does.
type Shape []TurnShape

// TurnShape is a checksum of a turn's prompt, and how many things were said or
// done in it.
type TurnShape [2]uint32

// ShapeOf measures a turn.
func ShapeOf(turn *parse.Turn) (shape TurnShape) {
	if turn.Items[0].StartsTurn() {
		shape[0] = crc32.ChecksumIEEE([]byte(turn.Items[0].Content))
	}
	for i := range turn.Items {
		switch turn.Items[i].Type {
		case parse.User, parse.Assistant, parse.Thought, parse.ToolCall, parse.ToolOutput:
			shape[1]++
		}
	}
	return shape
}

// Covers reports whether s has the same prompts as other, or more, and at
// least as much after each.
func (s Shape) Covers(other Shape) bool {
	s, other = s.said(), other.said()
	for i, theirs := range other {
		if i >= len(s) || s[i][0] != theirs[0] || s[i][1] < theirs[1] {
			return false
		}
	}
	return true
}

// said leaves out a preamble of nothing but bookkeeping.
func (s Shape) said() Shape {
	if len(s) > 0 && s[0][1] == 0 {
		return s[1:]
	}
	return s
}

// Describe reads a copy's manifest.
func Describe(path string) (*Copy, error) {
	r, err := Read(path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return &Copy{r.Manifest, path, info.Size(), info.ModTime()}, nil
}

// Reader is an open copy. It serves the files under their original paths.
type Reader struct {
	Manifest
	archive *zip.ReadCloser
	files   map[string]*zip.File
	folders map[string][]string
}

// Read opens a copy.
func Read(path string) (*Reader, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	r := &Reader{archive: archive}
	manifest, err := fs.ReadFile(archive, manifestName)
	if err == nil {
		err = json.Unmarshal(manifest, &r.Manifest)
	}
	if err == nil && r.Version > copyVersion {
		err = errors.New("it was made by a newer turnlog: upgrade this one")
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the kept copy cannot be read: %w", err), archive.Close())
	}
	r.list()
	return r, nil
}

func (r *Reader) list() {
	r.files, r.folders = map[string]*zip.File{}, map[string][]string{}
	for _, file := range r.archive.File {
		if below, ok := placeOf(file); ok {
			path := filepath.Join(r.Base, below)
			r.files[path] = file
			r.folders[filepath.Dir(path)] = append(r.folders[filepath.Dir(path)], filepath.Base(path))
		}
	}
}

// Source is the transcript, for its format to read.
func (r *Reader) Source() *parse.Source { return &parse.Source{Path: r.Path, Key: r.Row, From: r} }

// Open returns the file that had this path.
func (r *Reader) Open(path string) (io.ReadCloser, int64, error) {
	if path == r.Path && r.Row != "" {
		path = dumpPath(path, r.Row)
	}
	file := r.files[filepath.Clean(path)]
	if file == nil {
		return nil, 0, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	content, err := file.Open()
	return content, int64(file.UncompressedSize64), err
}

// Names lists the files that were in this folder.
func (r *Reader) Names(dir string) ([]string, error) {
	return slices.Sorted(slices.Values(r.folders[filepath.Clean(dir)])), nil
}

// Orphans lists the side files that are no longer on the disk.
func (r *Reader) Orphans() (paths []string) {
	for path := range r.files {
		if _, err := os.Lstat(path); err != nil && path != r.Path && path != dumpPath(r.Path, r.Row) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Close closes the copy.
func (r *Reader) Close() error { return r.archive.Close() }

// dumpPath names a database session's rows, so that restoring them cannot be
// mistaken for restoring the database.
func dumpPath(database, row string) string {
	return fmt.Sprintf("%s.%08x.jsonl", database, crc32.ChecksumIEEE([]byte(row)))
}
