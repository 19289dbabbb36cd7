package service

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

const unitName = "turnlog.service"

// systemd is systemd's user manager.
type systemd struct{ file string }

const unitText = `# %s
[Unit]
Description=turnlog, the site of your coding agents' transcripts
StartLimitIntervalSec=0

[Service]
ExecStart=%s
Restart=on-failure
RestartSec=30

[Install]
WantedBy=default.target
`

// unitEscapes keep systemd from reading escapes, specifiers and variables in a quoted word.
var unitEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `%`, `%%`, `$`, `$$`)

func (m systemd) place() string { return m.file }

func (m systemd) entry(command []string) (file, text string) {
	// systemd refuses a program whose path has quotes or backslashes, and does not read $$ there.
	// As an argument, any path will do.
	if len(command) > 0 && strings.ContainsAny(command[0], "\"'\\$\x7f") {
		command = append([]string{"/bin/sh", "-c", `exec "$0" "$@"`}, command...)
	}
	var words []string
	for _, word := range command {
		words = append(words, `"`+unitEscapes.Replace(word)+`"`)
	}
	return m.file, fmt.Sprintf(unitText, entryMark, strings.Join(words, " "))
}

func systemctl(ctx context.Context, args ...string) error {
	_, err := run(ctx, "systemctl", append([]string{"--user"}, args...)...)
	return err
}

func (systemd) check(ctx context.Context) error {
	if err := systemctl(ctx, "show", "--property=Version"); err != nil {
		return fmt.Errorf("systemd's user manager does not answer (%w). Install the service from an ordinary login, without sudo or su. "+
			"On a system without systemd, have your desktop or cron's @reboot run `turnlog --no-open`", err)
	}
	return nil
}

// enable names the whole path, since the manager may have another XDG_CONFIG_HOME than the shell.
// systemctl then links the file to where the manager looks, and reloads it.
func (m systemd) enable(ctx context.Context, _ []string) error {
	return systemctl(ctx, "enable", "--force", m.file)
}

// disable deletes the link itself if there is no manager to do it.
func (m systemd) disable(ctx context.Context) error {
	if systemctl(ctx, "disable", unitName) == nil {
		return nil
	}
	return removeIfThere(filepath.Join(filepath.Dir(m.file), "default.target.wants", unitName))
}

func (m systemd) registered(context.Context) bool { return exists(m.file) }

// disabled goes by the answer, since the exit code is the same when no manager answers.
func (systemd) disabled(ctx context.Context) bool {
	answer, _ := run(ctx, "systemctl", "--user", "is-enabled", unitName)
	return answer == "disabled" || answer == "linked" || answer == "masked"
}

func (systemd) start(ctx context.Context, _ []string) error { return systemctl(ctx, "start", unitName) }
func (systemd) stop(ctx context.Context)                    { _ = systemctl(ctx, "stop", unitName) }
