package instance

import (
	"maps"
	"path/filepath"
	"runtime"
	"testing"

	"turnlog/parse"
)

func TestTheEnvironmentLeadsToTheSameInstance(t *testing.T) {
	home := t.TempDir()
	with := func(variables map[string]string) *Instance {
		in, err := find(Folders{}, parse.Env{OS: runtime.GOOS, Home: home, Getenv: func(name string) string { return variables[name] }}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return in
	}
	asked, relative := with(nil).Environment()
	for _, name := range []string{"CODEX_HOME", "CODEX_SESSIONS_ROOT", "CLAUDE_CONFIG_DIR", "OPENCODE_DB", "XDG_DATA_HOME"} {
		if value, found := asked[name]; !found || value != "" || relative {
			t.Errorf("%s is %q (%v), and relative is %v", name, value, found, relative)
		}
	}
	for name := range maps.Keys(asked) {
		in := with(map[string]string{name: filepath.Join(home, "moved"), "OPENAI_API_KEY": "secret"})
		carried, relative := in.Environment()
		if _, leaked := carried["OPENAI_API_KEY"]; leaked || relative || with(carried).Name != in.Name {
			t.Errorf("with %s, relative is %v for %v", name, relative, carried)
		}
	}
	for _, name := range []string{"CODEX_HOME", "CODEX_SESSIONS_ROOT"} {
		if _, relative := with(map[string]string{name: "here"}).Environment(); !relative {
			t.Errorf("a relative %s does not need the working folder", name)
		}
	}
}
