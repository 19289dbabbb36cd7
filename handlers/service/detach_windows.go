package service

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// Detach starts the service in a folder as another process, which has no window. Windows
// gives a console to a program that it starts at login, and closes it when that program exits.
func Detach(dir string) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command(binary, "service", "run", dir)
	command.Dir = filepath.Dir(dir) // a working folder cannot be deleted, so it must not be the caller's, or dir
	// DETACHED_PROCESS would give a window to each program that the server runs.
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
	if err := command.Start(); err != nil {
		return err
	}
	return command.Process.Release()
}
