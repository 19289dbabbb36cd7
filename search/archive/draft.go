package archive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/klauspost/compress/zip"

	"turnlog/parse/agents"
	"turnlog/search/catalog"
)

const draftEnding = ".tmp"

// draft is the next content of a session's zip.
type draft struct {
	manifest
	dir       string
	versions  []*version // oldest first
	compared  int        // how many of the first versions are known to have text that no later one has
	changed   bool       // the earlier versions are not those of the old zip
	inputs    []io.Closer
	temporary []string
}

func (d *draft) closeInputs() {
	for _, input := range d.inputs {
		_ = input.Close() // it was only read
	}
	d.inputs = nil
}

func (d *draft) close() {
	d.closeInputs()
	for _, path := range d.temporary {
		_ = os.Remove(path) // the next transaction tries again
	}
}

// addCopy takes over the versions of an old zip. Add the oldest first.
func (d *draft) addCopy(r *Reader, versions []*version) {
	if len(d.versions) == 0 {
		d.compared, d.LastNumber, d.EarlierChanged = max(0, len(versions)-1), r.LastNumber, r.EarlierChanged
		d.changed = len(versions) < len(r.versions)
	} else {
		d.compared, d.changed = 0, true
		for _, v := range versions {
			v.number = 0
		}
	}
	d.Agent, d.ID, d.FileID, d.FirstPrompt = r.Agent, r.ID, r.FileID, r.FirstPrompt
	d.versions = append(d.versions, versions...)
}

// errNotNow says that the original is being rewritten, or has just gone. The
// catalog is about to change, and the copy is tried again then.
var errNotNow = errors.New("the transcript is changing")

// addOriginal packs the session's files as they are now, as the latest version.
// From here on only that pack is read, so the original is free to change.
func (d *draft) addOriginal(ctx context.Context, s *catalog.Session) error {
	v, paths := newVersion(originalOf(s)), []string(nil)
	var previous *version
	var start prefixSum // of the transcript, as far as the previous version has it
	if len(d.versions) > 0 {
		if previous = d.versions[len(d.versions)-1]; previous.transcript() != nil {
			start.limit = previous.transcript().UncompressedSize64
		}
	}
	packed, err := d.writeZip(func(w *zip.Writer) error {
		return readOriginal(ctx, s, func(path string) (io.Writer, error) {
			paths = append(paths, path)
			file, err := w.Create(fmt.Sprint(len(paths)))
			if len(paths) == 1 {
				file = io.MultiWriter(file, &start)
			}
			return file, err
		})
	})
	if _, statErr := os.Lstat(s.File); err != nil && errors.Is(statErr, fs.ErrNotExist) {
		return errNotNow
	} else if err != nil {
		return err
	}
	opened, err := zip.OpenReader(packed)
	if err != nil {
		return err
	}
	d.inputs = append(d.inputs, opened)
	for i, file := range opened.File {
		v.files[paths[i]] = file
	}
	if _, err := agents.Detect(v.source(), s.Format); errors.Is(err, agents.ErrEmpty) || err != nil && !s.Named {
		return errNotNow
	}
	if previous != nil {
		if v.carryGone(previous); len(d.versions) == 1 && v.extends(previous, start.fileSum) {
			d.versions = nil // which spares prune reading both
		}
	}
	d.Agent, d.ID, d.FileID, d.FirstPrompt = s.Agent, s.ID, s.FileID(), s.FirstPrompt()
	d.versions = append(d.versions, v)
	return nil
}

// extends reports whether the version surely has all the text of the previous one:
// its transcript starts with the same bytes, and its sidecars are the same or more.
func (v *version) extends(previous *version, start fileSum) bool {
	for path, file := range previous.files {
		if now := v.files[path]; now == nil || sumOf(now) != sumOf(file) && (file != previous.transcript() || start != sumOf(file)) {
			return false
		}
	}
	return v.Format == previous.Format && agents.Named(v.Format).AppendOnly
}

// carryGone takes over the sidecars that have been deleted. An agent's clean-up
// may remove them before the transcript, and the copy should then still be whole.
func (v *version) carryGone(previous *version) {
	for _, files := range []map[string]*zip.File{previous.gone, previous.files} {
		for path, file := range files {
			if previous.Path != v.Path || path == previous.transcriptPath() || v.files[path] != nil {
				continue
			}
			if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
				v.gone[path] = file
			}
		}
	}
	v.Base = commonFolder(v.Path, slices.Concat(slices.Collect(maps.Keys(v.files)), slices.Collect(maps.Keys(v.gone))))
}

// prune drops the versions that have no text of their own. One that cannot be
// read stays, since nothing is known of it.
func (d *draft) prune() error {
	last := len(d.versions) - 1
	if last == 0 {
		return nil
	}
	latest, err := d.versions[last].parse(nil)
	if err != nil {
		return err
	}
	later := newHistory(latest)
	if slices.ContainsFunc(d.versions[:d.compared], func(v *version) bool { return later.hasAny(v.probes) }) {
		d.compared = 0
	}
	for i := last - 1; i >= d.compared; i-- {
		v := d.versions[i]
		if session, err := v.parse(nil); err == nil {
			lost := later.addEarlier(session)
			d.changed, v.probes = d.changed || !slices.Equal(lost.probes, v.probes), lost.probes
			if len(lost.turns) == 0 {
				d.versions = slices.Delete(d.versions, i, i+1)
			}
		}
	}
	return nil
}

// finish writes the zip, and returns its temporary path.
func (d *draft) finish() (path string, err error) {
	earlier, latest := d.versions[:len(d.versions)-1], d.versions[len(d.versions)-1]
	for _, v := range earlier {
		if v.number == 0 {
			d.LastNumber++
			v.number, d.changed = d.LastNumber, true
		}
	}
	if d.changed {
		d.EarlierChanged = time.Now().UTC()
	}
	d.Version, d.Original = manifestVersion, latest.Original
	return d.writeZip(func(w *zip.Writer) error {
		p := packer{w, map[packedFile]string{}}
		if _, err := p.add(latestFolder, latest.Base, latest.files); err != nil {
			return err
		}
		gone, err := p.add(latestFolder, latest.Base, latest.gone)
		d.Gone, d.Earlier = slices.Sorted(maps.Keys(gone)), make([]earlierManifest, len(earlier))
		for i := len(earlier) - 1; i >= 0 && err == nil; i-- {
			v := earlier[i]
			d.Earlier[i] = earlierManifest{Number: v.number, Original: v.Original, Probes: v.probes}
			d.Earlier[i].Files, err = p.add(fmt.Sprint(earlierFolder, v.number, "/"), v.Base, v.files)
		}
		if err != nil {
			return err
		}
		text, err := w.Create(manifestName)
		if err != nil {
			return err
		}
		return json.NewEncoder(text).Encode(d.manifest)
	})
}

func (d *draft) writeZip(fill func(*zip.Writer) error) (path string, err error) {
	file, err := os.CreateTemp(d.dir, "*"+draftEnding)
	if err != nil {
		return "", err
	}
	d.temporary = append(d.temporary, file.Name())
	w := zip.NewWriter(file)
	return file.Name(), cmp.Or(fill(w), w.Close(), file.Close())
}

// packer copies files from other zips as they are packed, each content once.
type packer struct {
	w       *zip.Writer
	entries map[packedFile]string
}

type packedFile struct {
	path string
	fileSum
}

// add returns the entry that holds each file, by its path below base.
func (p packer) add(folder, base string, files map[string]*zip.File) (entries map[string]string, err error) {
	entries = map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		name, ok := below(base, path)
		if !ok {
			return nil, fmt.Errorf("%s is not below %s", path, base)
		}
		key := packedFile{path, sumOf(files[path])}
		if p.entries[key] == "" {
			p.entries[key] = folder + name
			if err := copyAs(p.w, files[path], folder+name); err != nil {
				return nil, err
			}
		}
		entries[name] = p.entries[key]
	}
	return entries, nil
}

func copyAs(w *zip.Writer, file *zip.File, name string) error {
	const utf8Name = 0x800
	header := file.FileHeader
	header.Name, header.Extra, header.Flags = name, nil, header.Flags|utf8Name
	packed, err := file.OpenRaw()
	if err != nil {
		return err
	}
	to, err := w.CreateRaw(&header)
	if err == nil {
		_, err = io.Copy(to, packed)
	}
	return err
}
