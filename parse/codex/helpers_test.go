package codex

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

// fields is a JSON object. It is written with sorted keys, unlike Codex's own.
type fields = map[string]any

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

// idAt returns a version 7 UUID made so many seconds after noon.
func idAt(seconds int) string {
	millis := fmt.Sprintf("%012x", noon.Add(time.Duration(seconds)*time.Second).UnixMilli())
	return millis[:8] + "-" + millis[8:] + "-7000-8000-000000000000"
}

var threadID = idAt(0)

func toJSON(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return strings.TrimSpace(text.String())
}

func with(base fields, more ...fields) fields {
	for _, extra := range more {
		for key, v := range extra {
			base[key] = v
		}
	}
	return base
}

func line(kind string, payload fields) string {
	return fmt.Sprintf(`{"timestamp":%q,"type":%q,"payload":%s}`, noon.Format(time.RFC3339), kind, toJSON(payload))
}

func head(more ...fields) string {
	return line("session_meta", with(fields{"id": threadID, "timestamp": noon, "cwd": "/work"}, more...))
}

func ev(kind string, more ...fields) string {
	return line("event_msg", with(fields{"type": kind}, more...))
}

func resp(kind string, more ...fields) string {
	return line("response_item", with(fields{"type": kind}, more...))
}

func done(turn, kind string, item fields) string {
	return ev("item_completed", fields{"turn_id": turn, "item": with(item, fields{"type": kind})})
}

func textParts(texts ...string) []fields {
	var parts []fields
	for _, text := range texts {
		parts = append(parts, fields{"type": "input_text", "text": text})
	}
	return parts
}

func message(role string, texts ...string) string {
	return resp("message", fields{"role": role, "content": textParts(texts...)})
}

func asks(text string) string      { return ev("user_message", fields{"message": text}) }
func says(text string) string      { return ev("agent_message", fields{"message": text}) }
func starts(turn string) string    { return ev("task_started", fields{"turn_id": turn}) }
func completes(turn string) string { return ev("task_complete", fields{"turn_id": turn}) }
func uses(model string) string     { return line("turn_context", fields{"model": model}) }

func calls(id, tool string, args fields) string {
	return resp("function_call", fields{"call_id": id, "name": tool, "arguments": toJSON(args)})
}

func custom(id, tool, input string) string {
	return resp("custom_tool_call", fields{"call_id": id, "name": tool, "input": input})
}

func returns(id string, output any) string {
	return resp("function_call_output", fields{"call_id": id, "output": output})
}

func exits(code int, output string) string {
	return fmt.Sprintf("Exit code: %d\nWall time: 0 seconds\nOutput:\n%s", code, output)
}

func ran(turn, id, command string, code int, output string) string {
	return done(turn, "CommandExecution", fields{
		"id": id, "command": []string{"/bin/bash", "-lc", command}, "cwd": "file:///work", "exit_code": code, "aggregated_output": output,
	})
}

func usageOf(input, cached, output int) fields {
	return fields{"input_tokens": input, "cached_input_tokens": cached, "output_tokens": output}
}

// counts is a token_count event, with as many output tokens as input tokens.
func counts(last, total int) string {
	return ev("token_count", fields{"info": fields{"last_token_usage": usageOf(last, 0, last), "total_token_usage": usageOf(total, 0, total)}})
}

func writeRollout(t testing.TB, home, folder, id string, lines ...string) string {
	t.Helper()
	return parsetest.Write(t, home, folder+"/rollout-2026-03-10T12-00-00-"+id+".jsonl", strings.Join(lines, "\n")+"\n")
}

const today = "sessions/2026/03/10"

func readFile(t *testing.T, lines ...string) *parse.Session {
	t.Helper()
	return parsetest.Read(t, Format, writeRollout(t, t.TempDir(), today, threadID, lines...))
}

// readBody reads lines under an ordinary header. All must be understood.
func readBody(t *testing.T, lines ...string) *parse.Session {
	t.Helper()
	session := readFile(t, append([]string{head()}, lines...)...)
	if len(session.Errors)+len(session.Unknown) > 0 {
		t.Fatalf("errors %v, unknown records %v", session.Errors, session.Unknown)
	}
	return session
}

// story lists what a reader sees by default, an item a line.
func story(session *parse.Session) []string {
	var lines []string
	for _, turn := range session.Turns {
		for _, item := range turn.Items {
			if item.Type == parse.TokenCount || item.Type == parse.Meta && (!item.Notice || item.Content == copiedNote) {
				continue
			}
			label, text := string(item.Type), item.Content
			switch item.Type {
			case parse.Meta:
				label = item.Name
			case parse.ToolCall:
				label, text = item.Name, item.Command+item.Subject
			}
			if item.Origin != "" {
				label += " by " + string(item.Origin)
			}
			if item.ParentCallID != "" {
				label += " in " + item.ParentCallID
			}
			if item.Failed {
				label += " FAILED"
			}
			lines = append(lines, strings.TrimSpace(label+": "+text))
		}
	}
	return lines
}

func wantStory(t *testing.T, session *parse.Session, want ...string) {
	t.Helper()
	if got := story(session); !reflect.DeepEqual(got, want) {
		t.Errorf("story:\n got %q\nwant %q", got, want)
	}
}

func allEdits(session *parse.Session) []parse.Edit {
	var edits []parse.Edit
	for _, call := range parsetest.Items(session, parse.ToolCall) {
		edits = append(edits, call.Edits...)
	}
	return edits
}

func metaNames(session *parse.Session) []string {
	var names []string
	for _, item := range parsetest.Items(session, parse.Meta) {
		names = append(names, item.Name)
	}
	return names
}
