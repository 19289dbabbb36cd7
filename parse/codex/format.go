// Package codex reads the transcripts of Codex, which it calls rollouts.
// docs/formats/codex.md describes them.
package codex

import (
	"cmp"
	"path/filepath"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Format describes Codex to the rest of turnlog.
var Format = &parse.Format{
	Name:        "codex",
	Label:       "Codex",
	Version:     4,
	Roots:       roots,
	Claims:      claims,
	Owns:        func(path string) bool { return strings.HasPrefix(filepath.Base(path), rolloutPrefix) },
	Excludes:    excludes,
	Recognises:  recognises,
	Read:        read,
	OwnFiles:    []string{".codex/memories"},
	AppendOnly:  true,
	Fingerprint: fingerprint,
}

func roots(env parse.Env) []parse.Root {
	home := env.Variable("CODEX_HOME", ".codex")
	return parse.Roots(
		home.Root("codex", sessionsDir, indexName, importsName),
		home.Optional().Root("codex-archived", archiveDir, indexName, importsName),
		env.Xcode().Join("codex").Root("codex-xcode", sessionsDir, indexName))
}

// claims takes JSONL files of any name, as people keep renamed copies.
func claims(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".zst")
	switch filepath.Ext(name) {
	case ".jsonl":
		return !excludes(name)
	case ".json":
		return strings.HasPrefix(name, rolloutPrefix)
	}
	return false
}

func excludes(path string) bool {
	name := filepath.Base(path)
	return name == indexName || name == "history.jsonl"
}

func recognises(head string) parse.Match {
	return max(parse.CertainIf(isDocument(head)), parse.MatchLines(head, match))
}

func match(line lazyjson.Object) parse.Match {
	switch line.Text("type") {
	case "session_meta", "response_item", "event_msg", "turn_context", "compacted", "token_usage_record", "world_state":
		return parse.CertainIf(line.Get("payload").IsObject())
	case "message": // as in any log of OpenAI's API
		if kind := cmp.Or(line.Get("content").Array()...).Get("type").Text(); line.Has("role") && (kind == "input_text" || kind == "output_text") {
			return parse.Possible
		}
	case "":
		if isBareHeader(line) && !line.Has("instructions") {
			return parse.Possible
		}
		return parse.CertainIf(isBareHeader(line) || line.Text("record_type") == "state")
	}
	return parse.NoMatch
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
