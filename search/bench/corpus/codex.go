package corpus

import (
	"fmt"
	"path/filepath"
	"time"
)

var codex = agent{
	name: "codex",
	place: func(home string, s *session) (string, error) {
		return filepath.Join(home, ".codex/sessions", s.clock.Format("2006/01/02/rollout-2006-01-02T15-04-05-")+s.id+".jsonl"), nil
	},
	write: func(s *session) {
		w := &codexWriter{session: s, paginated: s.clock.Month() >= time.July}
		w.header()
		for _, t := range s.turns {
			w.turn(t)
		}
	},
}

// codexWriter writes either of Codex's two histories, so that a corpus has both.
type codexWriter struct {
	*session
	paginated         bool
	records, requests int
	turnID            string
}

func (w *codexWriter) record(kind, payload string, args ...any) {
	ordinal := ""
	if w.paginated {
		ordinal = fmt.Sprintf(`"ordinal":%d,`, w.records)
	}
	w.records++
	w.line(`{"timestamp":%q,%s"type":%q,"payload":{%s}}`, w.timestamp(), ordinal, kind, fmt.Sprintf(payload, args...))
}

// shown writes the second copy of a message, which Codex keeps for its own screen.
func (w *codexWriter) shown(legacy, item, text string) {
	if w.paginated {
		w.record("event_msg", `"type":"item_completed","thread_id":%q,"turn_id":%q,"item":{%s,"id":%q}`,
			w.id, w.turnID, fmt.Sprintf(item, text), w.uuid())
	} else {
		w.record("event_msg", legacy, text)
	}
}

func (w *codexWriter) header() {
	version := `"cli_version":"0.98.0"`
	if w.paginated {
		version = `"cli_version":"0.169.0","history_mode":"paginated"`
	}
	w.record("session_meta", `"id":%q,"timestamp":%q,"cwd":%q,"originator":"codex_cli_rs","source":"cli","git":{"branch":"main"},%s`,
		w.id, w.timestamp(), w.cwd, version)
}

func (w *codexWriter) turn(t turn) {
	w.turnID = w.uuid()
	prompt, reply := quote(t.prompt), quote(t.reply)
	w.record("turn_context", `"turn_id":%q,"cwd":%q,"approval_policy":"on-request","model":"gpt-5.2-codex","summary":"auto"`, w.turnID, w.cwd)
	w.record("response_item", `"type":"message","role":"user","content":[{"type":"input_text","text":%s}]`, prompt)
	w.shown(`"type":"user_message","message":%s,"images":[]`, `"type":"UserMessage","content":[{"type":"text","text":%s}]`, prompt)
	for _, s := range t.steps {
		w.step(s)
	}
	w.shown(`"type":"agent_message","message":%s`, `"type":"AgentMessage","content":[{"type":"Text","text":%s}],"phase":"final_answer"`, reply)
	w.record("response_item", `"type":"message","role":"assistant","content":[{"type":"output_text","text":%s}]`, reply)
}

func (w *codexWriter) step(s step) {
	if thought := quote(s.thought); s.thought != "" {
		w.shown(`"type":"agent_reasoning","text":%s`, `"type":"Reasoning","summary_text":[%s],"raw_content":[]`, thought)
		w.record("response_item", `"type":"reasoning","summary":[{"type":"summary_text","text":%s}],"content":null,"encrypted_content":%q`,
			thought, w.opaque(1500))
	}
	call := "call_" + w.uuid()[:23]
	w.record("response_item", `"type":"function_call","name":"shell_command","call_id":%q,"arguments":%s`,
		call, quote(fmt.Sprintf(`{"command":%s,"workdir":%q}`, quote(s.command), w.cwd)))
	w.record("response_item", `"type":"function_call_output","call_id":%q,"output":%s`,
		call, quote("Exit code: 0\nWall time: 0.2 seconds\nOutput:\n"+s.output))
	w.requests++
	w.record("event_msg", `"type":"token_count","info":{"total_token_usage":%s,"last_token_usage":%s,"model_context_window":258400}`,
		codexTokens(w.requests), codexTokens(1))
}

func codexTokens(requests int) string {
	return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d,"reasoning_output_tokens":%d,"total_tokens":%d}`,
		9000*requests, 8000*requests, 120*requests, 40*requests, 9120*requests)
}
