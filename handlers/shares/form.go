package shares

import (
	"errors"
	"strings"
	"time"

	"turnlog/views/export"
)

// Form is what the button under a preview sends.
type Form struct {
	Nonce   string // differs from preview to preview
	Digest  string // of the snapshot that was previewed
	Session string
	Life    time.Duration
}

// Link is a share as its owner is shown it, once.
type Link struct {
	Share
	Path     string
	Snapshot *export.Snapshot
}

// ErrChanged says that the content is no longer what was previewed.
var ErrChanged = errors.New("the session has changed since the preview")

// repeatWindow is how long a form's link stays in memory, to be shown again.
const repeatWindow = 10 * time.Minute

// Submit creates the share that a form asks for, if the snapshot is still the one
// that was previewed. A double click or a reload sends the form again, and gets
// the same link: a second one would work too, and nobody would know of it.
func (s *Store) Submit(form Form, snapshot *export.Snapshot) (*Link, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := s.submitted[form]
	if share, works := s.find(strings.TrimPrefix(path, Prefix)); works {
		stored, err := s.snapshot(share.ID)
		return &Link{share, path, stored}, err
	}
	if form.Digest != snapshot.Digest() {
		return nil, ErrChanged
	}
	path, share, err := s.Create(snapshot, form.Session, form.Life)
	if err != nil {
		return nil, err
	}
	s.submitted[form] = path
	time.AfterFunc(repeatWindow, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.submitted, form)
	})
	return &Link{share, path, snapshot}, nil
}
