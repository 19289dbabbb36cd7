package service

import (
	"context"
	"time"
)

// Status says how the service stands.
type Status struct {
	Spec        *Spec // nil if it is not installed
	Handwritten bool  // the manager has a turnlog service that the person wrote
	BinaryGone  bool
	Disabled    bool // the manager will not start it at the next login
	Running     bool
	State       State
}

// Status asks the manager and the service's process.
func (s *Service) Status(ctx context.Context) (Status, error) {
	status, err := s.statusOnDisk()
	if status.Spec != nil {
		status.Disabled = !s.manager.registered(ctx) || s.manager.disabled(ctx)
		status.Running, status.State = s.running(), s.readState()
	}
	return status, err
}

// statusOnDisk runs no command, so it is quick enough for a page.
func (s *Service) statusOnDisk() (Status, error) {
	spec, err := s.readSpec()
	return Status{Spec: spec, Handwritten: isHandwritten(s.entryFile()), BinaryGone: spec != nil && !exists(spec.Binary)}, err
}

// startTimeout is how long AwaitStart waits. A server is usually up within a second.
const startTimeout = 20 * time.Second

// AwaitStart waits until a service that was just installed serves, waits for
// another server, or fails. If that takes too long, it returns the State so far.
func (s *Service) AwaitStart(ctx context.Context) (State, error) {
	for deadline := time.Now().Add(startTimeout); ; {
		if state := s.readState(); state.URL != "" || state.Problem != "" || time.Now().After(deadline) {
			return state, nil
		}
		if err := sleep(ctx, pollInterval); err != nil {
			return State{}, err
		}
	}
}

// IsProcess reports whether a process is the running service.
func (s *Service) IsProcess(pid int) bool { return s.readState().PID == pid && s.running() }

// Offer returns the command that installs this account's service for a --data-dir, which may be
// empty. It returns "" if the service is installed, unless its binary has gone.
func Offer(dataDir string) string {
	s, err := Find()
	if err != nil {
		return ""
	}
	switch status, _ := s.statusOnDisk(); {
	case status.BinaryGone:
		return status.Spec.InstallCommand()
	case status.Spec != nil || status.Handwritten:
		return ""
	}
	return Flags{DataDir: dataDir}.InstallCommand()
}
