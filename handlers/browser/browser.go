// Package browser opens an address in the person's web browser.
package browser

import (
	"fmt"
	"html"
	"io"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"strings"

	pkgbrowser "github.com/pkg/browser"

	"turnlog/search/userfile"
	"turnlog/views/display"
)

func init() { pkgbrowser.Stdout, pkgbrowser.Stderr = nil, nil }

// Desktop is the kind of system on which the browser runs.
type Desktop int

// The desktops. Under WSL, turnlog runs on Linux and the browser on Windows.
const (
	Unix Desktop = iota
	MacOS
	Windows
	WSL
)

// Here returns the desktop of this process.
func Here() Desktop {
	switch {
	case runtime.GOOS == "darwin":
		return MacOS
	case runtime.GOOS == "windows":
		return Windows
	case os.Getenv("WSL_DISTRO_NAME") != "":
		return WSL
	}
	return Unix
}

// Open opens an address that anyone may know. It may block until the browser is closed.
func Open(address string) error { return pkgbrowser.OpenURL(address) }

// OpenSecret opens an address that other accounts must not learn, so it stays out of any
// command line that they can read. It may block until the browser is closed.
//
// Where it can, it hands over the address itself, as a file would go to whatever opens
// .html, which is often an editor. Elsewhere it writes a private page at pageFile.
func (d Desktop) OpenSecret(address, pageFile string) error {
	switch d {
	case Windows:
		return Open(address) // only an administrator can read another account's command lines
	case MacOS:
		// The browser gets the address as an Apple event.
		return runScript(`open location "`+appleScriptEscapes.Replace(address)+`"`, "osascript")
	case WSL:
		script := "try { Start-Process " + display.ShellQuote(address, true) + " -ErrorAction Stop } catch { exit 1 }"
		if runScript(script, powerShell(), "-NoProfile", "-NonInteractive", "-Command", "-") == nil {
			return nil
		} // WSL may be set to run no Windows program, and have a browser of its own
	}
	if err := writeRedirectPage(pageFile, address); err != nil {
		return err
	}
	return Open((&url.URL{Scheme: "file", Path: pageFile}).String())
}

var appleScriptEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// powerShell returns Windows PowerShell as seen from WSL, whose PATH may lack Windows' folders.
func powerShell() string {
	if path, err := exec.LookPath("powershell.exe"); err == nil {
		return path
	}
	return "/mnt/c/Windows/System32/WindowsPowerShell/v1.0/powershell.exe"
}

// runScript gives a program one line on its standard input. What the program
// prints is dropped, since it may quote the line.
func runScript(line, program string, args ...string) error {
	command := exec.Command(program, args...)
	command.Stdin = strings.NewReader(line + "\n")
	return command.Run()
}

func writeRedirectPage(file, address string) error {
	return userfile.Replace(file, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, `<!doctype html>
<title>turnlog</title>
<meta http-equiv="refresh" content="0; url=%[1]s">
<a href="%[1]s">Open turnlog</a>
`, html.EscapeString(address))
		return err
	})
}
