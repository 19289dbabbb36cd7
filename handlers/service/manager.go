package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// manager is the part of a system that starts programs at login. All are built for
// every system, so that all can be tested on one.
type manager interface {
	// place says where the manager has the service, for a person.
	place() string
	// entry returns the file that describes the service, and its text for a command.
	// The file is "" if the manager takes none.
	entry(command []string) (file, text string)
	// check says why the manager cannot be used, and what to do instead.
	check(ctx context.Context) error

	// enable has the command run at each login. The entry has been written.
	enable(ctx context.Context, command []string) error
	// disable undoes enable, except for the entry. It succeeds if there is nothing to undo.
	disable(ctx context.Context) error
	// registered reports whether the manager has the service, and disabled whether it has been switched off there.
	registered(ctx context.Context) bool
	disabled(ctx context.Context) bool

	start(ctx context.Context, command []string) error
	// stop need not succeed or wait, since the process also stops by itself.
	stop(ctx context.Context)
}

func managerOf(system System) manager {
	switch system.OS {
	case "darwin":
		return launchd{file: filepath.Join(system.Home, "Library", "LaunchAgents", launchdLabel+".plist"), domain: fmt.Sprint("gui/", system.UID)}
	case "windows":
		return runKey{}
	}
	return systemd{file: filepath.Join(system.Config, "systemd", "user", unitName)}
}

const commandTimeout = 30 * time.Second

// run returns what a command printed. An error quotes that too.
func run(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.WaitDelay = time.Second
	printed, err := command.CombinedOutput()
	text := strings.Join(strings.Fields(string(printed)), " ")
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // it succeeded, and left a child that holds its output
		return text, nil
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s was not found", program)
	case text == "":
		return "", fmt.Errorf("%s: %w", filepath.Base(program), err)
	}
	return text, fmt.Errorf("%s: %s", filepath.Base(program), strings.TrimSuffix(text, "."))
}

// entryMark is a comment in each entry, which tells it from one that the person wrote.
const entryMark = "Written by `turnlog service install`, which replaces any changes."

func isHandwritten(file string) bool {
	text, err := os.ReadFile(file)
	return err == nil && !strings.Contains(string(text), entryMark)
}

// backUpHandwritten gives the person's own entry a name that managers ignore, and returns that.
// It returns "" for any other file.
func backUpHandwritten(file string) (backup string, err error) {
	if !isHandwritten(file) {
		return "", nil
	}
	for backup = file + ".bak"; exists(backup); {
		backup += ".bak"
	}
	return backup, os.Rename(file, backup)
}
