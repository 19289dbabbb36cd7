//go:build linux

package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASecretStaysOutOfArguments(t *testing.T) {
	const address = `http://127.0.0.1:4777/sign-in?code=SECRET'"\`
	const powerShell = "powershell.exe -NoProfile -NonInteractive -Command -\n" +
		`try { Start-Process 'http://127.0.0.1:4777/sign-in?code=SECRET''"\' -ErrorAction Stop } catch { exit 1 }` + "\n"
	for name, c := range map[string]struct {
		desktop Desktop
		failing string
		want    string // each program with its arguments, then its input
	}{
		"macOS":               {MacOS, "", "osascript \n" + `open location "http://127.0.0.1:4777/sign-in?code=SECRET'\"\\"` + "\n"},
		"WSL":                 {WSL, "", powerShell},
		"WSL without Windows": {WSL, "powershell.exe", powerShell + "xdg-open file://DIR/my%20page.html\n"},
		"Linux":               {Unix, "", "xdg-open file://DIR/my%20page.html\n"},
	} {
		dir := t.TempDir()
		t.Setenv("PATH", dir)
		for _, program := range []string{"osascript", "powershell.exe", "xdg-open"} {
			script := "#!/bin/sh\n{ echo \"${0##*/} $*\"; /bin/cat; } >> \"$PATH/calls\"\n[ " + program + " != '" + c.failing + "' ]\n"
			if err := os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		pageFile := filepath.Join(dir, "my page.html")
		err := c.desktop.OpenSecret(address, pageFile)
		calls, _ := os.ReadFile(filepath.Join(dir, "calls"))
		if err != nil || string(calls) != strings.ReplaceAll(c.want, "DIR", dir) {
			t.Errorf("%s: %v after\n%s", name, err, calls)
		}
		if page, _ := os.ReadFile(pageFile); strings.Contains(string(page), "code=SECRET&#39;&#34;") != strings.Contains(c.want, "file://") {
			t.Errorf("%s: the page is %q", name, page)
		}
	}
}
