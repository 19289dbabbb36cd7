package archive

import (
	"path/filepath"
	"strings"
	"time"

	"turnlog/parse"
)

const (
	manifestVersion = 2
	manifestName    = "turnlog.json"
	// latestFolder holds the latest version's files, laid out as they were around each other.
	latestFolder = "files/"
	// earlierFolder holds, below each earlier version's number, its files that no later one has.
	earlierFolder = "earlier/"
)

// manifest describes a zip. docs/keeping.md has the meaning of each field.
type manifest struct {
	Version int    `json:"version"`
	Agent   string `json:"agent"`
	ID      string `json:"id"`
	FileID  string `json:"fileId"`
	Original
	FirstPrompt uint32   `json:"firstPrompt"`
	Gone        []string `json:"gone,omitempty"`

	Earlier        []earlierManifest `json:"earlier,omitempty"`
	LastNumber     int               `json:"lastNumber,omitempty"`
	EarlierChanged time.Time         `json:"earlierChanged,omitzero"`

	// Shape is in version 1 only. Each turn's first number is a checksum of its prompt.
	Shape [][2]uint32 `json:"shape,omitempty"`
}

// Original says what one version is a copy of.
type Original struct {
	Format   string    `json:"format"`
	Title    string    `json:"title,omitempty"` // unless it is only the first prompt
	Cwd      string    `json:"cwd,omitempty"`
	Path     string    `json:"path"`
	Row      string    `json:"row,omitempty"` // names the session, if Path is a database
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	Base     string    `json:"base"` // the folder that the version's files are below
}

type earlierManifest struct {
	Number int `json:"number"`
	Original
	Files  map[string]string `json:"files"` // the zip's entry for each path below Base
	Probes []uint32          `json:"probes"`
}

// upgrade fills in what version 1 lacks.
func (m *manifest) upgrade() {
	for _, turn := range m.Shape {
		if m.FirstPrompt = turn[0]; m.FirstPrompt != 0 {
			break
		}
	}
	m.Shape = nil
}

// localPath spells a path of the system that made a copy so that this system's
// path functions can take it apart.
func localPath(path string) string {
	if parse.HasDrive(path) || strings.HasPrefix(path, `\\`) {
		path = strings.ReplaceAll(path, `\`, "/")
	}
	return filepath.Clean(path)
}

// commonFolder returns the deepest folder that holds all the files.
func commonFolder(first string, others []string) string {
	base := filepath.Dir(first)
	for _, path := range others {
		for base != filepath.Dir(base) && !strings.HasPrefix(path, base+string(filepath.Separator)) {
			base = filepath.Dir(base)
		}
	}
	return base
}

// below returns a file's name in a zip, after the version's folder.
func below(base, path string) (name string, ok bool) {
	relative, err := filepath.Rel(localPath(base), path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}
