package parse_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/claude"
	"turnlog/parse/parsetest"
)

// workLog writes a transcript of Claude Code, a record at a time.
type workLog struct {
	strings.Builder
	records int
	now     time.Duration
}

func (w *workLog) add(after time.Duration, role string, content any, more map[string]any) {
	w.now, w.records = w.now+after, w.records+1
	message := map[string]any{"role": role, "content": content, "id": fmt.Sprint("m", w.records), "usage": more["usage"]}
	record := map[string]any{
		"type": role, "uuid": fmt.Sprint(w.records), "sessionId": "s", "message": message, "subtype": more["subtype"],
		"timestamp": time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC).Add(w.now),
	}
	if w.records > 1 {
		record["parentUuid"] = fmt.Sprint(w.records - 1)
	}
	json.NewEncoder(w).Encode(record)
}

func (w *workLog) prompt() { w.add(time.Hour, "user", "go on", nil) }

// call takes two seconds to think of.
func (w *workLog) call(tool, key, value string, took time.Duration, output string) {
	id := fmt.Sprint("c", w.records)
	w.add(2*time.Second, "assistant", []any{map[string]any{"type": "tool_use", "id": id, "name": tool, "input": map[string]string{key: value}}}, nil)
	w.add(took, "user", []any{map[string]any{"type": "tool_result", "tool_use_id": id, "content": output}}, nil)
}

func (w *workLog) reply(cached int) {
	usage := map[string]int{"input_tokens": 10, "cache_read_input_tokens": cached, "cache_creation_input_tokens": 5, "output_tokens": 700}
	w.add(3*time.Second, "assistant", []any{map[string]any{"type": "text", "text": "done"}}, map[string]any{"usage": usage})
}

// read also checks that reading it a line at a time gives the same.
func (w *workLog) read(t *testing.T) *parse.Session {
	path := filepath.Join(t.TempDir(), "s.jsonl")
	parsetest.NewFollower(claude.Format, path, 1).Grow(t, w.String(), parsetest.LineEnds(w.String()), nil)
	return parsetest.Read(t, claude.Format, path)
}

func TestLaterCallsCompleteAnOutcome(t *testing.T) {
	var w workLog
	w.prompt()
	w.call("Bash", "command", "git commit -qam Retry", 0, "")
	w.call("Bash", "command", "git log --oneline -2", 0, "9f3c2ab Retry\n1b2c3d4 Start")
	w.call("Bash", "command", "cargo test", 0, "Command running in background with ID: b7. Output is being written to: /tmp/tasks/b7.output")
	w.call("TaskOutput", "task_id", "b7", 0, "<status>completed</status>\ntest result: FAILED. 3 passed; 2 failed; 0 ignored")
	w.prompt()
	w.call("Bash", "command", "cargo test", 0, "Command running in background with ID: b8.")
	w.prompt()
	w.call("Read", "file_path", "/tmp/tasks/b8.output", 0, "     1→test result: ok. 5 passed; 0 failed; 0 ignored")
	s := w.read(t)
	var got []string
	for _, call := range parsetest.Items(s, parse.ToolCall) {
		got = append(got, fmt.Sprint(len(call.Commits), call.Tests != nil, " ", call.Tests.Summary()))
	}
	parsetest.Equal(t, "calls", got, []string{"1 false ", "0 false ", "0 true 2 tests failed, 3 passed", "0 false ", "0 true ", "0 true 5 tests passed"})
	parsetest.Equal(t, "the commit", s.Commits[0].Hash+" "+s.Commits[0].Subject, "9f3c2ab Retry")
}

func TestActiveTimeLeavesOutWaitsForThePerson(t *testing.T) {
	var w workLog
	for _, call := range []struct {
		tool, key, value string
		took             time.Duration
	}{
		{"Bash", "command", "make", 5 * time.Minute},
		{"Bash", "command", "make", 3 * time.Hour},      // it waited for approval
		{"Bash", "command", "ls -l", 5 * time.Minute},   // and so did this
		{"Read", "file_path", "/a.go", 5 * time.Minute}, // and this
	} {
		w.prompt()
		w.call(call.tool, call.key, call.value, call.took, "ok")
		w.reply(0)
	}
	var got []float64
	for _, turn := range w.read(t).Turns {
		got = append(got, turn.ActiveTime().Seconds())
	}
	parsetest.Equal(t, "seconds", got, []float64{305, 35, 6, 6})
}

func TestContextSizeAndCompactions(t *testing.T) {
	var w workLog
	w.prompt()
	w.reply(90_000)
	w.add(time.Minute, "system", nil, map[string]any{"subtype": "compact_boundary"})
	w.reply(4000)
	var got []int64
	for _, item := range w.read(t).Turns[0].Items {
		if size := item.ContextSize(); size > 0 || item.IsCompaction() {
			got = append(got, size)
		}
	}
	parsetest.Equal(t, "sizes, and 0 for a compaction", got, []int64{90_015, 0, 4015})
}
