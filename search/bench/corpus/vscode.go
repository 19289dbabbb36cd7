package corpus

import (
	"cmp"
	"crypto/md5"
	"fmt"
	"path/filepath"
	"runtime"
)

var vscode = agent{name: "vscode", place: placeInWorkspace, write: writeChatLog}

func placeInWorkspace(home string, s *session) (string, error) {
	settings := cmp.Or(map[string]string{"darwin": "Library/Application Support", "windows": "AppData/Roaming"}[runtime.GOOS], ".config")
	workspace := filepath.Join(home, settings, "Code/User/workspaceStorage", fmt.Sprintf("%x", md5.Sum([]byte(s.cwd))))
	err := writeFile(filepath.Join(workspace, "workspace.json"), fmt.Appendf(nil, `{"folder":"file://%s"}`, s.cwd))
	return filepath.Join(workspace, "chatSessions", s.id+".jsonl"), err
}

// writeChatLog writes an empty chat, and then each change to it. A call comes
// twice: as it starts, and in its own place again once it has its output.
func writeChatLog(s *session) {
	s.line(`{"kind":0,"v":{"version":3,"creationDate":%d,"initialLocation":"panel","responderUsername":"GitHub Copilot","sessionId":%q,"requests":[]}}`,
		s.tick().UnixMilli(), s.id)
	for n, t := range s.turns {
		s.line(`{"kind":2,"k":["requests"],"v":[{"requestId":"request_%s","timestamp":%d,"modelId":"copilot/gpt-5.2",`+
			`"message":{"text":%s,"parts":[]},"modelState":{"value":0},"response":[]}]}`, s.uuid(), s.tick().UnixMilli(), quote(t.prompt))
		push, parts := fmt.Sprintf(`"kind":2,"k":["requests",%d,"response"]`, n), 0
		for _, step := range t.steps {
			if step.thought != "" {
				s.line(`{%s,"v":[{"kind":"thinking","value":%s}]}`, push, quote(step.thought))
				parts++
			}
			call := fmt.Sprintf(`"kind":"toolInvocationSerialized","invocationMessage":"Running command","isConfirmed":{"type":1},`+
				`"isComplete":true,"toolCallId":%q,"toolId":"run_in_terminal"`, s.uuid())
			terminal := fmt.Sprintf(`"kind":"terminal","commandLine":{"original":%s},"language":"sh"`, quote(step.command))
			s.line(`{%s,"v":[{%s,"toolSpecificData":{%s}}]}`, push, call, terminal)
			s.line(`{%s,"v":[{%s,"toolSpecificData":{%s,"terminalCommandState":{"exitCode":0},"terminalCommandOutput":{"text":%s}}}],"i":%d}`,
				push, call, terminal, quote(step.output), parts)
			parts++
		}
		s.line(`{%s,"v":[{"value":%s,"supportThemeIcons":false,"supportHtml":false}]}`, push, quote(t.reply))
		s.line(`{"kind":1,"k":["requests",%d,"modelState"],"v":{"value":1,"completedAt":%d}}`, n, s.tick().UnixMilli())
	}
}
