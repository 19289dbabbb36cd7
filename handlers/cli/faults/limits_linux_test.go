package faults

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"turnlog/handlers/cli/clitest"
)

// withoutPrivilege makes permissions count. Root ignores them, except in a user
// namespace that maps nobody.
func withoutPrivilege(t *testing.T) func(*exec.Cmd) {
	if os.Geteuid() != 0 {
		return func(*exec.Cmd) {}
	}
	change := func(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER} }
	probe := exec.Command(clitest.Binary(t), "--version")
	if change(probe); probe.Run() != nil {
		t.Skip("root cannot give up its rights here")
	}
	return change
}

// withLimit starts a command under a shell's ulimit.
func withLimit(option string, value int64) func(*exec.Cmd) {
	return func(command *exec.Cmd) {
		script := fmt.Sprintf(`ulimit -S %s %d && exec "$@"`, option, value)
		command.Path, command.Args = "/bin/sh", append([]string{"sh", "-c", script, "sh"}, command.Args...)
	}
}

// withMemory does nothing under the race detector, whose own memory would count.
func withMemory(bytes int64) func(*exec.Cmd) {
	if clitest.Racing() {
		return func(*exec.Cmd) {}
	}
	return withLimit("-d", bytes>>10)
}

// disk is where a machine's data is. It can be filled, and cleared again.
type disk struct {
	cause string // what the system calls a write that fails
	// leave lets only so many more bytes be written, by commands with the returned change.
	leave func(bytes int64) func(*exec.Cmd)
	clear func(*clitest.Server)
}

// smallDisk moves the data to a real file system of its own. Where none may be
// mounted, a limit on the size of files stands in for it.
func (m *machine) smallDisk() disk {
	dir, err := mountTmpfs(m.t)
	if err != nil {
		m.t.Logf("no tmpfs: %v", err)
		return m.sizeLimit()
	}
	m.keepDataIn(dir)
	ballast := filepath.Join(dir, "ballast")
	return disk{
		cause: syscall.ENOSPC.Error(),
		leave: func(bytes int64) func(*exec.Cmd) {
			file, err := os.Create(ballast)
			clitest.Must(m.t, err)
			defer file.Close()
			var space unix.Statfs_t
			clitest.Must(m.t, unix.Statfs(dir, &space))
			clitest.Must(m.t, unix.Fallocate(int(file.Fd()), 0, 0, int64(space.Bavail)*int64(space.Bsize)-bytes))
			return func(*exec.Cmd) {}
		},
		clear: func(*clitest.Server) { clitest.Must(m.t, os.Remove(ballast)) },
	}
}

func (m *machine) sizeLimit() disk {
	const block = 512
	return disk{
		cause: syscall.EFBIG.Error(),
		leave: func(bytes int64) func(*exec.Cmd) { return withLimit("-f", bytes/block) },
		clear: func(server *clitest.Server) {
			var usual unix.Rlimit
			clitest.Must(m.t, unix.Getrlimit(unix.RLIMIT_FSIZE, &usual))
			clitest.Must(m.t, unix.Prlimit(server.Cmd.Process.Pid, unix.RLIMIT_FSIZE, &usual, nil))
		},
	}
}

// mountTmpfs mounts in the private namespace of a shell that only waits, so the
// mount ends with the test however that ends. Others reach it through /proc.
func mountTmpfs(t *testing.T) (dir string, err error) {
	dir = t.TempDir()
	holder := exec.Command("/bin/sh", "-c", `mount -t tmpfs -o size="$2",mode=700 tmpfs "$1" && echo mounted && read never`,
		"sh", dir, scaled("32m", "32m", "128m"))
	holder.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	input, inputErr := holder.StdinPipe()
	output, outputErr := holder.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, holder.Start()); err != nil {
		return "", err
	}
	t.Cleanup(func() {
		input.Close()
		holder.Wait()
	})
	if !bufio.NewScanner(output).Scan() {
		return "", errors.New("mount failed")
	}
	return fmt.Sprintf("/proc/%d/root%s", holder.Process.Pid, dir), nil
}
