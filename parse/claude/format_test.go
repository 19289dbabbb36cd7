package claude

import (
	"path/filepath"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestRoots(t *testing.T) {
	for name, test := range map[string]struct {
		os, home  string
		variables map[string]string
		want      []string
	}{
		"default": {"linux", "/h", nil, []string{"claude /h/.claude/projects", "claude-xdg /h/.config/claude/projects", "claude-desktop /h/.config/Claude/local-agent-mode-sessions"}},
		"xdg":     {"linux", "/h", map[string]string{"XDG_CONFIG_HOME": "/x"}, []string{"claude /h/.claude/projects", "claude-xdg /x/claude/projects", "claude-desktop /x/Claude/local-agent-mode-sessions"}},
		"moved":   {"linux", "/h", map[string]string{"CLAUDE_CONFIG_DIR": "/c"}, []string{"claude /c/projects asked", "claude-desktop /h/.config/Claude/local-agent-mode-sessions"}},
		"no home": {"darwin", "", nil, nil},
		"desktop": {"darwin", "/h", map[string]string{"CLAUDE_CONFIG_DIR": "/c"}, []string{
			"claude /c/projects asked", "claude-desktop /h/Library/Application Support/Claude/local-agent-mode-sessions",
			"claude-xcode /h/Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig/projects",
		}},
	} {
		var got []string
		for _, root := range Format.Roots(parse.Env{OS: test.os, Home: test.home, Getenv: func(key string) string { return test.variables[key] }}) {
			line := root.Name + " " + filepath.ToSlash(root.Dir)
			if root.Asked {
				line += " asked"
			}
			got = append(got, line)
		}
		parsetest.Equal(t, name, got, test.want)
	}
}

func TestDesktopRootsOnWindows(t *testing.T) {
	home := t.TempDir()
	const packaged = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/" + desktopFolder
	parsetest.Write(t, home, packaged+"/account/audit.jsonl", "")
	dirs := map[string]string{}
	for _, root := range Format.Roots(parse.Env{OS: "windows", Home: home, Getenv: func(string) string { return "" }}) {
		dirs[root.Name] = root.Dir
	}
	parsetest.Equal(t, "installed", dirs["claude-desktop"], filepath.Join(home, "AppData/Roaming/Claude", desktopFolder))
	parsetest.Equal(t, "from the store", dirs["claude-desktop-store"], filepath.Join(home, packaged))
}

func TestClaims(t *testing.T) {
	const project, desktop = "/h/.claude/projects/-h-app/", "/h/Claude/local-agent-mode-sessions/a/b/"
	for path, want := range map[string]bool{
		project + sessionID + ".jsonl":                                 true,
		project + "agent-a1.jsonl":                                     true,
		project + sessionID + "/subagents/workflows/r/agent-a1.jsonl":  true,
		project + sessionID + "/subagents/workflows/r/journal.jsonl":   false,
		project + sessionID + "/subagents/agent-a1.meta.json":          false,
		project + sessionID + "/subagents/model-calls/a.jsonl.record":  false,
		project + sessionID + "/tool-results/dump.jsonl":               false,
		project + "sessions-index.json":                                false,
		desktop + "audit.jsonl":                                        false,
		desktop + ".claude/projects/-sessions-x/" + otherID + ".jsonl": true,
		"/h/.claude/history.jsonl":                                     false,
		"/h/Downloads/journal.jsonl":                                   true,
	} {
		parsetest.Equal(t, path, Format.Claims(filepath.FromSlash(path)), want)
	}
}

func TestSkipsOnlyItsOwnFolders(t *testing.T) {
	for dir, want := range map[string]bool{
		"/c/projects/-h-app/" + sessionID + "/tool-results":          true,
		"/c/projects/-h-app/" + sessionID + "/subagents/model-calls": true,
		"/c/projects/-h-app/" + sessionID + "/subagents":             false,
		"/c/projects/-h-app/memory":                                  true,
		"/c/projects/C--src-app/memory":                              true,
		"/h/.claude/projects/named/memory":                           true,
		"/h/.claude/file-history":                                    true,
		"/h/.claude/projects":                                        false,
		"/h/projects/app/memory":                                     false,
		"/h/backup/tool-results":                                     false,
		"/h/todos":                                                   false,
	} {
		parsetest.Equal(t, dir, Format.Skips(filepath.FromSlash(dir)), want)
	}
}

func TestRecognises(t *testing.T) {
	long := strings.Repeat("x", parse.HeadBytes)
	for name, head := range map[string]string{
		"prompt":            transcript(user("hello")),
		"broken first line": "\x00\x00\"text\":\"lost\"}]}}\n\n" + transcript(reply("hello")),
		"only summaries":    `{"type":"summary","summary":"Tides","leafUuid":"u1"}`,
		"only metadata":     `{"type":"mode","mode":"normal","sessionId":"s"}`,
		"snapshot":          `{"type":"file-history-snapshot","messageId":"m","snapshot":{`,
		"new metadata":      `{"type":"novelty"}` + "\n" + transcript(user("hello")),
		"long prompt":       `{"parentUuid":null,"message":{"content":"` + long,
		"long, type first":  `{ "type": "user", "message": { "role": "user", "content": "` + long,
		"long queued text":  `{"type":"queue-operation","operation":"enqueue","content":"` + long,
	} {
		parsetest.Equal(t, name, Format.Recognises(head) != parse.NoMatch, true)
	}
	for name, head := range map[string]string{
		"nothing":     "",
		"Codex":       `{"timestamp":"2026-01-01T00:00:00Z","type":"session_meta","payload":{"id":"s"}}`,
		"bare Codex":  `{"id":"s","instructions":null}` + "\n" + `{"type":"message","role":"user","content":[]}`,
		"VS Code":     `{"kind":0,"v":{"sessionId":"s","requests":[]}}`,
		"Gemini CLI":  `{"sessionId":"s","projectHash":"h"}` + "\n" + `{"id":"m","type":"user","content":[{"text":"hi"}]}`,
		"Copilot CLI": `{"type":"user.message","data":{"content":"hi"},"id":"e","parentId":null}`,
		"history":     `{"display":"hi","timestamp":1,"project":"/p","sessionId":"s"}`,
		"quoted":      `{"type":"event_msg","payload":{"parentUuid":null},"text":"{\"parentUuid\":null}"}`,
	} {
		parsetest.Equal(t, name, Format.Recognises(head) != parse.NoMatch, false)
	}
}
