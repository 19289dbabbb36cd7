package opencode

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// The folders beside the database in which OpenCode saves whole outputs, for a week.
const (
	toolOutputs  = "tool-output" // tool_<id>
	shellOutputs = "shell"       // <project>/sh_<id>.out, from 2.0
)

// savedNote ends an output that 2.x has shortened.
var savedNote = regexp.MustCompile(`^\[showing .*; full output saved to (.+)\]$`)

// wholeOutput returns the output that the client shortened to text, if its file
// is still there, and otherwise text. The files of all sessions lie together, so
// a path in the text is used only if the client's own record says that it was cut.
func (r *reader) wholeOutput(text string, record lazyjson.Object) string {
	path := cmp.Or(record.Text("outputPath"), cmp.Or(record.Get("outputPaths").Texts()...))
	if path == "" && record.IsTrue("truncated") {
		if note := savedNote.FindStringSubmatch(text[strings.LastIndexByte(text, '\n')+1:]); note != nil {
			path = note[1]
		}
	}
	var folder string
	switch name := parse.BaseName(path); {
	case strings.HasPrefix(name, "tool_"):
		folder = toolOutputs
	case strings.HasPrefix(name, "sh_"):
		folder = shellOutputs
	default:
		return text
	}
	whole, err := r.b.SavedOutput(filepath.Join(r.dataFolder(), folder), path)
	if err != nil {
		return text
	}
	if _, remark := cutShellRemark(text); !strings.HasSuffix(whole, remark) {
		whole += remark
	}
	return whole
}

// dataFolder returns the folder that holds the database, a dump of it, or the tree.
func (r *reader) dataFolder() string {
	if r.generation == tree {
		return filepath.Join(r.src.Path, "..", "..", "..", "..")
	}
	return filepath.Dir(r.src.Path)
}
