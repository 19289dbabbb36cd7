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

// location is where a blob's parts lie, one after the other, each with its checksum.
type location struct {
	pack, offset uint32
	sizes        [2]uint32
}

func (at location) size() int64 { return int64(at.sizes[0]) + int64(at.sizes[1]) }

type placedBlob struct {
	id uint32
	location
}

const packName = "%d.pack"

func (s *Store) packPath(number uint32) string {
	return filepath.Join(s.dir, fmt.Sprintf(packName, number))
}

// openPacks also deletes what a crash left behind, which the journal does not name.
func (s *Store) openPacks() error {
	ends := map[uint32]int64{}
	for _, at := range s.locations {
		ends[at.pack], s.active = max(ends[at.pack], int64(at.offset)+at.size()), max(s.active, at.pack)
	}
	for number, end := range ends {
		pack, err := openFile(s.packPath(number), 0)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		if err != nil {
			return err
		}
		if s.packs[number] = pack; pack.size < end {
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
		var number uint32
		_, notPack := fmt.Sscanf(name.Name(), packName, &number)
		if notPack == nil && s.packs[number] == nil || filepath.Ext(name.Name()) == ".tmp" {
			err = errors.Join(err, userfile.Remove(filepath.Join(s.dir, name.Name())))
		}
	}
	return err
}

func (s *Store) appendBlobs(blobs []Blob) ([]placedBlob, error) {
	if len(blobs) == 0 {
		return nil, nil
	}
	pack, err := s.activePack()
	if err != nil {
		return nil, err
	}
	const bufferBytes = 256 << 10
	placed, data := make([]placedBlob, len(blobs)), []byte(nil)
	for i, blob := range blobs {
		placed[i] = placedBlob{blob.ID, location{pack: s.active, offset: uint32(pack.size) + uint32(len(data))}}
		for part, content := range blob.Parts {
			if before := len(data); len(content) > 0 {
				data = appendWithSum(data, content)
				placed[i].sizes[part] = uint32(len(data) - before)
			}
		}
		if len(data) >= bufferBytes || i == len(blobs)-1 {
			if err := pack.append(data); err != nil {
				return nil, err
			}
			if data = data[:0]; pack.size >= packBytes {
				rest, err := s.appendBlobs(blobs[i+1:])
				return append(placed[:i+1], rest...), err
			}
		}
	}
	return placed, nil
}

func (s *Store) activePack() (*file, error) {
	if pack := s.packs[s.active]; pack != nil && pack.size < packBytes {
		return pack, nil
	}
	pack, err := openFile(s.packPath(s.active+1), os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.active++
	s.packs[s.active] = pack
	return pack, nil
}

func (s *Store) readPart(at location, part int, buffer []byte) ([]byte, error) {
	size, offset := int(at.sizes[part]), int64(at.offset)+int64(part)*int64(at.sizes[0])
	if size == 0 {
		return buffer[:0], nil
	}
	buffer = slices.Grow(buffer[:0], size)[:size]
	pack := s.packs[at.pack]
	if _, err := pack.ReadAt(buffer, offset); err != nil && err != io.EOF {
		return nil, err
	} else if data, ok := withoutSum(buffer); ok && err == nil {
		return data, nil
	}
	return nil, fmt.Errorf("%w: a checksum in %s does not match", ErrDamaged, pack.Name())
}

// DropSome rewrites one pack without the blobs that drop reports, and deletes the
// old file. It reports done when there is none left to drop.
func (s *Store) DropSome(drop func(id uint32) bool) (done bool, err error) {
	first := slices.IndexFunc(s.ids.List, drop)
	if first < 0 {
		return true, nil
	}
	number := s.locations[first].pack
	old, change := s.packs[number], &entry{lastID: s.lastID}
	var staying []Blob
	for i, at := range s.locations {
		switch blob := (Blob{ID: s.ids.List[i]}); {
		case at.pack != number:
		case drop(blob.ID):
			change.dropped = append(change.dropped, blob.ID)
		default:
			for part := range blob.Parts {
				if blob.Parts[part], err = s.readPart(at, part, nil); err != nil {
					return false, err
				}
			}
			staying = append(staying, blob)
		}
	}
	if number == s.active {
		s.active++
	}
	if change.placed, err = s.appendBlobs(staying); err != nil {
		return false, err
	}
	if err := s.commit(change); err != nil {
		return false, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.packs, number)
	return false, errors.Join(old.close(), userfile.Remove(old.Name()))
}
