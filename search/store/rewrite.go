package store

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"turnlog/search/userfile"
)

// DropSome rewrites one pack without the blobs that drop reports. It reports done when there is none left to drop.
func (s *Store) DropSome(drop func(id uint32) bool) (done bool, err error) {
	first := slices.IndexFunc(s.ids.List, drop)
	if first < 0 {
		return true, nil
	}
	from := s.locations[first].pack
	return false, s.rewrite(from, from.kind(), drop)
}

// leastRecompressed is the size below which a draft is not worth a rewrite.
const leastRecompressed = 1 << 20

func (s *Store) drafts() (ids []packID) {
	for id, pack := range s.packs {
		if id.kind() == draftPack && pack.size >= leastRecompressed {
			ids = append(ids, id)
		}
	}
	return ids
}

// HasDrafts reports whether there is anything for RecompressSome.
func (s *Store) HasDrafts() bool { return len(s.drafts()) > 0 }

// RecompressSome moves the blobs of one draft to a final pack. It reports done
// when no draft is left whose first blob comes before an id.
func (s *Store) RecompressSome(before uint32) (done bool, err error) {
	drafts := s.drafts()
	for i := 0; len(drafts) > 0 && i < len(s.locations) && s.ids.List[i] < before; i++ {
		if from := s.locations[i].pack; slices.Contains(drafts, from) {
			return false, s.rewrite(from, finalPack, func(uint32) bool { return false })
		}
	}
	return true, nil
}

// rewrite moves a pack's blobs to packs of some kind, but for those that drop reports, and deletes its file.
func (s *Store) rewrite(from packID, to packKind, drop func(id uint32) bool) (err error) {
	change := &entry{lastID: s.lastID}
	var staying []placedBlob
	for i, at := range s.locations {
		switch id := s.ids.List[i]; {
		case at.pack != from:
		case drop(id):
			change.dropped = append(change.dropped, id)
		default:
			staying = append(staying, placedBlob{id, at})
		}
	}
	old := s.packs[from]
	if from == s.active[from.kind()] {
		s.active[from.kind()] = from.next()
	}
	if change.placed, err = s.copyBlobs(old, staying, to); err != nil {
		return err
	}
	if err := s.commit(change); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.packs, from)
	return errors.Join(old.close(), userfile.Remove(old.Name()))
}

// rewriters is how many goroutines copy blobs.
func rewriters() int { return min(runtime.GOMAXPROCS(0), 16) }

// copyBlobs takes a few blobs at a time, on several cores, so that a pack is never in memory whole.
func (s *Store) copyBlobs(from *file, blobs []placedBlob, to packKind) (placed []placedBlob, err error) {
	var writing sync.Mutex
	var copiers errgroup.Group
	copiers.SetLimit(rewriters())
	for len(blobs) > 0 {
		var some []placedBlob
		some, blobs = cutWrite(blobs)
		copiers.Go(func() error {
			copies, err := readBlobs(from, some, to)
			if err != nil {
				return err
			}
			writing.Lock()
			defer writing.Unlock()
			more, err := s.appendBlobs(copies, to)
			placed = append(placed, more...)
			return err
		})
	}
	err = copiers.Wait()
	slices.SortFunc(placed, func(a, b placedBlob) int { return cmp.Compare(a.id, b.id) })
	return placed, err
}

// cutWrite takes the blobs that fill one write.
func cutWrite(blobs []placedBlob) (some, rest []placedBlob) {
	count := 0
	for size := int64(0); count < len(blobs) && size < writeBytes; count++ {
		size += blobs[count].size()
	}
	return blobs[:count], blobs[count:]
}

// readBlobs returns blobs as a pack of some kind holds them.
func readBlobs(from *file, placed []placedBlob, to packKind) (blobs []Blob, err error) {
	var c Compressor
	for _, at := range placed {
		blob := Blob{ID: at.id}
		for i := range blob.Parts {
			if blob.Parts[i], err = readPart(from, at.location, i, nil); err == nil && to == finalPack {
				blob.Parts[i], err = c.recompress(blob.Parts[i])
			}
			if err != nil {
				return nil, err
			}
		}
		blobs = append(blobs, blob)
	}
	return blobs, nil
}
