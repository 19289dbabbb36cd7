package site

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

type object = map[string]any

// sessionFile writes a Claude Code session into a site's home.
type sessionFile struct {
	site  *testSite
	id    string
	url   string
	cwd   string
	mode  string // of permissions
	clock time.Time
	lines []string
	calls int
}

func (s *testSite) transcript(n int) *sessionFile {
	id := fmt.Sprintf("00000000-0000-4000-8000-%012d", n)
	return &sessionFile{site: s, id: id, url: "/s/" + id, cwd: "/home/dev/shop", clock: time.Now().Add(-time.Hour)}
}

func (tr *sessionFile) add(role string, content any) *sessionFile {
	tr.clock = tr.clock.Add(time.Millisecond)
	record := object{
		"type": role, "sessionId": tr.id, "cwd": tr.cwd, "timestamp": tr.clock.UTC().Format(time.RFC3339Nano),
		"uuid": fmt.Sprint("line-", len(tr.lines)), "parentUuid": nil, "message": object{"role": role, "content": content},
	}
	if tr.mode != "" {
		record["permissionMode"] = tr.mode
	}
	if len(tr.lines) > 0 {
		record["parentUuid"] = fmt.Sprint("line-", len(tr.lines)-1)
	}
	line, err := json.Marshal(record)
	must(tr.site.t, err)
	tr.lines = append(tr.lines, string(line))
	return tr
}

func (tr *sessionFile) prompt(text string) *sessionFile { return tr.add("user", text) }

func (tr *sessionFile) reply(text string) *sessionFile {
	return tr.add("assistant", []object{{"type": "text", "text": text}})
}

func (tr *sessionFile) think(text string) *sessionFile {
	return tr.add("assistant", []object{{"type": "thinking", "thinking": text}})
}

func (tr *sessionFile) call(tool string, input object) *sessionFile {
	tr.calls++
	return tr.add("assistant", []object{{"type": "tool_use", "id": fmt.Sprint("call-", tr.calls), "name": tool, "input": input}})
}

func (tr *sessionFile) outputOf(call int, text string) *sessionFile {
	return tr.add("user", []object{{"type": "tool_result", "tool_use_id": fmt.Sprint("call-", call), "content": text}})
}

// run adds a shell call and its output.
func (tr *sessionFile) run(command, output string) *sessionFile {
	return tr.call("Bash", object{"command": command}).outputOf(tr.calls, output)
}

// turns adds ordinary turns of four rows: a prompt, a thought, a call and a reply.
func (tr *sessionFile) turns(from, to int) *sessionFile {
	for n := from; n <= to; n++ {
		tr.prompt(fmt.Sprint("Question ", n)).think(fmt.Sprint("Pondering ", n)).
			run(fmt.Sprint("make step", n), strings.Repeat("compiling a package\n", 10)).reply(fmt.Sprint("Answer ", n))
	}
	return tr
}

func (tr *sessionFile) path() string {
	return filepath.Join(tr.site.home, ".claude", "projects", "-home-dev-shop", tr.id+".jsonl")
}

func (tr *sessionFile) write() *sessionFile {
	must(tr.site.t, os.MkdirAll(filepath.Dir(tr.path()), 0o700))
	must(tr.site.t, os.WriteFile(tr.path(), []byte(strings.Join(tr.lines, "\n")+"\n"), 0o600))
	return tr
}

// save writes the file and waits until it is indexed.
func (tr *sessionFile) save() *sessionFile {
	tr.write().site.refresh()
	return tr
}
