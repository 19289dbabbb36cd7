package pi

import (
	"path/filepath"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestRoots(t *testing.T) {
	home := t.TempDir()
	dirs := func(variables map[string]string) map[string]string {
		found := map[string]string{}
		for _, root := range roots(parse.Env{OS: "linux", Home: home, Getenv: func(name string) string { return variables[name] }}) {
			relative, _ := filepath.Rel(home, root.Dir)
			found[root.Name] = filepath.ToSlash(relative)
		}
		return found
	}
	usual := map[string]string{"pi": ".pi/agent/sessions", "omp": ".omp/agent/sessions", "omp-profiles": ".omp/profiles"}
	parsetest.Equal(t, "by default", dirs(nil), usual)

	parsetest.Write(t, home, ".pi/agent/settings.json", `{"sessionDir": ".pi/sessions"}`)
	parsetest.Equal(t, "with a folder in each project", dirs(nil), usual)
	parsetest.Write(t, home, ".pi/agent/settings.json", `{"sessionDir": "~/chats"}`)
	parsetest.Equal(t, "the folder in the settings", dirs(nil)["pi-sessions"], "chats")

	moved := dirs(map[string]string{"PI_CODING_AGENT_DIR": "~/agent", "PI_CODING_AGENT_SESSION_DIR": filepath.Join(home, "logs"), "XDG_DATA_HOME": filepath.Join(home, "data")})
	parsetest.Equal(t, "moved", []string{moved["pi"], moved["pi-sessions"], moved["omp-xdg"]}, []string{"agent/sessions", "logs", "data/omp/sessions"})
}

func TestOnlyTheClientsOwnFoldersAreSkipped(t *testing.T) {
	for dir, want := range map[string]bool{
		".pi/agent/git": true, ".omp/agent/blobs": true, ".omp/profiles/work/wt": true, ".omp/profiles/work/agent/blobs": true,
		".pi/agent/sessions": false, ".omp/profiles/work": false, ".omp/profiles/work/agent": false, ".omp/profiles/work/agent/sessions": false,
		".omp/profiles/agent/agent": false, "code/agent/git": false, "app/profiles/work/logs": false,
	} {
		parsetest.Equal(t, dir, skips(filepath.FromSlash("/home/"+dir)), want)
	}
}

func TestAFileWithABrokenHeaderKeepsItsID(t *testing.T) {
	entries := []obj{nil, user("Hi"), reply("Hello", "api", "messages", "stopReason", "stop")}
	parsetest.Equal(t, "match", recognises(lines(entries...)), parse.Certain)
	s := readAt(t, t.TempDir(), stem+extension, entries...)
	parsetest.Equal(t, "session", []any{s.ID, len(s.Errors), parsetest.Story(s)}, []any{"main", 1, []string{"user: Hi", "assistant: Hello"}})
}

func FuzzRead(f *testing.F) {
	fixtures, _ := filepath.Glob("../../testdata/pi/*/agent/sessions/*/*.jsonl")
	parsetest.Fuzz(f, Format, fixtures...)
}
