package marks

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"turnlog/search/filestate"
	"turnlog/search/userfile"
)

const fileVersion = 2

// Store is keeping.json in a data folder. Several processes may share it.
type Store struct {
	path string

	mu      sync.Mutex
	current *Marks
	problem error
	read    filestate.Fingerprint // of the file, if it need not be read again while it has that
}

// None is the marks of a run that has no Store.
var None = &Marks{}

// Open reads the marks in a data folder.
func Open(dir string) *Store {
	s := &Store{path: filepath.Join(dir, "keeping.json"), current: None}
	s.Reload()
	return s
}

// Path is that of the file.
func (s *Store) Path() string { return s.path }

// Current returns what was last read or changed, and why the file cannot be read, if so.
func (s *Store) Current() (*Marks, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current, s.problem
}

// Reload catches up with what other processes did. If the file cannot be read,
// the marks stay as they were.
func (s *Store) Reload() (changed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fingerprint := filestate.Stat(s.path)
	if fingerprint == s.read && fingerprint.Exists() && s.problem == nil {
		return false
	}
	if s.read = fingerprint; fingerprint.Racy() {
		s.read = filestate.Fingerprint{}
	}
	m, err := s.load()
	if changed = fmt.Sprint(err) != fmt.Sprint(s.problem); err == nil && !reflect.DeepEqual(m, s.current) {
		s.current, changed = m, true
	}
	s.problem = err
	return changed
}

var errEmpty = errors.New("is empty, so the stars and the choice to keep that it held are not known; put it back from a backup, or make the choice again")

func (s *Store) load() (*Marks, error) {
	m := &Marks{}
	if err := userfile.Read(s.path, fileVersion, m); err != nil {
		return nil, err
	}
	if _, err := os.Stat(s.path); err == nil && reflect.ValueOf(*m).IsZero() {
		return nil, fmt.Errorf("%s %w", s.path, errEmpty)
	}
	m.buildLookups()
	return m, nil
}

// Update changes the marks as they are on the disk. It holds a lock meanwhile,
// so that no other process's change is lost.
func (s *Store) Update(change func(*Marks)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	unlock, err := userfile.Lock(s.path)
	if err != nil {
		return err
	}
	defer unlock()
	m, err := s.load()
	if errors.Is(err, errEmpty) { // it has nothing to lose, and this process may remember what it held
		m, err = s.current.clone(), nil
	}
	if err != nil {
		return err
	}
	change(m)
	m.Version = fileVersion
	if err := userfile.Write(s.path, m); err != nil {
		return err
	}
	m.buildLookups()
	s.current, s.problem = m, nil
	return nil
}

func (m *Marks) clone() *Marks {
	return &Marks{
		KeepAll: m.KeepAll, TurnedOff: m.TurnedOff,
		Stars: slices.Clone(m.Stars), Notes: slices.Clone(m.Notes), Forgotten: slices.Clone(m.Forgotten), Annotations: maps.Clone(m.Annotations),
	}
}
