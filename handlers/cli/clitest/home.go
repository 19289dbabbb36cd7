package clitest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"
)

// Home is a scratch home folder, and the environment of the processes run in it.
type Home struct {
	Dir string
	Env []string // all that a process gets
	t   testing.TB
}

// NewHome returns an empty home. Its PATH holds only its own bin folder, so no
// real browser is ever opened.
func NewHome(t testing.TB) *Home {
	h := &Home{Dir: t.TempDir(), t: t}
	h.Env = []string{"HOME=" + h.Dir, "PATH=" + h.Path("bin"), "TZ=UTC", "GORACE=atexit_sleep_ms=0"}
	if runtime.GOOS == "windows" {
		h.Env = append(h.Env, "USERPROFILE="+h.Dir, "APPDATA="+h.Path("AppData/Roaming"), "LOCALAPPDATA="+h.Path("AppData/Local"))
	}
	return h
}

// With returns the same home with more variables, each as NAME=value.
func (h *Home) With(variables ...string) *Home {
	return &Home{Dir: h.Dir, Env: slices.Concat(h.Env, variables), t: h.t}
}

// Path returns the full path of a slash-separated name in the home.
func (h *Home) Path(name string) string { return filepath.Join(h.Dir, filepath.FromSlash(name)) }

// Write makes a file and its folders, and returns its full path.
func (h *Home) Write(name, text string) string {
	h.t.Helper()
	Must(h.t, os.MkdirAll(filepath.Dir(h.Path(name)), 0o700))
	Must(h.t, os.WriteFile(h.Path(name), []byte(text), 0o600))
	return h.Path(name)
}

// WithDemo copies the repository's transcripts to where their agents keep them.
func (h *Home) WithDemo() *Home {
	h.t.Helper()
	editor := map[string]string{"darwin": "Library/Application Support", "windows": "AppData/Roaming"}[runtime.GOOS]
	for agent, folder := range map[string]string{"codex": ".codex", "claude": ".claude", "vscode": cmp.Or(editor, ".config") + "/Code/User"} {
		Must(h.t, os.CopyFS(h.Path(folder), os.DirFS(Testdata(agent))))
	}
	return h
}

// MainRoot is the name of the usual sessions root in a Home.
const MainRoot = ".codex/sessions"

// Transcript is a small Codex session.
type Transcript struct {
	ID      string
	Start   time.Time // a day in January 2026 if zero
	Prompts []string  // each gets a thought and a reply
	Running string    // a command that the last turn stops at, if any
}

// Add writes a transcript below a root in the home, and returns its full path.
func (h *Home) Add(root string, tr Transcript) string {
	h.t.Helper()
	if tr.Start.IsZero() {
		tr.Start = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
	}
	type object = map[string]any
	var text []byte
	at := tr.Start.UTC()
	record := func(kind string, payload object) {
		line, err := json.Marshal(object{"timestamp": at, "type": kind, "payload": payload})
		Must(h.t, err)
		text = append(append(text, line...), '\n')
	}
	record("session_meta", object{"id": tr.ID, "timestamp": at, "cwd": "/home/dev/shop", "originator": "codex_cli_rs", "cli_version": "0.60.0"})
	for n, prompt := range tr.Prompts {
		at = at.Add(time.Second)
		thought, reply := fmt.Sprint("Pondering ", n+1), fmt.Sprint("Reply ", n+1)
		record("response_item", object{"type": "message", "role": "user", "content": []object{{"type": "input_text", "text": prompt}}})
		record("event_msg", object{"type": "user_message", "message": prompt})
		record("event_msg", object{"type": "agent_reasoning", "text": thought})
		record("response_item", object{"type": "reasoning", "summary": []object{{"type": "summary_text", "text": thought}}})
		record("event_msg", object{"type": "agent_message", "message": reply})
		record("response_item", object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": reply}}})
	}
	if tr.Running != "" {
		arguments, err := json.Marshal(object{"command": tr.Running, "workdir": "/home/dev/shop"})
		Must(h.t, err)
		record("response_item", object{"type": "function_call", "name": "shell_command", "call_id": "call_1", "arguments": string(arguments)})
	}
	return h.Write(root+tr.Start.UTC().Format("/2006/01/02/rollout-2006-01-02T15-04-05-")+tr.ID+".jsonl", string(text))
}
