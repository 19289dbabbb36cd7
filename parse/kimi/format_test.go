package kimi

import (
	"path/filepath"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestRoots(t *testing.T) {
	dirs := func(variables map[string]string) (found []string) {
		for _, root := range roots(parse.Env{OS: "darwin", Home: "/h", Getenv: func(name string) string { return variables[name] }}) {
			found = append(found, filepath.ToSlash(root.Dir))
		}
		return found
	}
	parsetest.Equal(t, "by default", dirs(nil), []string{
		"/h/.kimi-code/sessions", "/h/.kimi/sessions", "/h/Library/Application Support/kimi-desktop/daimon-share/daimon/runtime/kimi-code/home/sessions",
	})
	parsetest.Equal(t, "moved", dirs(map[string]string{"KIMI_CODE_HOME": "/new", "KIMI_SHARE_DIR": "/old"})[:2], []string{"/new/sessions", "/old/sessions"})
}

func TestOnlyTranscriptsAreLookedAt(t *testing.T) {
	for dir, want := range map[string]bool{
		".kimi-code/database": true, "sessions/.index-dirty": true, folder + "logs": true, folder + "agents/main/tasks": true, legacyFolder + "tasks": true,
		".kimi-code/sessions": false, folder + "agents": false, folder + "agents/agent-0": false, legacyFolder + "subagents/a1": false, "app/agents/main/tasks": false,
	} {
		parsetest.Equal(t, dir, skips(filepath.FromSlash("/h/"+dir)), want)
	}
	for path, want := range map[string]bool{
		legacyFolder + "context.jsonl": true, legacyFolder + "subagents/a1/context_2.jsonl": true, legacyFolder + wireName: false, "app/context.jsonl": false,
	} {
		parsetest.Equal(t, path, excludes(filepath.FromSlash("/h/"+path)), want)
	}
}

func FuzzRead(f *testing.F) {
	current, _ := filepath.Glob("../../testdata/kimi/.kimi-code/sessions/*/*/agents/*/wire.jsonl")
	legacy, _ := filepath.Glob("../../testdata/kimi/.kimi/sessions/*/*/wire.jsonl")
	parsetest.Fuzz(f, Format, append(current, legacy...)...)
}
