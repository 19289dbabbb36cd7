package archive

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"turnlog/parse"
	"turnlog/search/catalog"
)

// Reader is an open copy.
type Reader struct {
	manifest
	zip      *zip.ReadCloser
	versions []*version // oldest first, so the latest is last
}

var errNewer = errors.New("it was made by a newer turnlog: upgrade this one")

// OpenCopy opens a zip.
func OpenCopy(path string) (*Reader, error) {
	opened, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	r := &Reader{zip: opened}
	text, err := fs.ReadFile(opened, manifestName)
	if err == nil {
		err = json.Unmarshal(text, &r.manifest)
	}
	if r.Version > manifestVersion {
		err = errNewer
	}
	if err != nil {
		_ = opened.Close() // it was only read
		if !errors.Is(err, errNewer) {
			err = fmt.Errorf("its description cannot be read: %v", err) // not a PathError, as the zip itself exists
		}
		return nil, err
	}
	r.upgrade()
	r.listVersions()
	return r, nil
}

func (r *Reader) listVersions() {
	entries, latest := map[string]*zip.File{}, newVersion(r.Original)
	place := func(v *version, name string, file *zip.File) {
		if name = filepath.FromSlash(name); file != nil && filepath.IsLocal(name) {
			v.files[filepath.Join(localPath(v.Base), name)] = file
		}
	}
	for _, file := range r.zip.File {
		entries[file.Name] = file
		if name, isLatest := strings.CutPrefix(file.Name, latestFolder); isLatest && !file.FileInfo().IsDir() {
			place(latest, name, file)
		}
	}
	for _, name := range r.Gone {
		if path := filepath.Join(localPath(r.Base), filepath.FromSlash(name)); latest.files[path] != nil {
			latest.gone[path] = latest.files[path]
			delete(latest.files, path)
		}
	}
	for _, earlier := range r.Earlier {
		v := newVersion(earlier.Original)
		v.number, v.probes = earlier.Number, earlier.Probes
		for name, entry := range earlier.Files {
			place(v, name, entries[entry])
		}
		r.versions = append(r.versions, v)
	}
	r.versions = append(r.versions, latest)
}

func (r *Reader) latest() *version { return r.versions[len(r.versions)-1] }

// Close closes the zip.
func (r *Reader) Close() error { return r.zip.Close() }

// Source returns the files of a session that was read from this copy.
func (r *Reader) Source(s *catalog.Session) (*parse.Source, error) {
	if s.Version == nil {
		r.latest().withGone = true
		return r.latest().source(), nil
	}
	i := slices.IndexFunc(r.versions, func(v *version) bool { return v.number == s.Version.Number })
	if i < 0 {
		return nil, catalog.ErrNotFound
	}
	return r.versions[i].source(), nil
}

// Parsed is one version of a session. An earlier one has only the turns with
// text that no later one has.
type Parsed struct {
	*parse.Session
	Original
	// These are nil for the latest.
	Version *catalog.Version
	Anchors []catalog.Anchor
}

// Parse reads the latest version, and then the earlier ones, newest first. If
// the original exists, the latest is read as that would be, without the side
// files that have been deleted. For reserve, see parse.Source.
func (r *Reader) Parse(originalExists bool, reserve func(int64)) ([]Parsed, error) {
	r.latest().withGone = !originalExists
	latest, err := r.latest().parse(reserve)
	if err != nil {
		return nil, err
	}
	parsed, later := []Parsed{{Session: latest, Original: r.Original}}, newHistory(latest)
	for _, v := range slices.Backward(r.versions[:len(r.versions)-1]) {
		session, err := v.parse(reserve)
		if err != nil {
			latest.Errors = append(latest.Errors, parse.Error{Message: fmt.Sprintf("earlier version %d cannot be read: %v", v.number, err)})
			continue
		}
		if lost := later.addEarlier(session); len(lost.turns) > 0 {
			session.ID, session.Turns, session.Usage, session.EarlierVersion = latest.ID, lost.turns, nil, true
			parsed = append(parsed, Parsed{session, v.Original, &catalog.Version{Number: v.number, Places: lost.places}, lost.anchors})
		}
	}
	return parsed, nil
}
