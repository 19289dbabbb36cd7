package archive

import (
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/klauspost/compress/zip"

	"turnlog/parse"
	"turnlog/parse/agents"
)

// version is a transcript and its sidecars at one moment. It serves them
// under their original paths, to the format's reader.
type version struct {
	Original
	number int // 0 for the latest
	files  map[string]*zip.File
	// gone are sidecars that an earlier version had, and that have been deleted since.
	gone   map[string]*zip.File
	probes []uint32

	withGone bool // Open serves those too
	folders  func() map[string][]string
}

func newVersion(original Original) *version {
	v := &version{Original: original, files: map[string]*zip.File{}, gone: map[string]*zip.File{}}
	v.folders = sync.OnceValue(func() map[string][]string {
		folders := map[string][]string{}
		for _, path := range slices.Sorted(maps.Keys(v.files)) {
			folders[filepath.Dir(path)] = append(folders[filepath.Dir(path)], filepath.Base(path))
		}
		return folders
	})
	return v
}

// transcriptPath is where the version has the transcript. A database session's
// rows get a name of their own, so that restoring them cannot be mistaken for
// restoring the database.
func (o Original) transcriptPath() string {
	if o.Row == "" {
		return localPath(o.Path)
	}
	return fmt.Sprintf("%s.%08x.jsonl", localPath(o.Path), crc32.ChecksumIEEE([]byte(o.Row)))
}

func (v *version) transcript() *zip.File { return v.files[v.transcriptPath()] }

func (v *version) source() *parse.Source {
	return &parse.Source{Path: localPath(v.Path), Key: v.Row, From: v, KeptCwd: v.Cwd}
}

// Open returns the file that had this path.
func (v *version) Open(path string) (io.ReadCloser, int64, error) {
	if path = filepath.Clean(path); path == localPath(v.Path) {
		path = v.transcriptPath()
	}
	file := v.files[path]
	if file == nil && v.withGone {
		file = v.gone[path]
	}
	if file == nil {
		return nil, 0, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	content, err := file.Open()
	return content, int64(file.UncompressedSize64), err
}

// Names lists the files that were in this folder.
func (v *version) Names(dir string) ([]string, error) { return v.folders()[filepath.Clean(dir)], nil }

// parse reads the version. For reserve, which may be nil, see parse.Source.
func (v *version) parse(reserve func(int64)) (*parse.Session, error) {
	src := v.source()
	src.Reserve = reserve
	session, err := parse.Read(agents.Named(v.Format), src)
	if err != nil {
		return nil, err
	}
	if v.Title != "" { // which may have come from a file shared with other sessions
		session.Title, session.Untitled = v.Title, false
	}
	// Its agent no longer has it.
	session.Resume, session.Pending, session.Process, session.Copy = parse.Resume{}, nil, 0, parse.Copy{}
	return session, nil
}

// verify unpacks every file, which checks it against its checksum.
func (v *version) verify() error {
	if v.transcript() == nil {
		return fmt.Errorf("it lacks %s", filepath.Base(v.transcriptPath()))
	}
	for _, files := range []map[string]*zip.File{v.files, v.gone} {
		for _, file := range files {
			if err := unpack(file, io.Discard); err != nil {
				return fmt.Errorf("%s: %w", file.Name, err)
			}
		}
	}
	return nil
}

func unpack(file *zip.File, w io.Writer) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(w, content)
	return err
}
