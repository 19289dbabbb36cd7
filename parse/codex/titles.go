package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// titleIndex is one version of a home's session_index.jsonl.
type titleIndex struct {
	size, modified int64
	titles         map[string]string // by thread; never changed once cached
}

// titleCache spares a scan from reading the index once per transcript.
var titleCache = struct {
	sync.Mutex
	byPath map[string]titleIndex
}{byPath: map[string]titleIndex{}}

// stamp changes when a transcript's thread is renamed, which leaves its file
// untouched.
func stamp(path string) string {
	index := indexFor(path)
	if thread, _ := idsInName(path); thread != "" || len(index.titles) == 0 {
		return index.titles[thread]
	}
	// Only the content tells which thread a renamed file holds.
	return fmt.Sprint(index.size, "@", index.modified)
}

// indexFor returns the index of the home that holds a transcript. It is empty
// if there is none.
func indexFor(transcript string) titleIndex {
	home := homeOf(transcript)
	if home == "" {
		return titleIndex{}
	}
	path := filepath.Join(home, indexName)
	info, err := os.Stat(path)
	if err != nil {
		return titleIndex{}
	}
	titleCache.Lock()
	defer titleCache.Unlock()
	index, cached := titleCache.byPath[path]
	if cached && index.size == info.Size() && index.modified == info.ModTime().UnixNano() {
		return index
	}
	titles, err := readTitles(path)
	if err != nil {
		return index // what was last read; the next call tries again
	}
	index = titleIndex{size: info.Size(), modified: info.ModTime().UnixNano(), titles: titles}
	titleCache.byPath[path] = index
	return index
}

func readTitles(path string) (map[string]string, error) {
	titles := map[string]string{}
	src := parse.Source{Path: path}
	// A broken line here belongs to no transcript, so there is nowhere to report it.
	err := src.Records(&parse.Builder{}, func(record parse.Record) bool {
		entry := lazyjson.Value(record.Raw).Object()
		if id := entry.Kept("id"); id != "" && entry.Get("thread_name").IsString() {
			titles[id] = entry.Kept("thread_name")
		}
		return true
	})
	return titles, err
}
