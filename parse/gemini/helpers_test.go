package gemini

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const (
	sessionID = "11111111-1111-4111-8111-111111111111"
	childID   = "22222222-2222-4222-8222-222222222222"
	project   = "/home/dev/app"
	chatName  = "tmp/app/chats/session-2026-05-04T12-00-11111111"
)

// obj is a JSON object: a record, or a part of one.
type obj map[string]any

func (o obj) with(pairs ...any) obj { return parsetest.With(o, pairs...) }

func second(n int) time.Time { return time.Date(2026, 5, 4, 12, 0, n, 0, time.UTC) }

var start = obj{"sessionId": sessionID, "projectHash": hashOf(project), "startTime": second(0), "lastUpdated": second(0)}

func message(id, kind string, content any) obj {
	return obj{"id": id, "timestamp": second(1), "type": kind, "content": content}
}

func user(id string, texts ...string) obj {
	var parts []obj
	for _, text := range texts {
		parts = append(parts, obj{"text": text})
	}
	return message(id, "user", parts)
}

func reply(id, text string, calls ...obj) obj {
	return message(id, "gemini", text).with("model", "gemini-2.5-pro", "toolCalls", calls)
}

func scheduled(id, tool string, args obj) obj {
	return obj{"id": id, "name": tool, "args": args, "status": "scheduled", "description": "The tool's manual"}
}

func responsePart(id, key, text string) obj {
	return obj{"functionResponse": obj{"id": id, "response": obj{key: text}}}
}

func done(id, tool string, args obj, output string) obj {
	return scheduled(id, tool, args).with("status", "success", "result", []obj{responsePart(id, "output", output)})
}

func set(pairs ...any) obj { return obj{"$set": obj{}.with(pairs...)} }
func rewind(id string) obj { return obj{"$rewindTo": id} }

// lines writes records as a log. A nil record is a broken line.
func lines(records ...obj) string {
	var text strings.Builder
	for _, record := range records {
		line, _ := json.Marshal(record)
		if record == nil {
			line = []byte(`{"id":"cut`)
		}
		fmt.Fprintf(&text, "%s\n", line)
	}
	return text.String()
}

func document(header obj, messages ...obj) string {
	text, _ := json.MarshalIndent(header.with("messages", messages), "", "  ")
	return string(text)
}

func readAt(t *testing.T, home, name, content string) *parse.Session {
	t.Helper()
	return parsetest.Read(t, Format, parsetest.Write(t, home, name, content))
}

// readLog reads a header and these records as a chat of the project.
func readLog(t *testing.T, records ...obj) *parse.Session {
	t.Helper()
	home := t.TempDir()
	parsetest.Write(t, home, "tmp/app/"+markerName, project)
	return readAt(t, home, chatName+".jsonl", lines(start)+lines(records...))
}

// readCall returns the items of one call.
func readCall(t *testing.T, call obj) (parse.Item, []parse.Item) {
	t.Helper()
	s := readLog(t, user("u", "Go"), reply("r", "", call))
	return parsetest.Items(s, parse.ToolCall)[0], parsetest.Items(s, parse.ToolOutput)
}

var story = parsetest.Story

func withdrawn(s *parse.Session) (turns []int) {
	for _, turn := range s.Turns {
		if turn.Withdrawn {
			turns = append(turns, turn.ID)
		}
	}
	return turns
}

func usage(input, cached, output int64) *parse.Usage {
	return &parse.Usage{Input: &input, Cached: &cached, Output: &output}
}
