package opencode

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// inTree reports whether a file lies where storage/session/<project>/<id>.json does.
func inTree(path string) bool { return parse.Ancestor(path, 2) == "session" }

// loadTree reads a session file, and finds its messages and their parts by the
// names of files alone.
func loadTree(src *parse.Source, b *parse.Builder) (*transcript, error) {
	fields, err := b.ReadDocument()
	if err != nil {
		return nil, err
	}
	name := parse.Stem(src.Path)
	t := &transcript{
		generation: tree,
		id:         cmp.Or(fields.Clone("id"), name),
		parent:     fields.Clone("parentID"),
		directory:  fields.Clone("directory"),
		title:      fields.Text("title"),
		version:    fields.Text("version"),
		created:    fields.Get("time").Get("created"),
		revert:     fields.Object("revert"),
	}
	if !inTree(parse.Absolute(src.Path)) {
		b.Broken(0, "this file only describes the session: its messages are in other files, so open it within OpenCode's storage folder")
		return t, nil
	}

	s := storage{src, b, filepath.Join(src.Path, "..", "..", "..")}
	var order int64
	for _, id := range s.ids("message", name) {
		m := newMessage(id, s.object("message", name, id))
		// A message that has lost its time stays with its neighbour.
		order = cmp.Or(m.created().Int(), order)
		m.role, m.order = m.Text("role"), order
		for _, partID := range s.ids("part", id) {
			if p := s.object("part", id, partID); p.Raw != "" {
				m.parts = append(m.parts, p)
			}
		}
		t.messages = append(t.messages, m)
	}
	return t, nil
}

// storage reads the files <dir>/<kind>/<owner>/<id>.json. A missing one is no error: the client
// makes a folder for its first file, and deletes undone messages while they are being read.
type storage struct {
	src *parse.Source
	b   *parse.Builder
	dir string
}

func (s storage) ids(kind, owner string) (ids []string) {
	names, err := s.src.SidecarNames(filepath.Join(s.dir, kind, owner))
	s.b.SidecarFailed(kind+"/"+owner, err)
	for _, name := range names {
		// A dot starts the names of what macOS and file synchronisers leave around.
		if id, ok := strings.CutSuffix(name, ".json"); ok && !strings.HasPrefix(name, ".") {
			ids = append(ids, id)
		}
	}
	return ids
}

var errNotObject = errors.New("not a whole JSON object")

// object is empty if the file cannot be read.
func (s storage) object(kind, owner, id string) part {
	name := kind + "/" + owner + "/" + id + ".json"
	text, err := s.src.Sidecar(filepath.Join(s.dir, filepath.FromSlash(name))).Text()
	value := withoutDiffs(lazyjson.Value(text))
	if err == nil && (!value.IsObject() || !lazyjson.Valid(string(value))) {
		err = errNotObject
	}
	if s.b.SidecarFailed(name, err) {
		return newPart("")
	}
	return newPart(value)
}
