package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"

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

// findCwd returns the project's path. A chat itself has only the hash of it.
func findCwd(src *parse.Source, b *parse.Builder, h *history) string {
	if folder := projectFolder(parse.Absolute(src.Path)); folder != "" {
		marker, err := src.Side(filepath.Join(folder, markerName)).Start(4 * maxPathBytes)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			b.Broken(0, "the project's path cannot be read: "+err.Error())
		}
		if path := strings.TrimSpace(marker); path != "" {
			return strings.ToValidUTF8(path, "\uFFFD")
		}
	}
	if path := registeredProject(src.Path); path != "" {
		return path
	}
	tried := 0
	for path := range h.mentionedPaths() {
		if project := ancestorWithHash(path, h.projectHash); project != "" {
			return strings.Clone(project)
		}
		if tried++; tried == maxPathsTried {
			break
		}
	}
	return h.firstDirectory
}

func hashOf(path string) string {
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:])
}

// ancestorWithHash returns the path, or the folder above it, that has this hash.
func ancestorWithHash(path, hash string) string {
	for path = path[:min(len(path), maxPathBytes)]; path != ""; path = path[:max(0, strings.LastIndexAny(path, `/\`))] {
		if hashOf(path) == hash {
			return path
		}
	}
	return ""
}

// mentionedPaths yields texts that may start with the project's path: the lists
// in the client's context, the arguments of calls, and "File not found: /…".
func (h *history) mentionedPaths() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, e := range h.entries {
			var texts []string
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
			for _, text := range texts {
				if (strings.HasPrefix(text, "/") || strings.HasPrefix(text, `\\`) || parse.HasDrive(text)) && !yield(text) {
					return
				}
			}
		}
	}
}

// registry is one version of a home's projects.json.
type registry struct {
	size, modified int64
	paths          map[string]string // by the name of the project's folder, old or new
}

// registries spares a scan from reading that file once per chat.
var registries sync.Map

// registeredProject returns the path that the home's registry has for a chat's folder.
func registeredProject(chat string) string {
	folder := projectFolder(parse.Absolute(chat))
	if folder == "" {
		return ""
	}
	file := parse.Source{Path: filepath.Join(folder, "..", "..", registryName)}
	info, err := os.Stat(file.Path)
	if err != nil {
		return ""
	}
	cached, _ := registries.Load(file.Path)
	known, _ := cached.(registry)
	if known.size != info.Size() || known.modified != info.ModTime().UnixNano() {
		if text, err := file.Text(); err == nil { // or else the next call tries again
			known = registry{info.Size(), info.ModTime().UnixNano(), pathsByFolder(text)}
			registries.Store(file.Path, known)
		}
	}
	return known.paths[filepath.Base(folder)]
}

func pathsByFolder(registryText string) map[string]string {
	paths := map[string]string{}
	for path, name := range lazyjson.Parse(registryText).Get("projects").Members() {
		paths[name.Text()], paths[hashOf(path)] = path, path
	}
	return paths
}
