package claude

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
	otherID   = "22222222-2222-4222-8222-222222222222"
	thirdID   = "33333333-3333-4333-8333-333333333333"
)

// obj is a JSON object: a record, or a part of one.
type obj map[string]any

func (o obj) with(pairs ...any) obj { return parsetest.With(o, pairs...) }

func user(content any) obj {
	return obj{"type": "user", "message": obj{"role": "user", "content": content}}
}

func textBlock(text string) obj { return obj{"type": "text", "text": text} }

func useBlock(id, tool string, input obj) obj {
	return obj{"type": "tool_use", "id": id, "name": tool, "input": input}
}

// respond is a line of the response with this id.
func respond(id string, blocks ...obj) obj {
	return obj{"type": "assistant", "message": obj{"role": "assistant", "id": id, "model": "claude-sonnet-4-5", "content": blocks}}
}

// inMessage returns a copy whose message has more keys and values.
func (o obj) inMessage(pairs ...any) obj { return o.with("message", o["message"].(obj).with(pairs...)) }

func reply(text string) obj              { return respond("msg_"+text, textBlock(text)) }
func use(id, tool string, input obj) obj { return respond("msg_"+id, useBlock(id, tool, input)) }
func bash(id, command string) obj        { return use(id, "Bash", obj{"command": command}) }
func system(subtype string) obj          { return obj{"type": "system", "subtype": subtype} }
func attach(attachment obj) obj          { return obj{"type": "attachment", "attachment": attachment} }
func queued(operation string) obj        { return obj{"type": "queue-operation", "operation": operation} }

func resultBlock(id string, content any) obj {
	return obj{"type": "tool_result", "tool_use_id": id, "content": content}
}

func result(id string, content any) obj { return user([]obj{resultBlock(id, content)}) }
func failure(id, text string) obj       { return user([]obj{resultBlock(id, text).with("is_error", true)}) }

// timeOf is the timestamp that transcript gives a line.
func timeOf(line int) time.Time { return time.Date(2026, 5, 4, 12, 0, line, 0, time.UTC) }

// transcript writes records as lines. Unless they say otherwise, those of a chain
// type hang from the one before, and have the uuid "u" and their line number. A
// nil record is a broken line.
func transcript(records ...obj) string {
	var text strings.Builder
	var parent any
	for i, record := range records {
		full := obj{"sessionId": sessionID}
		switch record["type"] {
		case nil:
			parent = fmt.Sprint("u", i+1)
			text.WriteString(`{"parentUuid":"u` + "\n")
			continue
		case "user", "assistant", "system", "attachment", "progress":
			full = full.with("uuid", fmt.Sprint("u", i+1), "parentUuid", parent, "cwd", "/home/dev/app", "timestamp", timeOf(i+1))
		}
		maps.Copy(full, record)
		if uuid, chained := full["uuid"]; chained {
			parent = uuid
		}
		line, _ := json.Marshal(full)
		text.Write(append(line, '\n'))
	}
	return text.String()
}

func readAt(t *testing.T, dir, name string, records ...obj) *parse.Session {
	t.Helper()
	return parsetest.Read(t, Format, parsetest.Write(t, dir, name, transcript(records...)))
}

func readRecords(t *testing.T, records ...obj) *parse.Session {
	t.Helper()
	return readAt(t, t.TempDir(), sessionID+".jsonl", records...)
}

var story = parsetest.Story
