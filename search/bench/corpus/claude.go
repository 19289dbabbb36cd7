package corpus

import (
	"fmt"
	"path/filepath"
	"strings"
)

var claude = agent{
	name: "claude",
	place: func(home string, s *session) (string, error) {
		return s.claudePath(home), nil
	},
	write: func(s *session) {
		w := &claudeWriter{session: s, parent: "null"}
		for _, t := range s.turns {
			w.turn(t)
		}
	},
}

func (s *session) claudePath(home string) string {
	folder := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(s.cwd)
	return filepath.Join(home, ".claude", "projects", folder, s.id+".jsonl")
}

type claudeWriter struct {
	*session
	parent     string // the last record's id, as JSON
	isSubAgent bool
}

func (w *claudeWriter) record(role, message, extra string) {
	id := quote(w.uuid())
	w.line(`{"parentUuid":%s,"isSidechain":%t,"userType":"external","cwd":%q,"sessionId":%q,"version":"2.1.30","gitBranch":"main",`+
		`"type":%q,"message":{"role":%q,%s},"uuid":%s,"timestamp":%q%s}`, w.parent, w.isSubAgent, w.cwd, w.id, role, role, message, id, w.timestamp(), extra)
	w.parent = id
}

// block writes one piece of a response, which Claude Code gives a record each.
func (w *claudeWriter) block(response, block string, args ...any) {
	const usage = `{"input_tokens":12,"cache_creation_input_tokens":900,"cache_read_input_tokens":8000,"output_tokens":120}`
	message := fmt.Sprintf(`"model":"claude-sonnet-4-5","id":"msg_%s","type":"message","content":[{%s}],"stop_reason":null,"usage":%s`,
		response, fmt.Sprintf(block, args...), usage)
	w.record("assistant", message, `,"requestId":"req_`+response+`"`)
}

func (w *claudeWriter) turn(t turn) {
	w.record("user", `"content":`+quote(t.prompt), "")
	for _, s := range t.steps {
		w.step(s)
	}
	w.reply(t.reply)
}

func (w *claudeWriter) reply(text string) {
	w.block(w.uuid()[:23], `"type":"text","text":%s`, quote(text))
}

func (w *claudeWriter) createFile(path, content string) {
	response := w.uuid()[:23]
	w.block(response, `"type":"tool_use","id":"toolu_%s","name":"Write","input":{"file_path":%s,"content":%s}`, response, quote(path), quote(content))
	w.record("user", fmt.Sprintf(`"content":[{"tool_use_id":"toolu_%s","type":"tool_result","content":"File created successfully"}]`, response),
		`,"toolUseResult":{"type":"create"}`)
}

func (w *claudeWriter) step(s step) {
	response, output := w.uuid()[:23], quote(s.output)
	if s.thought != "" {
		w.block(response, `"type":"thinking","thinking":%s,"signature":%q`, quote(s.thought), w.opaque(500))
	}
	w.block(response, `"type":"tool_use","id":"toolu_%s","name":"Bash","input":{"command":%s}`, response, quote(s.command))
	w.record("user", fmt.Sprintf(`"content":[{"tool_use_id":"toolu_%s","type":"tool_result","content":%s,"is_error":false}]`, response, output),
		fmt.Sprintf(`,"toolUseResult":{"stdout":%s,"stderr":"","interrupted":false,"isImage":false}`, output))
}
