package postings

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/blevesearch/bleve/v2"
	segment "github.com/blevesearch/scorch_segment_api/v2"

	"turnlog/search/store"
)

// Intact reports ErrDamaged if something else has changed a segment's file since
// it was first seen. Bleve never does, and would give wrong answers from one.
func (x *Index) Intact() error {
	if x.crashed.Err() != nil {
		return store.ErrDamaged
	}
	x.checking.Lock()
	defer x.checking.Unlock()
	paths, err := segmentFiles(x.bleve)
	if err != nil {
		return err
	}
	seen := make(map[string]fs.FileInfo, len(paths))
	for _, path := range paths {
		if seen[path], err = store.Unchanged(path, x.seen[path]); err == nil {
			continue
		}
		// Bleve does delete a file that it has just merged into another.
		if now, _ := segmentFiles(x.bleve); slices.Contains(now, path) {
			return err
		}
	}
	x.seen = seen
	return nil
}

func segmentFiles(opened bleve.Index) (paths []string, err error) {
	snapshot, err := snapshotOf(opened)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	for _, s := range snapshot.Segments() {
		if file, written := s.Segment().(segment.PersistedSegment); written {
			paths = append(paths, file.Path())
		}
	}
	return paths, nil
}

// Verify checks a closed index against the checksums in its segments, which
// Bleve writes but never reads. It opens the index without its background
// merging, which damage could crash beyond recovery.
//
// If a segment is too damaged to load, Bleve opens an earlier state of the index.
// That does no harm: Blocks then leaves out what is lost, and it is added again.
func Verify(dir string) (err error) {
	defer store.Guard(&err)()
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	opened, err := bleve.OpenUsing(dir, config(true))
	if err != nil {
		return err
	}
	defer opened.Close()
	paths, err := segmentFiles(opened)
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := verifySegment(path); err != nil {
			return err
		}
	}
	return nil
}

func verifySegment(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	var written uint32
	if _, err := io.CopyN(sum, file, info.Size()-crc32.Size); err != nil {
		return err
	}
	if err := binary.Read(file, binary.BigEndian, &written); err != nil || written != sum.Sum32() {
		return fmt.Errorf("%w: the checksum of %s does not match", store.ErrDamaged, path)
	}
	return nil
}
