package codex

import (
	"path/filepath"

	"turnlog/parse"
)

// titleIndexes has the titles in each home's session_index.jsonl, by thread.
var titleIndexes = parse.SharedFile[map[string]string]{Read: func(src *parse.Source) (map[string]string, error) {
	titles := map[string]string{}
	// A broken line here belongs to no transcript, so there is nowhere to report it.
	return titles, src.Records(nil, func(entry *parse.Record) bool {
		if id := entry.Clone("id"); id != "" && entry.Get("thread_name").IsString() {
			titles[id] = entry.Clone("thread_name")
		}
		return true
	})
}}

// titlesFor returns the index of the home that holds a transcript, if there is one.
func titlesFor(transcript string) (titles map[string]string, version string) {
	if home := homeOf(transcript); home != "" {
		return titleIndexes.Get(filepath.Join(home, indexName))
	}
	return nil, ""
}

// fingerprint changes when a transcript's thread is renamed or listed as an import, which leaves its file untouched.
func fingerprint(path string) string {
	titles, version := titlesFor(path)
	if thread, _ := idsInName(path); thread != "" || len(titles) == 0 {
		return titles[thread] + importedFrom(path, thread)
	}
	return version // only the content tells which thread a renamed file holds
}
