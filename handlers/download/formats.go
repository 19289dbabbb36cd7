// Package download is the one way by which a session leaves turnlog as a file,
// whether the site, the API or a command asks.
package download

import (
	"io"
	"os"

	"turnlog/parse/agents"
	"turnlog/views/export"
	"turnlog/views/transcript"
)

// Format is a form in which a session can be exported.
type Format struct {
	Name  string
	Media string
	// Verbatim marks a format for programs: it has metadata by default, and is never masked.
	Verbatim bool
	// Inline marks a format that is for copying, so that a browser shows it rather than saves it.
	Inline bool
	// HoldsImages says that the format can embed images.
	HoldsImages bool
	Write       func(io.Writer, export.Document) error
}

// HTML is the format that a share has too.
var HTML = &Format{Name: "html", Media: "text/html; charset=utf-8", HoldsImages: true, Write: func(w io.Writer, d export.Document) error {
	return transcript.WriteFile(w, Snapshot(d))
}}

var formats = []*Format{
	HTML,
	{Name: "md", Media: "text/markdown; charset=utf-8", Write: export.Markdown},
	{Name: "xml", Media: "text/plain; charset=utf-8", Inline: true, Write: export.XML}, // it only looks like XML
	{Name: "json", Media: "application/json", Verbatim: true, HoldsImages: true, Write: export.JSON},
}

// Snapshot returns what an HTML file or a share shows of a document.
func Snapshot(d export.Document) *export.Snapshot {
	home, _ := os.UserHomeDir() // without one, the usual places are still shortened
	return d.Snapshot(agents.Label(d.Session.Agent), home)
}
