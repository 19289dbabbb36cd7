package kimi

import (
	"fmt"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const (
	project = "/home/dev/app"
	folder  = "sessions/wd_app_0123456789ab/session_1/"
	created = 1_780_000_000_000
)

// obj is a JSON object: a record, or a part of one.
type obj map[string]any

func (o obj) with(pairs ...any) obj { return parsetest.With(o, pairs...) }

func record(kind string, pairs ...any) obj { return obj{"type": kind}.with(pairs...) }

func event(kind string, pairs ...any) obj {
	return record("context.append_loop_event", "event", record(kind, pairs...))
}

func text(words string) []obj { return []obj{{"type": "text", "text": words}} }

var byUser = obj{"kind": "user"}

func input(words string, origin obj) obj {
	return record("turn.prompt", "input", text(words), "origin", origin)
}

func message(words string, origin obj) obj {
	return record("context.append_message", "message", obj{"role": "user", "content": text(words), "origin": origin})
}

func user(words string) obj  { return input(words, byUser) }
func reply(words string) obj { return event("content.part", "part", text(words)[0]) }

func use(id, tool string, arguments obj, pairs ...any) obj {
	return event("tool.call", append(pairs, "toolCallId", id, "name", tool, "args", arguments)...)
}

func result(id, output string, failed bool) obj {
	return event("tool.result", "toolCallId", id, "result", obj{"output": output, "isError": failed})
}

// wire writes the first line and these records, by default a second apart.
func wire(records ...obj) string {
	var out strings.Builder
	fmt.Fprintln(&out, parsetest.JSON(record("metadata", "protocol_version", "1.5", "created_at", created)))
	for i, r := range records {
		if r["time"] == nil {
			r = r.with("time", created+1000*(i+1))
		}
		fmt.Fprintln(&out, parsetest.JSON(r))
	}
	return out.String()
}

// readAgent reads the records of one agent in a session with this state.
func readAgent(t *testing.T, home, agent string, state obj, records ...obj) *parse.Session {
	t.Helper()
	parsetest.Write(t, home, folder+stateName, parsetest.JSON(state.with("cwd", project)))
	return parsetest.Read(t, Format, parsetest.Write(t, home, folder+"agents/"+agent+"/"+wireName, wire(records...)))
}

func readRecords(t *testing.T, records ...obj) *parse.Session {
	t.Helper()
	return readAgent(t, t.TempDir(), mainAgent, obj{}, records...)
}

func calls(s *parse.Session) []parse.Item { return parsetest.Items(s, parse.ToolCall) }

var story = parsetest.Story
