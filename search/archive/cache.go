package archive

import (
	"bufio"
	"encoding/gob"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"turnlog/search/userfile"
)

// loadCache needs mu. Without a cache that can be read, each zip is opened instead.
func (a *Archive) loadCache() {
	file, err := os.Open(a.cacheFile)
	if err != nil {
		return
	}
	defer file.Close()
	var copies []*Copy
	if gob.NewDecoder(bufio.NewReader(file)).Decode(&copies) != nil {
		return
	}
	for _, c := range copies {
		if filepath.Dir(c.Zip) == a.dir {
			a.set(c.Zip, c)
		}
	}
	a.unsaved = false
}

// SaveCache writes what is known of the copies, if that has changed. A failure costs only time.
func (a *Archive) SaveCache() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.unsaved && a.cacheFile != "" {
		a.unsaved = userfile.Replace(a.cacheFile, func(w io.Writer) error {
			return gob.NewEncoder(w).Encode(slices.Collect(maps.Values(a.copies)))
		}) != nil
	}
}
