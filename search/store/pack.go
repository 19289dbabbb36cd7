package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"turnlog/search/userfile"
)

// packBytes is the size past which a pack takes no more. It bounds the work of
// dropping one blob, since that rewrites its pack.
const packBytes = 32 << 20

// writeBytes is about how much is written at once.
const writeBytes = 256 << 10

// packKind tells a draft, which takes new blobs, from a final pack, which has them recompressed.
type packKind uint32

const (
	finalPack packKind = iota
	draftPack
	packKinds
)

// packID is odd for a draft, and even for a final pack.
type packID uint32

func (id packID) kind() packKind { return packKind(id) % packKinds }
func (id packID) next() packID   { return id + packID(packKinds) }

// location is where a blob's parts lie, one after the other, each with its checksum.
type location struct {
	pack   packID
	offset uint32
	sizes  [2]uint32
}

func (at location) size() int64 { return int64(at.sizes[0]) + int64(at.sizes[1]) }

type placedBlob struct {
	id uint32
	location
}

const packName = "%d.pack"

func (s *Store) packPath(id packID) string {
	return filepath.Join(s.dir, fmt.Sprintf(packName, id))
}

// openPacks also deletes what a crash left behind, which the journal does not name.
func (s *Store) openPacks() error {
	ends := map[packID]int64{}
	for _, at := range s.locations {
		ends[at.pack] = max(ends[at.pack], int64(at.offset)+at.size())
	}
	s.active = [...]packID{finalPack: 2, draftPack: 1}
	for id, end := range ends {
		s.active[id.kind()] = max(s.active[id.kind()], id)
		pack, err := openFile(s.packPath(id), 0)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		if err != nil {
			return err
		}
		if s.packs[id] = pack; pack.size < end {
			return fmt.Errorf("%w: %s is cut short", ErrDamaged, pack.Name())
		}
		if pack.size > end {
			if err := pack.cut(end); err != nil {
				return err
			}
		}
	}
	names, err := os.ReadDir(s.dir)
	for _, name := range names {
		var id packID
		_, notPack := fmt.Sscanf(name.Name(), packName, &id)
		if notPack == nil && s.packs[id] == nil || filepath.Ext(name.Name()) == ".tmp" {
			err = errors.Join(err, userfile.Remove(filepath.Join(s.dir, name.Name())))
		}
	}
	return err
}

// appendBlobs does not wait for the disk. The next commit does.
func (s *Store) appendBlobs(blobs []Blob, kind packKind) (placed []placedBlob, err error) {
	var pack *file
	data := s.writeBuffer[:0]
	for i, blob := range blobs {
		if len(data) == 0 {
			if pack, err = s.activePack(kind); err != nil {
				return nil, err
			}
		}
		at := location{pack: s.active[kind], offset: uint32(pack.size) + uint32(len(data))}
		for part, content := range blob.Parts {
			if before := len(data); len(content) > 0 {
				data = appendWithSum(data, content)
				at.sizes[part] = uint32(len(data) - before)
			}
		}
		if placed = append(placed, placedBlob{blob.ID, at}); len(data) >= writeBytes || i == len(blobs)-1 {
			if err := pack.append(data); err != nil {
				return nil, err
			}
			if data = data[:0]; cap(data) <= 4*writeBytes {
				s.writeBuffer = data
			}
		}
	}
	return placed, nil
}

// activePack returns the pack that takes the next blobs of a kind.
func (s *Store) activePack(kind packKind) (*file, error) {
	if pack := s.packs[s.active[kind]]; pack != nil && pack.size < packBytes {
		return pack, nil
	} else if pack != nil {
		s.active[kind] = s.active[kind].next()
	}
	pack, err := openFile(s.packPath(s.active[kind]), os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.packs[s.active[kind]] = pack
	return pack, nil
}

func readPart(pack *file, at location, part int, buffer []byte) ([]byte, error) {
	size, offset := int(at.sizes[part]), int64(at.offset)+int64(part)*int64(at.sizes[0])
	if size == 0 {
		return buffer[:0], nil
	}
	buffer = slices.Grow(buffer[:0], size)[:size]
	if _, err := pack.ReadAt(buffer, offset); err != nil && err != io.EOF {
		return nil, err
	} else if data, ok := withoutSum(buffer); ok && err == nil {
		return data, nil
	}
	return nil, fmt.Errorf("%w: a checksum in %s does not match", ErrDamaged, pack.Name())
}
