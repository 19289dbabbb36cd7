package agents_test

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/parse/parsetest"
)

func TestThePathDecidesFirstAndTheContentSecond(t *testing.T) {
	const (
		bareEnvelope = `{"uuid":"a","parentUuid":null,"type":"note"}` + "\n"
		claudePrompt = `{"parentUuid":null,"type":"user","message":{"role":"user","content":"Hi"}}` + "\n"
		codexMessage = `{"type":"message","role":"user","content":[{"type":"input_text","text":"Hi"}]}` + "\n"
		qwenLog      = `{"uuid":"a","parentUuid":null,"sessionId":"s","type":"system","subtype":"ui_telemetry","systemPayload":{}}` + "\n" +
			`{"uuid":"b","parentUuid":"a","sessionId":"s","isSidechain":true,"type":"user","message":{"role":"user","parts":[{"text":"Hi"}]}}` + "\n"
		qwenObject = `{"sessionId":"s","projectHash":"5e","messages":[{"id":"a","type":"user","content":"Hi"},{"id":"b","type":"qwen","content":"Hello"}]}`
	)
	for name, c := range map[string]struct{ path, root, content, want string }{
		"a common shape, elsewhere":     {"logs/a.jsonl", "", bareEnvelope, ""},
		"a common shape, in its root":   {"moved/-app/a.jsonl", "claude", bareEnvelope, "claude"},
		"a common shape, at its path":   {"old/.claude/projects/-app/a.jsonl", "", bareEnvelope, "claude"},
		"a common shape, in other root": {"sessions/a.jsonl", "codex", bareEnvelope, ""},
		"a specific shape, elsewhere":   {"logs/a.jsonl", "", claudePrompt, "claude"},
		"a stray in another's root":     {"sessions/a.jsonl", "codex", claudePrompt, "claude"},
		"the path wins over content":    {"rollout-1.jsonl", "claude", claudePrompt + codexMessage, "codex"},
		"the root wins over content":    {"a.jsonl", "codex", claudePrompt + codexMessage, "codex"},
		"an API log":                    {"a.jsonl", "", codexMessage, ""},
		"anything at a telltale path":   {"rollout-1.jsonl", "codex", `{"token":"secret"}` + "\n", ""},
		"Qwen Code":                     {".qwen/projects/-app/chats/s.jsonl", "", qwenLog, "qwen"},
		"Qwen Code in Claude's root":    {".claude/projects/-app/s.jsonl", "claude", qwenLog, "qwen"},
		"early Qwen Code":               {".qwen/tmp/5e/chats/session-2025-09-01T10-00-s.json", "", qwenObject, "qwen"},
	} {
		got := ""
		if format, err := agents.Detect(&parse.Source{Path: parsetest.Write(t, t.TempDir(), c.path, c.content)}, c.root); err == nil {
			got = format.Name
		} else if err != agents.ErrUnrecognised {
			t.Fatal(err)
		}
		parsetest.Equal(t, name, got, c.want)
	}

	named := func(content string) string {
		format, err := agents.DetectNamed(&parse.Source{Path: parsetest.Write(t, t.TempDir(), "a.jsonl", content)})
		must(t, err)
		return format.Name
	}
	parsetest.Equal(t, "files that a person names", []string{named(bareEnvelope), named(`{"note":1}` + "\n")}, []string{"claude", "unknown"})
}
