package clitest

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

// Process is a turnlog that has been started. It is killed when the test ends.
type Process struct {
	Cmd            *exec.Cmd
	stdout, stderr sharedText
	exited         chan struct{}
	t              testing.TB
}

// Result is what a Process left.
type Result struct {
	Code           int // -1 if a signal killed it
	Stdout, Stderr string
}

// Command prepares turnlog with these arguments, for a test to adjust and pass to StartCommand.
func (h *Home) Command(args ...string) *exec.Cmd {
	h.t.Helper()
	command := exec.Command(Binary(h.t), args...)
	command.Dir, command.Env = h.Dir, h.Env
	return command
}

// StartCommand starts a command, and records the streams that it has no place for.
func (h *Home) StartCommand(command *exec.Cmd) *Process {
	h.t.Helper()
	p := &Process{Cmd: command, exited: make(chan struct{}), t: h.t}
	if command.Stdout == nil {
		command.Stdout = &p.stdout
	}
	if command.Stderr == nil {
		command.Stderr = &p.stderr
	}
	Must(h.t, command.Start())
	go func() {
		command.Wait()
		close(p.exited)
	}()
	h.t.Cleanup(func() {
		command.Process.Kill()
		<-p.exited
		if text := p.Stderr(); strings.Contains(text, "WARNING: DATA RACE") || strings.Contains(text, "\ngoroutine ") {
			h.t.Errorf("turnlog %q raced or panicked:\n%s", command.Args[1:], text)
		} else if h.t.Failed() && text != "" {
			h.t.Logf("turnlog %.80q said:\n%s", command.Args[1:], text)
		}
	})
	return p
}

// Start starts turnlog with these arguments.
func (h *Home) Start(args ...string) *Process {
	h.t.Helper()
	return h.StartCommand(h.Command(args...))
}

// Run runs turnlog to its end.
func (h *Home) Run(args ...string) Result {
	h.t.Helper()
	return h.Start(args...).Wait()
}

// Output runs turnlog, which must succeed, and returns what it printed.
func (h *Home) Output(args ...string) string {
	h.t.Helper()
	result := h.Run(args...)
	if result.Code != 0 {
		h.t.Fatalf("turnlog %q: exit %d", args, result.Code)
	}
	return result.Stdout
}

// Stdout returns what the process has printed so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Stderr returns what the process has said so far.
func (p *Process) Stderr() string { return p.stderr.String() }

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Wait waits for the process to end.
func (p *Process) Wait() Result {
	p.t.Helper()
	Eventually(p.t, "turnlog to exit", p.Exited)
	return Result{Code: p.Cmd.ProcessState.ExitCode(), Stdout: p.Stdout(), Stderr: p.Stderr()}
}

// Stop sends a signal, and waits for the process to end.
func (p *Process) Stop(signal os.Signal) Result {
	p.t.Helper()
	if p.Cmd.Process.Signal(signal) != nil {
		p.Cmd.Process.Kill() // it has ended, or this is Windows
	}
	return p.Wait()
}

type sharedText struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *sharedText) Write(chunk []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(chunk)
}

func (s *sharedText) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}
