package parse

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"turnlog/parse/lazyjson"
)

// Record is a JSON object of a transcript: a line, or a part of a line or
// document. Strings taken from it point into its text, so clone any that you keep.
// The Builder and a Table clone those that they are given.
type Record struct {
	Fields
	Raw  lazyjson.Value
	Line int
	// SharesLine says that the line holds more than this record.
	SharesLine bool

	// The reader sets these, and the record's items take them over.
	Time         time.Time
	ParentCallID string
	Copied       bool

	span Span // zero unless it is a whole line
}

// Fields is the name under which a Record embeds its members, so that their method Object stays in reach.
type Fields = lazyjson.Object

// NewRecord returns the record of a value that is no line of a file.
func NewRecord(value lazyjson.Value) *Record { return &Record{Fields: value.Object(), Raw: value} }

// Part returns the record of a value inside this one, with the same line and time.
func (r *Record) Part(value lazyjson.Value) *Record {
	return &Record{Fields: value.Object(), Raw: value, Line: r.Line, Time: r.Time, ParentCallID: r.ParentCallID, Copied: r.Copied}
}

// ItemSource is whatever a reader makes items from. A Record is one.
type ItemSource interface {
	Item(kind Type, content string) Item
}

// Item returns an item that comes from this record.
func (r *Record) Item(kind Type, content string) Item {
	item := Item{Type: kind, Content: content, Line: r.Line, Timestamp: r.Time, ParentCallID: r.ParentCallID, Copied: r.Copied, Record: r.span}
	if r.span == (Span{}) {
		item.Raw = string(r.Raw)
	}
	return item
}

// Span returns where a line stands in the transcript.
func (r *Record) Span() Span { return r.span }

// ShellCommand returns the prompt of a command that the person ran with "!".
func (r *Record) ShellCommand(command, output string) Item {
	item := r.Item(User, JoinPresent("\n", "!"+command, strings.TrimRight(output, "\r\n")))
	item.Command, item.Origin = command, FromCommand
	return item
}

// ReadDocument returns a transcript that is one JSON object. If that is broken,
// the line and cause are reported, and what comes before them can still be read.
func (b *Builder) ReadDocument() (*Record, error) { return b.readDocument(false) }

// ReadDocumentOrArray is ReadDocument for a transcript that may be an array. The record then has only its Raw.
func (b *Builder) ReadDocumentOrArray() (*Record, error) { return b.readDocument(true) }

func (b *Builder) readDocument(orArray bool) (*Record, error) {
	text, err := b.src.Text()
	raw := lazyjson.Parse(text)
	if err != nil || raw == "" {
		return &Record{}, err
	}
	document := &Record{Raw: raw, Line: 1 + strings.Count(text[:strings.Index(text, string(raw[:1]))], "\n")}
	if document.Fields, err = lazyjson.Split(string(raw), nil); err == nil || orArray && raw.IsArray() && err == lazyjson.ErrNotObject {
		return document, nil
	}
	line := 1
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = document.Line + strings.Count(string(raw[:min(int(syntax.Offset), len(raw))]), "\n")
	}
	b.Broken(line, err.Error())
	b.noteLostCounts(line)
	if err == lazyjson.ErrTooDeep {
		return &Record{}, nil
	}
	document.Fields = raw.Object()
	return document, nil
}
