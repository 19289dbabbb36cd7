package cli

import "testing"

func TestShellWord(t *testing.T) {
	for system, want := range map[string]string{"linux": `'"it'\''s" ’ $x'`, "darwin": `'"it'\''s" ’ $x'`, "windows": `'"it''s" ’’ $x'`} {
		if got := shellWord(system, `"it's" ’ $x`); got != want {
			t.Errorf("on %s: %s, want %s", system, got, want)
		}
	}
}
