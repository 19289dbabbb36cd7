package scan

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestJunctionsAreFollowed(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	write(t, filepath.Join(outside, "sessions", "a.jsonl"), "{}\n", 0)
	junction := filepath.Join(root, "project")
	for name, target := range map[string]string{junction: outside, filepath.Join(outside, "loop"): root} {
		if output, err := exec.Command("cmd", "/c", "mklink", "/J", name, target).CombinedOutput(); err != nil {
			t.Fatalf("mklink: %v: %s", err, output)
		}
	}
	for _, start := range []string{root, filepath.Join(junction, "sessions")} {
		l := walk(t, start)
		if _, found := l.Files[filepath.Join(junction, "sessions", "a.jsonl")]; !found || len(l.Files) != 1 || len(l.Skipped) > 0 {
			t.Errorf("below %s are %v, and %v is skipped", start, l.Files, l.Skipped)
		}
	}
}
