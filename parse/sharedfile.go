package parse

import (
	"fmt"
	"os"
	"sync"
)

// SharedFile caches what is read from files that many transcripts share, such as
// an index of titles, so that a scan reads each once. It is safe for concurrent use.
type SharedFile[T any] struct {
	Read func(*Source) (T, error)

	mu     sync.Mutex
	byPath map[string]sharedContent[T]
}

type sharedContent[T any] struct {
	value   T
	version string
}

// Get returns a file's content, which the caller must not change, and a text that
// differs for each version of the file. Both are zero if the file is missing.
func (f *SharedFile[T]) Get(path string) (value T, version string) {
	info, err := os.Stat(path)
	if err != nil {
		return value, ""
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if version = fmt.Sprint(info.Size(), "@", info.ModTime().UnixNano()); version != f.byPath[path].version {
		if value, err = f.Read(&Source{Path: path}); err == nil { // or else the next call tries again
			if f.byPath == nil {
				f.byPath = map[string]sharedContent[T]{}
			}
			f.byPath[path] = sharedContent[T]{value, version}
		}
	}
	return f.byPath[path].value, f.byPath[path].version
}
