package search

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents"
)

// entry is what the catalog records of one file. Like its Session, it is
// replaced rather than changed.
type entry struct {
	Stamp  stamp
	Sides  map[string]stamp `json:",omitempty"`
	Shared string           `json:",omitempty"` // the format's own Stamp
	// Racy says that the file was read so soon after a write that another one
	// could leave its time unchanged.
	Racy bool `json:",omitempty"`

	Kept     bool   `json:",omitempty"` // the file is a kept copy
	FileID   string `json:",omitempty"` // of a kept copy's original
	Database string `json:",omitempty"` // the file, if it holds other sessions too

	Session *Session   `json:",omitempty"` // nil if the file is empty or has a Problem
	Copy    parse.Copy `json:",omitzero"`
	Process int        `json:",omitempty"`
	Problem string     `json:",omitempty"`
	Memory  int64      `json:",omitempty"` // the limit, if that was the Problem
	// Absent is since when the file's root is missing. The session is hidden,
	// but need not be read again if the root returns.
	Absent time.Time `json:",omitzero"`

	slots []int32 // of the session's turns
}

const (
	coarsestFileTime = 2 * time.Second
	keepAbsent       = 7 * 24 * time.Hour
)

// stamp tells whether a file has changed. A missing file has the zero stamp.
type stamp struct{ Size, Modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

func stampAt(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stampOf(info)
}

func (s stamp) time() time.Time { return time.Unix(0, s.Modified).UTC() }

func (s stamp) racy() bool { return time.Since(s.time()).Abs() < coarsestFileTime }

// current reports whether reading the file again would give the same entry.
func (e *entry) current(file found) bool {
	if e == nil || e.Racy || e.Stamp != file.stamp || !e.sidesCurrent() {
		return false
	}
	if e.Memory != 0 {
		return e.Memory >= parse.MemoryLimit()
	}
	return e.Session == nil || e.Shared == sharedStamp(agents.Named(e.Session.Format), file.path)
}

func (e *entry) sidesCurrent() bool {
	for path, was := range e.Sides {
		if stampAt(path) != was {
			return false
		}
	}
	return true
}

func (e *entry) sidePaths() []string { return slices.Sorted(maps.Keys(e.Sides)) }

func sharedStamp(format *parse.Format, path string) string {
	if format.Stamp == nil {
		return ""
	}
	return format.Stamp(path)
}

func (e *entry) outline() []TurnInfo {
	if e == nil || e.Session == nil {
		return nil
	}
	return e.Session.Outline
}

const previewRunes = 160

// summarize makes a transcript's catalog entry, all but the Outline.
func summarize(transcript *parse.Session, file found, format *parse.Format) *Session {
	s := &Session{
		Session:  *transcript,
		File:     file.path,
		Format:   format.Name,
		Row:      file.key,
		Size:     file.stamp.Size,
		Modified: file.stamp.time(),
		Project:  parse.BaseName(transcript.Cwd),
	}
	s.Turns = nil
	s.StartedAt = cmp.Or(s.StartedAt, s.Modified)
	s.UpdatedAt = cmp.Or(s.UpdatedAt, s.Modified)
	for _, turn := range transcript.Turns {
		if prompt := &turn.Items[0]; s.Preview == "" && prompt.StartsTurn() {
			s.Preview = parse.Excerpt(prompt.Content, previewRunes)
		}
		for i := range turn.Items {
			if model := turn.Items[i].Model; model != "" && len(s.Models) < maxModels && !slices.Contains(s.Models, model) {
				s.Models = append(s.Models, model)
			}
		}
	}
	return s
}

// maxModels is how many of a session's models its header names.
const maxModels = 16
