package views

import (
	"os/exec"
	"strings"
	"testing"

	"turnlog/parse"
)

func resumable(cwd string, commands ...[]string) *parse.Session {
	return &parse.Session{Cwd: cwd, Resume: parse.Resume{Commands: commands}}
}

func TestResumeCommand(t *testing.T) {
	command := []string{"agent", "--resume", "id-1"}
	for _, c := range []struct {
		session *parse.Session
		want    string
	}{
		{resumable("/src/shop"), ""},
		{resumable("", command, command), "agent --resume id-1 && agent --resume id-1"},
		{resumable("/src/my shop", command), "cd '/src/my shop' && agent --resume id-1"},
		{resumable("-rf", command), "agent --resume id-1"},
		{resumable(`C:\Bob’s $hop`, command), `cd -LiteralPath 'C:\Bob’’s $hop'; agent --resume id-1`},
		{resumable("/src/\x03reboot\n", command), ""},
	} {
		if got := ResumeCommand(c.session); got != c.want {
			t.Errorf("in %q: got %s, want %s", c.session.Cwd, got, c.want)
		}
	}
}

func TestAShellReadsResumeArgumentsAsWritten(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("there is no sh")
	}
	arguments := []string{"it's", `back\'slash\`, "$(echo x)", "`echo x`", "a; echo b", "*", "~", "", `"`, "#", "!!"}
	line := ResumeCommand(resumable("", append([]string{"printf", "%s|"}, arguments...)))
	output, err := exec.Command(shell, "-c", line).Output()
	if want := strings.Join(arguments, "|") + "|"; err != nil || string(output) != want {
		t.Errorf("%s printed %s (%v), want %s", line, output, err, want)
	}
}

func TestEditorLinksOpenOnlyApplications(t *testing.T) {
	for link, allowed := range map[string]bool{
		"vscode://file/src/shop": true, "JavaScript:alert(1)": false, " javascript:alert(1)": false,
		"https://example.com": false, "//example.com": false, "data:text/html,x": false,
	} {
		if got := editorLink(&parse.Session{Resume: parse.Resume{URL: link}}); (got != "") != allowed {
			t.Errorf("%q became %q", link, got)
		}
	}
}
