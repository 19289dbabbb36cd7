package aider

import (
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const (
	fixture = "../../testdata/aider/" + historyName
	heading = "\n# aider chat started at 2026-05-04 12:00:00\n\n"
	firstID = "aider-20260504120000"
	count   = "> Tokens: 900 sent, 10 received.$\n"
)

// written has $ for the two spaces that end a marked line, and ”' for a fence.
var written = strings.NewReplacer("$\n", "  \n", "'''", "```").Replace

// readLaunch reads a history of one launch, with its paths relative to the project.
func readLaunch(t *testing.T, text string) *parse.Session {
	t.Helper()
	return parsetest.Read(t, Format, parsetest.Write(t, t.TempDir(), historyName, written(heading+text)))
}

func calls(s *parse.Session) []parse.Item { return parsetest.Items(s, parse.ToolCall) }

// edits describes each as "NAME OP STATUS", and then its diff.
func edits(s *parse.Session) (all []string) {
	for _, call := range calls(s) {
		for _, edit := range call.Edits {
			name := strings.ReplaceAll(edit.Path[len(s.Cwd)+1:], `\`, "/")
			all = append(all, parse.JoinPresent(" ", name, string(edit.Op), string(edit.Status))+"\n"+edit.Diff)
		}
	}
	return all
}
