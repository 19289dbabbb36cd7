package cline

import (
	"path/filepath"
	"slices"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const (
	sessionFixture = "../../testdata/cline/sessions/1791363600000_k4t9w/1791363600000_k4t9w.messages.json"
	taskFixture    = "../../testdata/cline/tasks/1772442000000/ui_messages.json"
	rooFixture     = "../../testdata/roo/rooveterinaryinc.roo-cline/tasks/3d9a6f10-52c4-4b7e-8a31-6e0c9f2d4b58/ui_messages.json"
)

func TestTheSessionFixture(t *testing.T) {
	s := parsetest.Read(t, Format, sessionFixture)
	parsetest.Equal(t, "the header", []string{s.Title, s.Cwd, s.Branch, s.Repository},
		[]string{"Tide table and summer time", "/home/dev/tides", "fix/summer-time", "https://example.com/dev/tides.git"})
	parsetest.Equal(t, "the client", []any{s.Resume.Commands, s.Process}, []any{[][]string{{"cline", "--id", s.ID}}, parse.ProcessGone})
	parsetest.Equal(t, "pictures", len(s.Turns[0].Items[0].Images), 1)
	parsetest.Equal(t, "the compaction", slices.Index(parsetest.Story(s), "[compaction]: The zone of the table was corrected.")+1,
		slices.Index(parsetest.Story(s), "user: Commit that and push it"))
	calls := parsetest.Items(s, parse.ToolCall)
	parsetest.Equal(t, "the diff", calls[2].Edits[0].Diff, "@@ -3,1 +3,1 @@\n-var zone = time.FixedZone(\"BST\", 3600)\n+var zone = mustLoad(\"Europe/London\")\n")
	parsetest.Equal(t, "the answer", calls[5].Questions[0].Answers, []string{"fix/summer-time"})

	agents, _ := filepath.Glob(filepath.Join(filepath.Dir(sessionFixture), "agent_*"))
	child := parsetest.Read(t, Format, agents[0])
	parsetest.Equal(t, "the sub-agent", []any{child.Parent, child.Cwd, child.Turns[0].Items[0].Origin}, []any{s.ID, s.Cwd, parse.FromAgent})
}

func TestTheTaskFixtures(t *testing.T) {
	s := parsetest.Read(t, Format, taskFixture)
	parsetest.Equal(t, "resuming", s.Resume.Commands, [][]string{{"cline", "-T", "1772442000000"}})
	parsetest.Equal(t, "the model", parsetest.Items(s, parse.TokenCount)[0].Model, "claude-sonnet-4-5")
	parsetest.Equal(t, "Cline's plan", parsetest.Items(s, parse.ToolCall)[1].Plan,
		[]parse.Step{parse.NewStep("Reproduce it", "completed"), parse.NewStep("Correct the phase", "pending")})

	calls := parsetest.Items(parsetest.Read(t, Format, rooFixture), parse.ToolCall)
	parsetest.Equal(t, "Roo Code's plan", calls[0].Plan[0], parse.NewStep("Halve the fare", "in_progress"))
	parsetest.Equal(t, "the subtask", calls[2].Child, "8e27c4b5-1a60-4f93-b7d2-05c3e8a1f946")
}

func TestRoots(t *testing.T) {
	for _, c := range []struct {
		os, variable, root, want string
	}{
		{"linux", "", "cline", "/h/.cline/data/sessions"},
		{"linux", "CLINE_DIR", "cline-tasks", "/moved/data/tasks"},
		{"linux", "CLINE_DATA_DIR", "cline", "/moved/sessions"},
		{"linux", "CLINE_SESSION_DATA_DIR", "cline", "/moved"},
		{"linux", "", "roo-vscode-server", "/h/.vscode-server/data/User/globalStorage/rooveterinaryinc.roo-cline/tasks"},
		{"darwin", "", "cline-cursor", "/h/Library/Application Support/Cursor/User/globalStorage/saoudrizwan.claude-dev/tasks"},
		{"windows", "APPDATA", "kilo-windsurf", "/moved/Windsurf/User/globalStorage/kilocode.kilo-code/tasks"},
	} {
		found := roots(parse.Env{OS: c.os, Home: "/h", Getenv: func(name string) string { return map[string]string{c.variable: "/moved"}[name] }})
		i := slices.IndexFunc(found, func(root parse.Root) bool { return root.Name == c.root })
		parsetest.Equal(t, c.root, filepath.ToSlash(found[i].Dir), c.want)
	}
}

func TestFoldersOfKeysAndCheckpointsAreSkipped(t *testing.T) {
	for dir, want := range map[string]bool{
		".cline/data/settings": true, ".cline/data/sessions/s1/recording": true, storage + "kilocode.kilo-code/settings": true,
		rooTask + "checkpoints": true, "moved/tasks/17/checkpoints": true,
		".cline/data/sessions/s1": false, rooTask: false, "work/tasks/17/logs": false, ".codex/sessions/2026/03": false, "data/settings": false,
	} {
		parsetest.Equal(t, dir, skips(filepath.Clean(dir)), want)
	}
}

func FuzzRead(f *testing.F) { parsetest.Fuzz(f, Format, sessionFixture, taskFixture, rooFixture) }
