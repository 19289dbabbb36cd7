package roots

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"turnlog/parse"
	"turnlog/search/userfile"
)

// Setup is the choice of roots for one run of the program.
type Setup struct {
	env  parse.Env
	file string // the settings
	only []Root // paths from the command line, which replace all else

	mu       sync.Mutex
	settings Settings
}

// Load finds the roots of a machine, with the settings in the given file.
func Load(env parse.Env, settingsFile string) (*Setup, error) {
	settings, err := readSettings(settingsFile)
	if err != nil {
		return nil, err
	}
	return &Setup{env: env, file: settingsFile, settings: settings}, nil
}

// Only returns a Setup of just these files and folders.
func Only(paths []string) (*Setup, error) {
	var only []Root
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("%s %w: %s. Name a transcript, or a folder of them", path, ErrBadRoot, Cause(err))
		}
		only = append(only, Root{Root: parse.Root{Dir: path, Why: "named on the command line", Asked: true}, Main: len(only) == 0})
	}
	return &Setup{only: normalise(only, nil)}, nil
}

// Roots lists the places to look in, the main one first.
func (s *Setup) Roots() []Root {
	if s.Fixed() {
		return s.only
	}
	return find(s.env, s.Settings())
}

// Settings returns what is saved.
func (s *Setup) Settings() Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings
}

// Fixed reports whether the roots came from the command line, and cannot be changed.
func (s *Setup) Fixed() bool { return s.only != nil }

// Overridden reports whether MainVariable is in force.
func (s *Setup) Overridden() bool { return !s.Fixed() && s.env.Getenv(MainVariable) != "" }

// ErrNotSettable is wrapped by the refusal of a change that would have no effect.
var ErrNotSettable = errors.New("cannot be changed")

// Change is a new value for some of the settings. A nil field stays as it is.
type Change struct {
	SessionsRoot *string   `json:"sessionsRoot"` // empty goes back to the default
	Roots        *[]string `json:"roots"`
	// Names renames further roots, by path. An empty name goes back to the default.
	Names *map[string]string `json:"names"`

	OnlyCheck bool `json:"-"` // nothing is saved
}

// Apply checks a change and saves it. Only new paths must be readable, so that
// a disk that is unplugged does not block other changes.
func (s *Setup) Apply(change Change) error {
	if s.Fixed() {
		return fmt.Errorf("the roots %w: this run shows the paths named on its command line", ErrNotSettable)
	}
	if change.SessionsRoot != nil && s.Overridden() {
		return fmt.Errorf("the sessions root %w while %s is set: unset it and start turnlog again", ErrNotSettable, MainVariable)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// Another run, for other roots, may change the file too.
	unlock, err := userfile.Lock(s.file)
	if err != nil {
		return fmt.Errorf("the settings were not saved: %w", err)
	}
	defer unlock()
	saved, err := readSettings(s.file)
	if err != nil {
		return err
	}
	next := saved
	if change.SessionsRoot != nil {
		next.SessionsRoot = s.TypedPath(*change.SessionsRoot)
	}
	if change.Roots != nil {
		next.Roots = nil
		for _, dir := range *change.Roots {
			if dir = s.TypedPath(dir); dir != "" && !slices.Contains(next.Roots, dir) {
				next.Roots = append(next.Roots, dir)
			}
		}
	}
	var mistakes Mistakes
	check := func(field Field, dir string) {
		if dir == "" || dir == saved.SessionsRoot || slices.Contains(saved.Roots, dir) {
			return
		}
		if err := checkFolder(dir); err != nil {
			mistakes = append(mistakes, Mistake{field, dir, err})
		}
	}
	check(SessionsRootField, next.SessionsRoot)
	for _, dir := range next.Roots {
		check(RootField, dir)
	}
	var badNames Mistakes
	next.Names, badNames = s.names(saved, next, change)
	if mistakes = append(mistakes, badNames...); mistakes != nil {
		return mistakes
	}
	if change.OnlyCheck {
		return nil
	}
	if err := writeSettings(s.file, next); err != nil {
		return fmt.Errorf("the settings were not saved: %w", err)
	}
	s.settings = next
	return nil
}

// TypedPath returns the path that a person means by one with a leading ~, or in the quotes that a file manager copies it with.
func (s *Setup) TypedPath(typed string) string {
	typed = strings.TrimSpace(typed)
	if last := len(typed) - 1; last > 0 && typed[0] == typed[last] && (typed[0] == '"' || typed[0] == '\'') {
		typed = typed[1:last]
	}
	return cleanPath(s.env.ExpandHome(typed))
}

func cleanPath(path string) string {
	if path = strings.TrimSpace(path); path == "" {
		return ""
	}
	return filepath.Clean(path)
}
