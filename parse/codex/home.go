package codex

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"turnlog/parse"
)

// Names in a Codex home.
const (
	sessionsDir   = "sessions"
	archiveDir    = "archived_sessions"
	indexName     = "session_index.jsonl"
	rolloutPrefix = "rollout-"
	dayFolders    = "2006/01/02"
)

// homeOf returns the Codex home that holds a transcript, or "".
func homeOf(path string) string {
	dir := filepath.Dir(parse.Absolute(path))
	for range strings.Count(dayFolders, "/") + 2 {
		if name := filepath.Base(dir); name == sessionsDir || name == archiveDir {
			return filepath.Dir(dir)
		}
		dir = filepath.Dir(dir)
	}
	return ""
}

// idsInName returns the thread that a rollout's name ends with, and the
// transcript's own id. They differ after a revert: "…-<thread>_<transcript>".
func idsInName(path string) (thread, transcript string) {
	stem := parse.Stem(path)
	if !strings.HasPrefix(stem, rolloutPrefix) {
		return "", ""
	}
	transcript = trailingUUID(stem)
	if before, reverted := strings.CutSuffix(stem, "_"+transcript); reverted && trailingUUID(before) != "" {
		return trailingUUID(before), transcript
	}
	return transcript, transcript
}

func trailingUUID(text string) string {
	if tail := text[max(0, len(text)-parse.UUIDLength):]; parse.IsUUID(tail) {
		return tail
	}
	return ""
}

// uuidTime returns when a version 7 UUID was made, and zero for any other id.
func uuidTime(id string) time.Time {
	if !parse.IsUUID(id) || id[14] != '7' {
		return time.Time{}
	}
	millis, _ := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
	return time.UnixMilli(millis).UTC()
}

// findRollout looks for a thread's file beside the transcript, in the folders
// of the day on which it started, and in the archive. It returns "" for none.
func findRollout(src *parse.Source, id string, started time.Time) string {
	// On the disk these folders are shared, and a new session in one is no reason to read again.
	list := parse.Disk{}.Names
	if src.From != nil {
		list = src.SidecarNames
	}
	dirs := []string{filepath.Dir(parse.Absolute(src.Path))}
	home := homeOf(src.Path)
	dayRoot := filepath.Join(home, sessionsDir)
	if home == "" {
		dayRoot = filepath.Join(dirs[0], "..", "..", "..")
	}
	// The folder is a local date, in a time zone that may not be ours.
	for _, days := range []int{0, -1, 1} {
		dirs = append(dirs, filepath.Join(dayRoot, started.AddDate(0, 0, days).Format(dayFolders)))
	}
	if home != "" {
		dirs = append(dirs, filepath.Join(home, archiveDir))
	}
	for i, dir := range dirs {
		if slices.Contains(dirs[:i], dir) {
			continue
		}
		names, _ := list(dir) // sorted, so a plain file comes before its .zst copy
		for _, name := range names {
			if _, transcript := idsInName(name); transcript == id && claims(name) {
				return filepath.Join(dir, name)
			}
		}
	}
	return ""
}
