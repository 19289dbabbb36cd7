package cline

import (
	"encoding/json"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const (
	project   = "/home/dev/app"
	storage   = "Code/User/globalStorage/"
	clineTask = storage + "saoudrizwan.claude-dev/tasks/17/"
	rooTask   = storage + "rooveterinaryinc.roo-cline/tasks/17/"
	kiloTask  = storage + "kilocode.kilo-code/tasks/17/"
	startTime = 1772442000000
)

// obj is a JSON object: a row, a message or a block.
type obj map[string]any

func (o obj) with(pairs ...any) obj { return parsetest.With(o, pairs...) }

// asText returns a string as it is, and any other value as JSON.
func asText(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	text, _ := json.Marshal(value)
	return string(text)
}

func say(kind string, text any) obj { return obj{"type": "say", "say": kind, "text": asText(text)} }
func ask(kind string, text any) obj { return obj{"type": "ask", "ask": kind, "text": asText(text)} }

var started = say("api_req_started", obj{"tokensIn": 10, "tokensOut": 2})

// turnOf returns a message. A string stands for a block of text.
func turnOf(role string, blocks ...any) obj {
	for i, block := range blocks {
		if text, isText := block.(string); isText {
			blocks[i] = obj{"type": "text", "text": text}
		}
	}
	return obj{"role": role, "content": blocks}
}

func sent(blocks ...any) obj    { return turnOf("user", blocks...) }
func replied(blocks ...any) obj { return turnOf("assistant", blocks...) }

func use(id, tool string, input any) obj {
	return obj{"type": "tool_use", "id": id, "name": tool, "input": input}
}

func resultOf(id string, content any) obj {
	return obj{"type": "tool_result", "tool_use_id": id, "content": content}
}

var opening = sent("<task>\nGo\n</task>", "<environment_details>\n# Current Working Directory ("+project+") Files\na.go\n</environment_details>")

// timed gives each record that has no time one, a second after the last.
func timed(records []obj) []obj {
	all := []obj{}
	for i, record := range records {
		if record["ts"] == nil {
			record = record.with("ts", startTime+1000*i)
		}
		all = append(all, record)
	}
	return all
}

// readFolder writes files, given as names and contents, and reads the first.
func readFolder(t *testing.T, folder string, files ...any) *parse.Session {
	t.Helper()
	home := t.TempDir()
	var paths []string
	for i := 0; i < len(files); i += 2 {
		paths = append(paths, parsetest.Write(t, home, folder+files[i].(string), asText(files[i+1])))
	}
	return parsetest.Read(t, Format, paths[0])
}

func readRows(t *testing.T, folder string, rows []obj, messages ...obj) *parse.Session {
	t.Helper()
	return readFolder(t, folder, rowsName, timed(rows), "api_conversation_history.json", messages)
}

// readCall returns the call in one reply of a task, and its output.
func readCall(t *testing.T, reply, answer obj, rows ...obj) (call, output parse.Item) {
	t.Helper()
	s := readRows(t, clineTask, append([]obj{say("task", "Go"), started}, rows...), opening, reply, answer)
	calls, outputs := parsetest.Items(s, parse.ToolCall), parsetest.Items(s, parse.ToolOutput)
	if len(calls) != 1 || len(outputs) != 1 {
		t.Fatalf("the items are %q", parsetest.Story(s))
	}
	return calls[0], outputs[0]
}

func readSessionOf(t *testing.T, manifest obj, messages ...obj) *parse.Session {
	t.Helper()
	return readFolder(t, "sessions/s1/", "s1.messages.json", obj{"agent": "lead", "sessionId": "s1", "messages": timed(messages)}, "s1.json", manifest.with("cwd", project))
}

func typed(text string) obj { return sent(`<user_input mode="act">` + text + "</user_input>") }

func tokens(u *parse.Usage) (counts [4]int64) {
	for i, count := range []*int64{u.Input, u.Cached, u.CacheWrite, u.Output} {
		if count != nil {
			counts[i] = *count
		}
	}
	return counts
}
