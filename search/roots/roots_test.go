package roots

import (
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

// Each step sets one more thing, which must win over all before it.
func TestSessionsRootPrecedence(t *testing.T) {
	home, variables := t.TempDir(), map[string]string{}
	at := func(name string) string { return filepath.Join(home, filepath.FromSlash(name)) }
	save := func(file, root string) {
		parsetest.Write(t, home, file, `{"sessionsRoot": `+strconv.Quote(root)+`}`)
	}
	for _, step := range []struct {
		set      func()
		dir, why string
	}{
		{func() {}, ".codex/sessions", "the default"},
		{func() { variables["CODEX_HOME"] = at("moved") }, "moved/sessions", "set by CODEX_HOME"},
		{func() { parsetest.Write(t, home, ".codex-formatter/config.json", `{"sessionsRoot": "/cut`) }, "moved/sessions", "set by CODEX_HOME"},
		{func() { save(".codex-formatter/config.json", at("theirs")) }, "theirs", "set in " + at(".codex-formatter/config.json")},
		{func() { save("settings.json", "") }, "theirs", "set in " + at(".codex-formatter/config.json")},
		{func() { save("settings.json", at("ours")) }, "ours", "set in Settings"},
		{func() { variables[MainVariable] = at("forced") }, "forced", "set by " + MainVariable},
	} {
		step.set()
		setup, err := Load(parse.Env{OS: runtime.GOOS, Home: home, Getenv: func(name string) string { return variables[name] }}, at("settings.json"))
		if err != nil {
			t.Fatal(err)
		}
		root := setup.Roots()[0]
		parsetest.Equal(t, step.dir, []any{root.Main, root.Dir, root.Why, root.Asked}, []any{true, at(step.dir), step.why, step.why != "the default"})
	}
}
