package parse

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turnlog/parse/lazyjson"
)

// Sidecar is a file or folder that belongs to a transcript, such as a large
// output, as it was just before it was read.
type Sidecar struct {
	Path           string
	Size, Modified int64 // both 0 if it was missing, or was read from a copy

	// A Tail takes the checksum of a file so new that another write could leave its time unchanged.
	hasSum bool
	sum    uint32
}

// Sidecar returns a file that belongs to this transcript, and notes that the
// reading depends on it, even if it is missing. It is then watched and kept.
// Build the path from s.Path, never from a path in the transcript.
func (s *Source) Sidecar(path string) *Source {
	if s.sidecars == nil {
		s.sidecars = map[string]Sidecar{}
	}
	noted := s.sidecars
	if s.finishSidecars != nil {
		noted = s.finishSidecars
	}
	if s.From != nil {
		noted[path] = Sidecar{Path: path}
		return &Source{Path: path, From: s.From}
	}
	if _, known := noted[path]; !known {
		noted[path] = statSidecar(path, s.followed && s.finishSidecars == nil)
	}
	return &Source{Path: path, From: Disk{NoLinks: true}}
}

// SidecarNames lists the files in a folder that belongs to this transcript, in
// order, and notes that the reading depends on which there are.
func (s *Source) SidecarNames(dir string) ([]string, error) { return s.Sidecar(dir).files().Names(dir) }

// Sidecars lists those that were asked for so far, by path.
func (s *Source) Sidecars() []Sidecar {
	all := slices.AppendSeq(slices.Collect(maps.Values(s.sidecars)), maps.Values(s.finishSidecars))
	slices.SortStableFunc(all, func(a, b Sidecar) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(all, func(a, b Sidecar) bool { return a.Path == b.Path })
}

// SidecarJSON returns the value in a sidecar. It is empty if the file is missing
// or blank, and also if it is broken, which is reported.
func (b *Builder) SidecarJSON(path string) lazyjson.Value {
	text, err := b.src.Sidecar(path).Text()
	value := lazyjson.Parse(text)
	if err == nil && value != "" && !lazyjson.Valid(text) {
		err = errors.New("it is not valid JSON")
	}
	if b.SidecarFailed(filepath.Base(path), err) {
		return ""
	}
	return value
}

// SidecarFailed reports whether there is an error, and lists it unless it only says that the sidecar is missing.
func (b *Builder) SidecarFailed(name string, err error) bool {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		b.Broken(0, name+" cannot be read: "+Excerpt(WithoutPath(err).Error(), 300))
	}
	return err != nil
}

// WithoutPath leaves out the path of an error, which differs from machine to machine.
func WithoutPath(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}

// TimeResolution is that of FAT, the coarsest of the file systems in use. Two
// writes that are less far apart can leave a file with the same time.
const TimeResolution = 2 * time.Second

func isRecent(t time.Time) bool { return time.Since(t).Abs() < TimeResolution }

func statSidecar(path string, withSum bool) Sidecar {
	c := Sidecar{Path: path}
	if info, err := os.Stat(path); err == nil {
		c.Size, c.Modified = info.Size(), info.ModTime().UnixNano()
		if c.hasSum = withSum && isRecent(info.ModTime()); c.hasSum {
			c.sum = checksumOf(path)
		}
	}
	return c
}

// checksumOf takes in a file's bytes, or a folder's names.
func checksumOf(path string) uint32 {
	sum := crc32.NewIEEE()
	if file, _, err := (Disk{}).Open(path); err == nil {
		defer file.Close()
		_, _ = io.Copy(sum, file) // a failure changes the sum
	} else {
		names, _ := Disk{}.Names(path)
		fmt.Fprint(sum, names)
	}
	return sum.Sum32()
}

// sidecarsChanged reports whether any sidecar differs from what was read, apart from those of Reader.Finish.
func (s *Source) sidecarsChanged() bool {
	for path, was := range s.sidecars {
		settled := !isRecent(time.Unix(0, was.Modified))
		if now := statSidecar(path, false); now.Size != was.Size || now.Modified != was.Modified || was.hasSum && checksumOf(path) != was.sum {
			return true
		} else if was.hasSum && settled {
			s.sidecars[path] = now
		}
	}
	return false
}
