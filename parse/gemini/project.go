package gemini

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

const (
	registryName = "projects.json" // in the home: every project's path and folder
	markerName   = ".project_root" // in a project's folder: its path

	// These bound the hashing in the search for a project's path.
	maxPathBytes  = 1024
	maxPathsTried = 1000
)

// projectFolder returns the folder that holds a chat's chatsDir, or "" for a
// file that was taken out of it. A sub-agent's chat lies one level deeper.
func projectFolder(chat string) string {
	dir := filepath.Dir(chat)
	if filepath.Base(dir) != chatsDir {
		dir = filepath.Dir(dir)
	}
	if filepath.Base(dir) != chatsDir {
		return ""
	}
	return filepath.Dir(dir)
}

// readMarker returns the path that the project's folder names.
func (r *reader) readMarker() (string, error) {
	folder := projectFolder(parse.Absolute(r.src.Path))
	if folder == "" {
		return "", nil
	}
	marker, err := r.src.Sidecar(filepath.Join(folder, markerName)).Start(4 * maxPathBytes)
	return strings.ToValidUTF8(strings.TrimSpace(marker), "\uFFFD"), err
}

// findCwd returns the project's path. A chat itself has only the hash of it.
func (r *reader) findCwd() string {
	marked, _ := r.readMarker() // Finish reports a failure
	if path := cmp.Or(marked, registeredProject(r.src.Path)); path != "" {
		return path
	}
	search := r.mentions
	search.lookIn(r.entries, r.projectHash)
	return cmp.Or(search.found, r.firstDirectory)
}

// pathSearch looks for the path with the project's hash among those that a chat mentions.
type pathSearch struct {
	found string
	tried int
}

func (s *pathSearch) lookIn(entries []*entry, hash string) {
	for _, e := range entries {
		if s.found != "" || s.tried >= maxPathsTried {
			return
		}
		for _, path := range e.mentionedPaths() {
			if s.tried++; s.found == "" && s.tried <= maxPathsTried {
				s.found = strings.Clone(ancestorWithHash(path, hash))
			}
		}
	}
}

func hashOf(path string) string {
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:])
}

// ancestorWithHash returns the path, or the folder above it, that has this hash.
func ancestorWithHash(path, hash string) string {
	for dir := range parse.PathAndParents(path[:min(len(path), maxPathBytes)]) {
		if hashOf(dir) == hash {
			return dir
		}
	}
	return ""
}

// mentionedPaths returns texts that may start with the project's path: the lists
// in the client's context, the arguments of calls, and "File not found: /…".
func (e *entry) mentionedPaths() (texts []string) {
	if opening := e.openingText(); strings.HasPrefix(opening, "<session_context>") {
		for line := range strings.Lines(opening) {
			texts = append(texts, strings.Trim(line, "- \r\n"))
		}
	}
	for _, call := range e.Get("toolCalls").Objects() {
		args := call.Object("args")
		_, reported, _ := strings.Cut(responseIn(call.Get("result"), call.Text("id")).text(), ": ")
		texts = append(texts, filePath(args), directory(args), reported)
	}
	return slices.DeleteFunc(texts, func(text string) bool { return !parse.HasAnyPrefix(text, "/", `\\`) && !parse.HasDrive(text) })
}

// registries has the paths in each home's projects.json, by the name of the project's folder, old or new.
var registries = parse.SharedFile[map[string]string]{Read: func(src *parse.Source) (map[string]string, error) {
	text, err := src.Text()
	paths := map[string]string{}
	for path, name := range lazyjson.Parse(text).Get("projects").Members() {
		paths[name.Text()], paths[hashOf(path)] = path, path
	}
	return paths, err
}}

// registeredProject returns the path that the home's registry has for a chat's folder.
func registeredProject(chat string) string {
	folder := projectFolder(parse.Absolute(chat))
	if folder == "" {
		return ""
	}
	paths, _ := registries.Get(filepath.Join(folder, "..", "..", registryName))
	return paths[filepath.Base(folder)]
}
