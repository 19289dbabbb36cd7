package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/gofrs/flock"

	"turnlog/search/userfile"
)

// ServeFunc serves until ctx ends, and reports each change of its State.
type ServeFunc func(ctx context.Context, flags Flags, report func(State)) error

const (
	// lockTimeout outlasts a status command that is trying the lock.
	lockTimeout = 2 * time.Second
	// specInterval is how often the process checks that it is still the installed service.
	specInterval = time.Second
	maxLogBytes  = 1 << 20
)

// Run is the service's process. It does nothing if the service has been removed or
// already runs, and stops when the service is removed or installed anew: Windows
// has no manager to stop it, nor a signal that lets it close the index.
func Run(ctx context.Context, dir string, serve ServeFunc) error {
	f := folder(dir)
	if !exists(f.specFile()) {
		return nil
	}
	lock := flock.New(f.lockFile())
	defer lock.Close()
	locking, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	if locked, err := lock.TryLockContext(locking, pollInterval); !locked {
		if locking.Err() != nil {
			return nil
		}
		return err
	}
	report := func(state State) {
		state.Version, state.PID = stateVersion, os.Getpid()
		_ = userfile.Write(f.stateFile(), state) // on a full disk the site can still be served
	}
	report(State{})
	err := f.serveSpec(ctx, serve, report)
	if err != nil && !errors.Is(err, context.Canceled) {
		report(State{Problem: err.Error()})
		return err
	}
	report(State{})
	return nil
}

func (f folder) serveSpec(ctx context.Context, serve ServeFunc, report func(State)) error {
	spec, err := f.readSpec()
	if spec == nil {
		return err
	}
	if err := spec.apply(); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer stop()
		for sleep(ctx, specInterval) == nil {
			if now, err := f.readSpec(); err == nil && (now == nil || !now.Installed.Equal(spec.Installed)) {
				return
			}
		}
	}()
	return serve(ctx, spec.Flags, report)
}

// RedirectOutput sends what this process prints, and any crash, to the log in a
// service's folder. If that cannot be written, the output stays where it was.
func RedirectOutput(dir string) {
	path, mode := folder(dir).LogFile(), os.O_WRONLY|os.O_CREATE|os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogBytes {
		os.Remove(path)
	}
	log, err := os.OpenFile(path, mode, 0o600)
	if err != nil {
		return
	}
	fmt.Fprintln(log, "Started at", time.Now().Format(time.RFC3339))
	os.Stdout, os.Stderr = log, log
	_ = debug.SetCrashOutput(log, debug.CrashOptions{}) // a crash still goes to the manager
}
