package keep

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"turnlog/search/userfile"
)

const choicesVersion = 1

// Choices is the content of keeping.json.
type Choices struct {
	Version int    `json:"version"`
	All     bool   `json:"all"` // keep every session, not only the starred
	Stars   []Star `json:"stars,omitempty"`
	// Forgotten lists sessions that All passes over.
	Forgotten []string `json:"forgotten,omitempty"`
}

// Star marks a session or one of its turns.
type Star struct {
	Session string    `json:"session"` // as in its address
	Turn    int       `json:"turn"`    // or WholeSession
	At      time.Time `json:"at"`
}

// WholeSession is the Turn of a star on a session.
const WholeSession = -1

// Starred reports whether just this turn, or WholeSession, has a star.
func (c Choices) Starred(session string, turn int) bool {
	return slices.ContainsFunc(c.Stars, func(s Star) bool { return s.Session == session && s.Turn == turn })
}

func (s *Shelf) choicesFile() string { return filepath.Join(s.dir, "keeping.json") }

func readChoices(path string) (Choices, error) {
	var choices Choices
	if err := userfile.Read(path, choicesVersion, &choices); err != nil {
		return Choices{}, err
	}
	return choices, nil
}

// Choices returns what was last read or changed. Do not change its slices.
func (s *Shelf) Choices() (Choices, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.choices, s.err
}

// Choose changes the choices as they are on the disk, under a lock, so that no
// other process's change is lost.
func (s *Shelf) Choose(change func(*Choices)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(s.choicesFile() + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	choices, err := readChoices(s.choicesFile())
	if err != nil {
		return err
	}
	change(&choices)
	choices.Version = choicesVersion
	if err := userfile.Write(s.choicesFile(), choices); err != nil {
		return err
	}
	s.choices, s.err = choices, nil
	return nil
}
