package copilot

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
	sessionID = "11111111-1111-4111-8111-111111111111"
	originID  = "22222222-2222-4222-8222-222222222222"
	project   = "/home/dev/app"
	folder    = sessionsDir + "/" + sessionID + "/"
)

// obj is a JSON object: an event, or a part of one.
type obj map[string]any

func (o obj) with(pairs ...any) obj { return parsetest.With(o, pairs...) }

// ev is an event, with the keys and values of its data.
func ev(kind string, data ...any) obj { return obj{"type": kind, "data": obj{}.with(data...)} }

// having returns a copy of an event whose data has more keys and values.
func (o obj) having(pairs ...any) obj { return o.with("data", o["data"].(obj).with(pairs...)) }

var (
	start  = ev("session.start", "sessionId", sessionID, "selectedModel", "gpt-5", "context", obj{"cwd": project, "branch": "main"})
	resume = ev("session.resume")
)

func user(text string) obj  { return ev("user.message", "content", text) }
func reply(text string) obj { return ev("assistant.message", "content", text) }

func use(id, tool string, arguments any) obj {
	return ev("assistant.message", "toolRequests", []obj{{"toolCallId": id, "name": tool, "arguments": arguments}})
}

func result(id, text string) obj {
	return ev("tool.execution_complete", "toolCallId", id, "success", true, "result", obj{"content": text})
}

func failure(id, text string) obj {
	return ev("tool.execution_complete", "toolCallId", id, "success", false, "error", obj{"message": text})
}

// timeOf is the timestamp that lines gives a line.
func timeOf(line int) time.Time { return time.Date(2026, 5, 4, 12, 0, line, 0, time.UTC) }

// lines writes events, by default with the id "e" and their line number. A nil
// event is a broken line.
func lines(events ...obj) string {
	var text strings.Builder
	for i, event := range events {
		full := obj{"id": fmt.Sprint("e", i+1), "timestamp": timeOf(i + 1), "parentId": nil}
		maps.Copy(full, event)
		line, _ := json.Marshal(full)
		if event == nil {
			line = []byte(`{"type":"user.message","data":{"cont`)
		}
		fmt.Fprintf(&text, "%s\n", line)
	}
	return text.String()
}

func readAt(t *testing.T, home, name, content string) *parse.Session {
	t.Helper()
	return parsetest.Read(t, Format, parsetest.Write(t, home, name, content))
}

// readEvents reads a start and these events.
func readEvents(t *testing.T, events ...obj) *parse.Session {
	t.Helper()
	return readAt(t, t.TempDir(), folder+eventsName, lines(append([]obj{start}, events...)...))
}

var story = parsetest.Story
