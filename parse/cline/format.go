// Package cline reads the transcripts of Cline and of its forks, Roo Code and Kilo Code.
//
// They come in two forms. A task is a folder with two files: the rows that the client
// displayed (rows.go) and the messages that it sent to the model (messages.go). Neither
// is complete, so task.go joins them request by request. A session, which Cline
// has written since extension 4 and CLI 3, is one file of messages (session.go).
package cline

import (
	"slices"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// The agents that write this format.
const (
	cline = "cline"
	roo   = "roo"
	kilo  = "kilo"
)

var forks = map[string]string{roo: "Roo Code", kilo: "Kilo Code"}

// Format describes Cline and its forks to the rest of turnlog.
var Format = &parse.Format{
	Name:        cline,
	Label:       "Cline",
	Others:      forks,
	Version:     2,
	Roots:       roots,
	Claims:      claims,
	Owns:        claims,
	Excludes:    excludes,
	Skips:       skips,
	Enters:      isExtensionFolder,
	Recognises:  recognises,
	Read:        read,
	OwnFiles:    []string{"tasks/*/focus_chain_taskid_*.md"},
	Fingerprint: listedFolder,
}

// The ranks of the files that hold one conversation. Resuming it in a newer client converts it, and may leave the old file.
const (
	rankEarlyTask = iota + 1
	rankTask
	rankSession
)

func recognises(head string) parse.Match {
	top := lazyjson.Parse(head)
	for row := range top.Elements() {
		fields := row.Object()
		kind := fields.Text("type")
		return parse.CertainIf(fields.Get("ts").IsNumber() && (kind == "say" || kind == "ask") && fields.Get(kind).IsString())
	}
	switch fields := top.Object(); {
	case slices.Contains([]string{"lead", "subagent", "teammate"}, fields.Text("agent")) && fields.Has("updated_at") && fields.Has("sessionId"):
		return parse.Certain
	case top == "[]", fields.Has("updated_at") && fields.Has("version") && fields.Get("messages").IsArray():
		return parse.Possible
	}
	return parse.NoMatch
}

func read(src *parse.Source, b *parse.Builder) error {
	document, err := b.ReadDocumentOrArray()
	if document.Raw.IsArray() {
		readTask(src, b, document)
	} else {
		readSession(src, b, document)
	}
	return err
}

// elements returns the records of an array. It leaves out a broken one, which the reading of the file has reported.
func elements(array lazyjson.Value) (records []*parse.Record) {
	for element := range array.Elements() {
		if element.IsObject() && lazyjson.Valid(string(element)) {
			record := parse.NewRecord(element)
			record.Time = record.Get("ts").Time()
			records = append(records, record)
		}
	}
	return records
}
