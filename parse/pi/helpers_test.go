package pi

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const (
	project = "/home/dev/app"
	stem    = "2026-05-04T12-00-00-000Z_main"
	ompDir  = ".omp/agent/sessions/-app/"
)

// obj is a JSON object: an entry, or a part of one.
type obj map[string]any

func (o obj) with(pairs ...any) obj { return parsetest.With(o, pairs...) }

var header = obj{"type": "session", "version": 3, "id": "main", "cwd": project}

func message(role string, pairs ...any) obj {
	return obj{"type": "message", "message": obj{"role": role}.with(pairs...)}
}

func text(words string) []obj { return []obj{{"type": "text", "text": words}} }

func user(words string, pairs ...any) obj {
	return message("user", append(pairs, "content", text(words))...)
}

func reply(words string, pairs ...any) obj {
	return message("assistant", append(pairs, "content", text(words))...)
}

func use(id, tool string, arguments obj, pairs ...any) obj {
	return message("assistant", append(pairs, "content", []obj{{"type": "toolCall", "id": id, "name": tool, "arguments": arguments}})...)
}

func result(id, tool, output string, pairs ...any) obj {
	return message("toolResult", append(pairs, "toolCallId", id, "toolName", tool, "content", text(output))...)
}

func timeOf(line int) time.Time { return time.Date(2026, 5, 4, 12, 0, line, 0, time.UTC) }

// lines writes entries. By default each has the id "e" and its line number, and follows the one before. A nil entry is a broken line.
func lines(entries ...obj) string {
	var out strings.Builder
	for i, entry := range entries {
		full := obj{"id": fmt.Sprint("e", i+1), "parentId": fmt.Sprint("e", i), "timestamp": timeOf(i + 1)}
		maps.Copy(full, entry)
		line, _ := json.Marshal(full)
		if entry == nil {
			line = []byte(`{"type":"message","mess`)
		}
		fmt.Fprintf(&out, "%s\n", line)
	}
	return out.String()
}

func readAt(t *testing.T, home, name string, entries ...obj) *parse.Session {
	t.Helper()
	return parsetest.Read(t, Format, parsetest.Write(t, home, name, lines(entries...)))
}

// readEntries reads a header and these entries, of which the first is e2.
func readEntries(t *testing.T, entries ...obj) *parse.Session {
	t.Helper()
	return readAt(t, t.TempDir(), stem+extension, append([]obj{header}, entries...)...)
}

func calls(s *parse.Session) []parse.Item { return parsetest.Items(s, parse.ToolCall) }
