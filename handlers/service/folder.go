package service

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"turnlog/search/userfile"
)

// folder holds the service's Spec, and its process's State, log and lock.
type folder string

func (f folder) specFile() string  { return filepath.Join(string(f), "service.json") }
func (f folder) stateFile() string { return filepath.Join(string(f), "state.json") }
func (f folder) lockFile() string  { return filepath.Join(string(f), "lock") }

// LogFile has what the service's process would have printed.
func (f folder) LogFile() string { return filepath.Join(string(f), "service.log") }

// readSpec returns nil if there is none.
func (f folder) readSpec() (*Spec, error) {
	var spec Spec
	if err := userfile.Read(f.specFile(), specVersion, &spec); err != nil || spec.Binary == "" {
		return nil, err
	}
	return &spec, nil
}

const stateVersion = 1

// State is the content of state.json: what the service's process last reported.
// With no URL and no Problem, it is starting.
type State struct {
	Version int    `json:"version"`
	PID     int    `json:"pid"`
	URL     string `json:"url,omitempty"`
	// WaitsFor is the process of another turnlog, which serves the same transcripts at URL.
	WaitsFor int    `json:"waitsFor,omitempty"`
	Problem  string `json:"problem,omitempty"` // why it exited
}

// readState returns the zero State if there is none.
func (f folder) readState() (state State) {
	if userfile.Read(f.stateFile(), stateVersion, &state) != nil {
		return State{}
	}
	return state
}

// running reports whether a process holds the lock. A process id would not tell, as ids are reused.
func (f folder) running() bool {
	lock := flock.New(f.lockFile())
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func removeIfThere(path string) error {
	if err := userfile.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func writeText(path, text string) error {
	return userfile.Replace(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
