package codex

import (
	"path/filepath"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// The desktop app can import another agent's sessions. It replays each as turns with
// ids of their own kind, ends them with a marker, and lists the originals in one file.
const (
	importsName      = "external_agent_session_imports.json"
	importTurnPrefix = "external-import-turn-"
	importMarker     = "<EXTERNAL SESSION IMPORTED>"
)

// importLists has the id of the session that each thread was imported from, by home.
var importLists = parse.SharedFile[map[string]string]{Read: func(src *parse.Source) (map[string]string, error) {
	text, err := src.Text()
	originals := map[string]string{}
	for _, entry := range lazyjson.Parse(text).Get("records").Objects() {
		originals[entry.Clone("imported_thread_id")] = parse.Stem(parse.BaseName(entry.Clone("source_path")))
	}
	return originals, err
}}

// importedFrom returns the id of the session that a thread was imported from, or "".
func importedFrom(transcript, thread string) string {
	home := homeOf(transcript)
	if home == "" || thread == "" {
		return ""
	}
	originals, _ := importLists.Get(filepath.Join(home, importsName))
	return originals[thread]
}

// imports is what a rollout shows of having been imported.
type imports struct{ begun, ended, continued bool }

func (r *reader) noteImportedTask(rec *record) {
	if strings.HasPrefix(rec.turnID, importTurnPrefix) {
		r.imports.begun = true
	} else if r.imports.begun {
		r.imports.continued = true
	}
}

func (r *reader) endImport(rec *record) {
	r.imports.ended = true
	r.b.AddNotice(rec, "Imported", "The conversation up to here was imported from another agent.")
}

// describeImport leaves a mere copy out of lists and searches, for as long as its original is there.
func (r *reader) describeImport() {
	original := importedFrom(r.src.Path, r.header.thread)
	if original == "" || r.b.ForkedFrom != "" {
		return
	}
	if r.b.ForkedFrom = original; (r.imports.begun || r.imports.ended) && !r.imports.continued {
		r.b.AddRelation(parse.Relation{Role: parse.SeeksOriginal, Key: original})
	}
}
