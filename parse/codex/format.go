// Package codex reads the transcripts of Codex, which it calls rollouts.
// docs/formats/codex.md describes them.
package codex

import (
	"path/filepath"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Format describes Codex to the rest of turnlog.
var Format = &parse.Format{
	Name:       "codex",
	Label:      "Codex",
	Version:    1,
	Roots:      roots,
	Claims:     claims,
	Disowns:    disowns,
	Recognises: recognises,
	Read:       read,
	Stamp:      stamp,
}

func roots(env parse.Env) []parse.Root {
	home, why, asked := env.Getenv("CODEX_HOME"), "set by CODEX_HOME", true
	if home == "" {
		if env.Home == "" {
			return nil
		}
		home, why, asked = filepath.Join(env.Home, ".codex"), "the default", false
	}
	shared := []string{filepath.Join(home, indexName)}
	return []parse.Root{
		{Name: "codex", Dir: filepath.Join(home, sessionsDir), Why: why, Asked: asked, Shared: shared},
		// Never asked for: it does not exist until something is archived.
		{Name: "codex-archived", Dir: filepath.Join(home, archiveDir), Why: why, Shared: shared},
	}
}

// claims takes JSONL files of any name, as people keep renamed copies.
func claims(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".zst")
	switch filepath.Ext(name) {
	case ".jsonl":
		return !disowns(name)
	case ".json":
		return strings.HasPrefix(name, rolloutPrefix)
	}
	return false
}

func disowns(path string) bool {
	name := filepath.Base(path)
	return name == indexName || name == "history.jsonl"
}

func recognises(head string) bool {
	if isDocument(head) {
		return true
	}
	for record := range lazyjson.FirstRecords(head) {
		if isTelltale(record) {
			return true
		}
	}
	return false
}

// isTelltale reports whether only Codex writes such a line.
func isTelltale(line lazyjson.Object) bool {
	switch line.Text("type") {
	case "session_meta", "response_item", "event_msg", "turn_context", "compacted", "token_usage_record", "world_state":
		return line.Get("payload").IsObject()
	case "message":
		parts := line.Get("content").Objects()
		return line.Has("role") && len(parts) > 0 && (parts[0].Text("type") == "input_text" || parts[0].Text("type") == "output_text")
	case "":
		return isBareHeader(line) || line.Text("record_type") == "state"
	}
	return false
}

func isBareHeader(line lazyjson.Object) bool {
	return line.Has("id") && line.Has("timestamp") && (line.Has("instructions") || line.Has("git") || len(line) == 2)
}

// isDocument reports whether text opens the single object that the TypeScript
// CLI saved. Long instructions can push "items" out of a file's head.
func isDocument(text string) bool {
	top := lazyjson.Parse(text).Object()
	session := top.Object("session")
	return session.Has("id") && session.Has("timestamp") && (top.Has("items") || session.Has("instructions"))
}
