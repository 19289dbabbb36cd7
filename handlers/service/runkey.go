package service

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"unicode/utf16"
)

// runKey is the list of programs that Windows starts when a user logs in. A Windows service,
// which is what Go's service libraries install, would need an administrator.
type runKey struct{}

const (
	runKeyPath = `HKCU\Software\Microsoft\Windows\CurrentVersion\Run`
	// approvedKeyPath has the switches of "Startup apps" in Task Manager.
	approvedKeyPath = `HKCU\Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
	runValue        = "turnlog"
	// maxRunCommand is the longest command that Windows runs from the key, in UTF-16 units.
	maxRunCommand = 260
)

func (runKey) place() string                      { return runKeyPath + `\` + runValue }
func (runKey) entry([]string) (file, text string) { return "", "" }

// reg runs reg.exe on turnlog's value in a key.
func reg(ctx context.Context, action, key string, args ...string) (string, error) {
	return run(ctx, "reg.exe", append([]string{action, key, "/v", runValue}, args...)...)
}

func (runKey) check(context.Context) error {
	if _, err := exec.LookPath("reg.exe"); err != nil {
		return fmt.Errorf(`%w. Put Windows' own folder, System32, on your PATH`, err)
	}
	return nil
}

// enable needs only quotes to keep the paths as they are: a path on Windows has none, no
// shell reads the line, and the type REG_SZ asks for no variables to be expanded.
func (runKey) enable(ctx context.Context, command []string) error {
	binary, words, dir := command[0], command[1:len(command)-1], command[len(command)-1]
	line := fmt.Sprintf(`"%s" %s "%s" --detach`, binary, strings.Join(words, " "), dir)
	if length := len(utf16.Encode([]rune(line))); length > maxRunCommand {
		return fmt.Errorf("its command has %d characters, and Windows runs at most %d at login. Move %s to a shorter path", length, maxRunCommand, binary)
	}
	if _, err := reg(ctx, "add", runKeyPath, "/t", "REG_SZ", "/d", line, "/f"); err != nil {
		return fmt.Errorf("%w. Instead, put a shortcut to `turnlog --no-open` in the folder that shell:startup opens", err)
	}
	forgetSwitch(ctx)
	return nil
}

// forgetSwitch undoes "Disable" in Task Manager. It fails if there is nothing to undo.
func forgetSwitch(ctx context.Context) { _, _ = reg(ctx, "delete", approvedKeyPath, "/f") }

func (m runKey) disable(ctx context.Context) error {
	forgetSwitch(ctx)
	if !m.registered(ctx) {
		return nil
	}
	_, err := reg(ctx, "delete", runKeyPath, "/f")
	return err
}

func (runKey) registered(ctx context.Context) bool {
	_, err := reg(ctx, "query", runKeyPath)
	return err == nil
}

// switchedOff matches a switch whose first byte is odd.
var switchedOff = regexp.MustCompile(`REG_BINARY 0[13579BDF]`)

func (runKey) disabled(ctx context.Context) bool {
	value, _ := reg(ctx, "query", approvedKeyPath)
	return switchedOff.MatchString(value)
}

// start runs what the next login will.
func (runKey) start(ctx context.Context, command []string) error {
	_, err := run(ctx, command[0], append(command[1:], "--detach")...)
	return err
}

func (runKey) stop(context.Context) {}
