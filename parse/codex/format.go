// Package codex reads the transcripts of Codex.
package codex

import "turnlog/parse"

// Format describes Codex to the rest of turnlog.
var Format = &parse.Format{
	Name:       "codex",
	Label:      "Codex",
	Roots:      func(parse.Env) []parse.Root { return nil },
	Claims:     func(string) bool { return false },
	Recognises: func(string) bool { return false },
}
