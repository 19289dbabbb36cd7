// Package claude reads the transcripts of Claude Code.
package claude

import "turnlog/parse"

// Format describes Claude Code to the rest of turnlog.
var Format = &parse.Format{
	Name:       "claude",
	Label:      "Claude Code",
	Roots:      func(parse.Env) []parse.Root { return nil },
	Claims:     func(string) bool { return false },
	Recognises: func(string) bool { return false },
}
