// Package vscode reads the transcripts of VS Code.
package vscode

import "turnlog/parse"

// Format describes VS Code to the rest of turnlog.
var Format = &parse.Format{
	Name:       "vscode",
	Label:      "VS Code",
	Roots:      func(parse.Env) []parse.Root { return nil },
	Claims:     func(string) bool { return false },
	Recognises: func(string) bool { return false },
}
