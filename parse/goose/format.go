// Package goose reads the sessions of Goose, from its database or from the files of its first releases.
//
// Either is loaded whole, since the client rewrites a session's messages when it compacts them.
package goose

import (
	"path/filepath"
	"slices"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

// Format describes Goose to the rest of turnlog.
var Format = &parse.Format{
	Name:       "goose",
	Label:      "Goose",
	Version:    1,
	Roots:      roots,
	Claims:     claims,
	Owns:       owns,
	Recognises: recognises,
	Read:       read,
	Database:   store.Database(),
	OwnFiles:   []string{".goose/memory", ".config/goose/memory"},
}

const (
	dataDir     = "goose"
	sessionsDir = "sessions"
)

// roots follows XDG on macOS too, as Goose does.
func roots(env parse.Env) []parse.Root {
	data := env.DataHome().Join(dataDir)
	if moved := env.Variable("GOOSE_PATH_ROOT"); moved.Asked {
		data = moved.Join("data")
	} else if env.OS == "windows" {
		data = env.Settings().Join("Block", dataDir, "data")
	}
	return parse.Roots(data.Root("goose", sessionsDir))
}

func claims(path string) bool {
	return filepath.Ext(path) == ".jsonl" && parse.Ancestor(path, 1) == sessionsDir
}

func owns(path string) bool {
	return claims(path) && (parse.Ancestor(path, 2) == dataDir || parse.Ancestor(path, 2) == "data" && parse.Ancestor(path, 3) == dataDir)
}

// claimsDatabase leaves out the places in which Cline has an index of the same name.
func claimsDatabase(path string) bool {
	return filepath.Base(path) == "sessions.db" && parse.Ancestor(path, 1) != "db" && parse.Ancestor(path, 3) != ".cline"
}

func recognises(head string) parse.Match {
	if sqlitefile.IsDatabase(head, "content_json", "working_dir") || store.IsDump(head) {
		return parse.Certain
	}
	return parse.MatchLines(head, func(line lazyjson.Object) parse.Match {
		if line.Has("role") && line.Get("created").IsNumber() && line.Get("content").IsArray() { // in case the header is broken
			return parse.Possible
		}
		return parse.CertainIf(isHeader(line))
	})
}

func isHeader(line lazyjson.Object) bool {
	return line.Has("description") && (line.Has("message_count") || line.Has("working_dir") && line.Has("total_tokens"))
}

// transcript is a session in either of its forms.
type transcript struct {
	session  *parse.Record // its row, or the first line of its file
	messages []message
	requests []*parse.Record // the rows of its usage
	inFile   bool
}

func read(src *parse.Source, b *parse.Builder) error {
	inDatabase, err := store.Holds(src)
	if err != nil {
		return err
	}
	t := transcript{session: &parse.Record{}, inFile: !inDatabase}
	if inDatabase {
		err = t.loadRows(src, b)
	} else {
		err = t.loadFile(src, b)
	}
	if err == nil {
		newReader(t, b).read()
	}
	return err
}

func (t *transcript) loadFile(src *parse.Source, b *parse.Builder) error {
	b.ID = parse.Stem(src.Path)
	return src.Records(b, func(next *parse.Record) bool {
		line := *next
		if line.Fields = slices.Clone(line.Fields); isHeader(line.Fields) {
			t.session = &line
		} else {
			t.messages = append(t.messages, newMessage(&line, "content", "metadata", "created"))
		}
		return true
	})
}
