// Package agents lists the formats that turnlog reads, and tells which one a
// file is in.
package agents

import (
	"slices"

	"turnlog/parse"
	"turnlog/parse/aider"
	"turnlog/parse/claude"
	"turnlog/parse/cline"
	"turnlog/parse/codex"
	"turnlog/parse/copilot"
	"turnlog/parse/crush"
	"turnlog/parse/cursor"
	"turnlog/parse/droid"
	"turnlog/parse/gemini"
	"turnlog/parse/goose"
	"turnlog/parse/kimi"
	"turnlog/parse/opencode"
	"turnlog/parse/pi"
	"turnlog/parse/portable"
	"turnlog/parse/qwen"
	"turnlog/parse/vscode"
	"turnlog/parse/zed"
)

// All has one line per agent.
var All = []*parse.Format{
	portable.Format, // first, as its items may quote any other format
	codex.Format,
	claude.Format,
	cline.Format, // before the editors, whose roots hold its own
	vscode.Format,
	gemini.Format,
	copilot.Format,
	opencode.Format,
	zed.Format,
	droid.Format,
	pi.Format,
	kimi.Format,
	cursor.Format,
	qwen.Format,
	aider.Format,
	crush.Format,
	goose.Format,
}

// Named returns the format with this name, or Unknown.
func Named(name string) *parse.Format {
	if i := slices.IndexFunc(All, func(f *parse.Format) bool { return f.Name == name }); i >= 0 {
		return All[i]
	}
	return Unknown
}

// Version rises with the Version of any format, and with each new format.
func Version() (sum int) {
	for _, format := range All {
		sum += 1 + format.Version
	}
	return sum
}

// Label returns an agent's name as people write it. An imported session may
// name an agent that is not in the list.
func Label(agent string) string {
	for _, format := range All {
		if label, serves := format.Others[agent]; serves {
			return label
		}
	}
	if format := Named(agent); format.Name == agent {
		return format.Label
	}
	return agent
}

// Claimed reports whether any agent gives its transcripts such a path.
func Claimed(path string) bool {
	if slices.ContainsFunc(All, func(f *parse.Format) bool { return f.Excludes != nil && f.Excludes(path) }) {
		return false
	}
	return DatabaseAt(path) != nil || slices.ContainsFunc(All, func(f *parse.Format) bool { return f.Claims(path) })
}

// DatabaseAt returns the format whose Database has such a path, or nil.
func DatabaseAt(path string) *parse.Format {
	for _, format := range All {
		if format.Database != nil && format.Database.Claims(path) {
			return format
		}
	}
	return nil
}

// Skipped reports whether an agent knows that a folder holds no transcripts.
func Skipped(dir string) bool {
	return slices.ContainsFunc(All, func(f *parse.Format) bool { return f.Skips != nil && f.Skips(dir) }) &&
		!slices.ContainsFunc(All, func(f *parse.Format) bool { return f.Enters != nil && f.Enters(dir) })
}
