package display

import "testing"

func TestShellQuote(t *testing.T) {
	for system, want := range map[string]string{"linux": `'"it'\''s" ’ $x'`, "darwin": `'"it'\''s" ’ $x'`, "windows": `'"it''s" ’’ $x'`} {
		if got := ShellQuote(`"it's" ’ $x`, system == "windows"); got != want {
			t.Errorf("on %s: %s, want %s", system, got, want)
		}
	}
}
