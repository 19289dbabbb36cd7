// Package service has the system start turnlog at every login, with no administrator.
//
// A service manager is told only to run `turnlog service run DIR`. The flags and
// variables are in a Spec in that folder, so no manager's quoting can change them,
// and the running process reports its State there, in the same way on every system.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"turnlog/search/userfile"
)

// Service is an account's one service, installed or not.
type Service struct {
	folder
	manager manager
}

// System is what a Service needs to know of the machine and the account.
type System struct {
	OS     string // as runtime.GOOS
	Home   string
	Config string // as os.UserConfigDir
	UID    int
}

// Find returns this account's service. It writes nothing.
func Find() (*Service, error) {
	home, homeErr := os.UserHomeDir()
	config, configErr := os.UserConfigDir()
	if err := cmp.Or(homeErr, configErr); err != nil {
		return nil, fmt.Errorf("%w: the service needs it", err)
	}
	return On(System{OS: runtime.GOOS, Home: home, Config: config, UID: os.Getuid()}), nil
}

// On returns the service of a system.
func On(system System) *Service {
	return &Service{folder: folder(filepath.Join(system.Config, "turnlog", "service")), manager: managerOf(system)}
}

// Place says where the system's manager has the service.
func (s *Service) Place() string { return s.manager.place() }

// Previous is what Install or Remove found.
type Previous struct {
	Spec *Spec // nil if there was none, or if it could not be read
	// Backup is the new name of a unit or plist that the person had written.
	Backup string
}

// Install registers the service and starts it, in place of any earlier one. That
// one goes on running if the manager refuses the new one.
func (s *Service) Install(ctx context.Context, spec Spec) (previous Previous, err error) {
	command := []string{spec.Binary, "service", "run", string(s.folder)}
	if err := spec.checkText(string(s.folder)); err != nil {
		return previous, err
	}
	if err := s.manager.check(ctx); err != nil {
		return previous, err
	}
	previous.Spec, _ = s.readSpec() // a damaged one is replaced
	if previous.Backup, err = s.register(ctx, command); err != nil {
		return previous, fmt.Errorf("the service was not installed: %w", err)
	}
	s.manager.stop(ctx)
	spec.Version, spec.Installed = specVersion, time.Now()
	if err := userfile.Write(s.specFile(), spec); err != nil {
		return previous, fmt.Errorf("the service was not installed: %w", err)
	}
	if err := s.endProcess(ctx); err != nil {
		return previous, err
	}
	if err := s.manager.start(ctx, command); err != nil {
		return previous, fmt.Errorf("the service is installed, but could not be started: %w", err)
	}
	return previous, nil
}

// register writes the manager's file, if it takes one, and undoes that on failure.
func (s *Service) register(ctx context.Context, command []string) (backup string, err error) {
	file, text := s.manager.entry(command)
	if file == "" {
		return "", s.manager.enable(ctx, command)
	}
	if backup, err = backUpHandwritten(file); err != nil {
		return "", err
	}
	old, readErr := os.ReadFile(file)
	if err = writeText(file, text); err == nil {
		err = s.manager.enable(ctx, command)
	}
	switch {
	case err == nil:
		return backup, nil
	case backup != "":
		return "", errors.Join(err, os.Rename(backup, file))
	case readErr == nil:
		return "", errors.Join(err, writeText(file, string(old)))
	}
	os.Remove(file)
	return "", err
}

// ErrNotInstalled is returned by a Remove that had nothing to do.
var ErrNotInstalled = errors.New("the service is not installed")

// Remove stops the service and deletes all of it, also if its manager is gone.
func (s *Service) Remove(ctx context.Context) (previous Previous, err error) {
	if !exists(string(s.folder)) && !s.manager.registered(ctx) {
		return previous, ErrNotInstalled
	}
	previous.Spec, _ = s.readSpec()
	s.manager.stop(ctx)
	if err := s.manager.disable(ctx); err != nil {
		return previous, fmt.Errorf("the service was not removed: %w", err)
	}
	if file := s.entryFile(); file != "" {
		if previous.Backup, err = backUpHandwritten(file); err != nil {
			return previous, err
		}
		if err := removeIfThere(file); err != nil {
			return previous, err
		}
	}
	if err := removeIfThere(s.specFile()); err != nil {
		return previous, err
	}
	if err := s.endProcess(ctx); err != nil {
		return previous, err
	}
	return previous, os.RemoveAll(string(s.folder))
}

func (s *Service) entryFile() string {
	file, _ := s.manager.entry(nil)
	return file
}

const (
	// exitTimeout is several times what a server takes to notice that its Spec has changed, and to stop.
	exitTimeout  = 15 * time.Second
	pollInterval = 50 * time.Millisecond
)

// endProcess waits for the process of a Spec that has been replaced or deleted, and deletes its State and log.
func (s *Service) endProcess(ctx context.Context) error {
	for deadline := time.Now().Add(exitTimeout); s.running(); {
		if time.Now().After(deadline) {
			return fmt.Errorf("the running service does not stop: end process %d, and try again", s.readState().PID)
		}
		if err := sleep(ctx, pollInterval); err != nil {
			return err
		}
	}
	_ = removeIfThere(s.LogFile()) // it may be open in a viewer on Windows, and does no harm
	return removeIfThere(s.stateFile())
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
