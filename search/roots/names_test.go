package roots

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"turnlog/parse"
)

func TestARootKeepsItsName(t *testing.T) {
	home := t.TempDir()
	folder := func(name string) string {
		dir := filepath.Join(home, name)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	a, b, c := folder("laptop/logs"), folder("desk/logs"), folder("Old Box/.codex")
	// Each step loads the file again, as a restart would.
	load := func() *Setup {
		setup, err := Load(parse.Env{OS: runtime.GOOS, Home: home, Getenv: func(string) string { return "" }}, filepath.Join(home, "settings.json"))
		if err != nil {
			t.Fatal(err)
		}
		return setup
	}
	type names = map[string]string
	for _, step := range []struct {
		change  Change
		want    string
		refused bool
	}{
		{change: Change{Roots: &[]string{a, b}}, want: "logs desk-logs"},
		{change: Change{Roots: &[]string{b, a, c}}, want: "desk-logs logs old-box-codex"},
		{change: Change{Roots: &[]string{b, c}}, want: "desk-logs old-box-codex"},
		{change: Change{Names: &names{b + string(filepath.Separator): " Logs "}}, want: "logs old-box-codex"},
		{change: Change{Roots: &[]string{a, b, c}}, want: "laptop-logs logs old-box-codex"},
		{change: Change{Names: &names{a: "logs", b: "laptop-logs", c: "box"}}, want: "logs laptop-logs box"},
		{change: Change{Names: &names{a: "box"}}, want: "logs laptop-logs box", refused: true},
		{change: Change{Names: &names{a: "codex"}}, want: "logs laptop-logs box", refused: true},
		{change: Change{Names: &names{a: "kept"}}, want: "logs laptop-logs box", refused: true},
		{change: Change{Names: &names{a: "a:b"}}, want: "logs laptop-logs box", refused: true},
		{change: Change{Names: &names{home: "home"}}, want: "logs laptop-logs box", refused: true},
		{change: Change{Names: &names{c: ""}}, want: "logs laptop-logs old-box-codex"},
	} {
		err := load().Apply(step.change)
		var got []string
		for _, root := range load().Roots() {
			if root.Agent == "" {
				got = append(got, root.Name)
			}
		}
		if strings.Join(got, " ") != step.want || errors.Is(err, ErrBadRoot) != step.refused {
			t.Fatalf("the names are %q (%v), want %q", got, err, step.want)
		}
	}
}
