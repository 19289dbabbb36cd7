// Package shares keeps the snapshots that links show to guests, and serves
// them. It is given no library, so a guest can reach nothing but a snapshot.
package shares

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"turnlog/search/userfile"
	"turnlog/views/export"
)

const (
	version        = 1
	idLength       = 12
	recordSuffix   = ".json"
	snapshotSuffix = ".snapshot"
)

// Share is the record of one link. It has only a hash of the link's secret.
type Share struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`   // the start of Hash
	Hash    string    `json:"hash"` // SHA-256 of the link's secret
	Session string    `json:"session"`
	Title   string    `json:"title"`
	Turns   string    `json:"turns"` // as export.ParseRange reads it
	Masked  int       `json:"masked"`
	Created time.Time `json:"created"`
	Expires time.Time `json:"expires"`
}

// Range is the turns that the share holds.
func (s Share) Range() export.Range {
	turns, _ := export.ParseRange(s.Turns)
	return turns
}

type snapshotFile struct {
	Version int `json:"version"`
	*export.Snapshot
}

// Store is the shares in a data folder. They are nothing but files, so that
// commands and servers can use them at the same time.
type Store struct {
	dir string

	mu        sync.Mutex
	submitted map[Form]string // the paths of the links that forms have just made
}

// Open returns the Store of a data folder. It writes nothing.
func Open(dataDir string) *Store {
	return &Store{dir: filepath.Join(dataDir, "shares"), submitted: map[Form]string{}}
}

func (s *Store) file(id, ending string) string { return filepath.Join(s.dir, id+ending) }

func hashOf(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// Create stores a snapshot of the session with this key, and returns the path
// of its link, which is not known again afterwards.
func (s *Store) Create(snapshot *export.Snapshot, session string, life time.Duration) (path string, share Share, err error) {
	switch {
	case snapshot.Unmasked:
		return "", Share{}, errors.New("a share is always masked")
	case len(snapshot.Turns) == 0:
		return "", Share{}, ErrEmpty
	}
	secret, now := rand.Text(), time.Now()
	hash := hashOf(secret)
	share = Share{
		Version: version, ID: hash[:idLength], Hash: hash, Session: session, Title: snapshot.Title,
		Turns: snapshot.Range().String(), Masked: snapshot.Masked, Created: now, Expires: now.Add(life),
	}
	// The record comes last: without one, a snapshot is served to nobody.
	err = userfile.Replace(s.file(share.ID, snapshotSuffix), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(snapshotFile{version, snapshot})
	})
	if err == nil {
		err = userfile.Write(s.file(share.ID, recordSuffix), share)
	}
	if err != nil {
		os.Remove(s.file(share.ID, snapshotSuffix))
		return "", Share{}, fmt.Errorf("the share could not be stored: %w", err)
	}
	return Prefix + secret, share, nil
}

// ErrEmpty says that the chosen turns hold only hidden items.
var ErrEmpty = errors.New("the toggles leave nothing of these turns to share")

func (s *Store) record(id string) (share Share, err error) {
	err = userfile.Read(s.file(id, recordSuffix), version, &share)
	return share, err
}

// find returns the share of a link's secret, unless it is revoked or has expired.
func (s *Store) find(secret string) (Share, bool) {
	hash := hashOf(secret)
	share, err := s.record(hash[:idLength])
	matches := subtle.ConstantTimeCompare([]byte(share.Hash), []byte(hash)) == 1
	return share, err == nil && matches && share.ID == hash[:idLength] && time.Now().Before(share.Expires)
}

func (s *Store) snapshot(id string) (*export.Snapshot, error) {
	var file snapshotFile
	if err := userfile.Read(s.file(id, snapshotSuffix), version, &file); err != nil {
		return nil, err
	}
	if file.Snapshot == nil {
		return nil, fs.ErrNotExist
	}
	return file.Snapshot, nil
}

// List returns the shares that work, the newest first.
func (s *Store) List() ([]Share, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	all := []Share{}
	for _, entry := range entries {
		if id, isRecord := strings.CutSuffix(entry.Name(), recordSuffix); isRecord {
			if share, err := s.record(id); err == nil && share.ID == id && time.Now().Before(share.Expires) {
				all = append(all, share)
			}
		}
	}
	slices.SortFunc(all, func(a, b Share) int { return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID)) })
	return all, nil
}

// Has reports whether any working link shows the session with this key.
func (s *Store) Has(session string) bool {
	all, _ := s.List() // what cannot be read is served to nobody
	return slices.ContainsFunc(all, func(share Share) bool { return share.Session == session })
}

// ErrNoShare says that there is nothing to revoke.
var ErrNoShare = errors.New("there is no such share")

var (
	validID      = regexp.MustCompile(fmt.Sprintf(`^[0-9a-f]{%d}$`, idLength))
	secretInLink = regexp.MustCompile(Prefix + `(\w+)`)
)

// Revoke deletes the share with this id, or behind this link.
func (s *Store) Revoke(idOrLink string) error {
	id := idOrLink
	if match := secretInLink.FindStringSubmatch(idOrLink); match != nil {
		id = hashOf(match[1])[:idLength]
	}
	if !validID.MatchString(id) {
		return ErrNoShare
	}
	if err := userfile.Remove(s.file(id, recordSuffix)); errors.Is(err, fs.ErrNotExist) {
		return ErrNoShare
	} else if err != nil {
		return err
	}
	os.Remove(s.file(id, snapshotSuffix)) // or else the next Sweep does
	return nil
}

// Sweep deletes the shares that have expired, and what a crash left behind. It
// leaves a record that it cannot read, which a newer turnlog may have written.
func (s *Store) Sweep() {
	const longestWrite = time.Hour
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		id, _, _ := strings.Cut(entry.Name(), ".")
		share, err := s.record(id)
		switch {
		case err != nil:
		case share.ID != "" && time.Now().After(share.Expires):
			s.Revoke(id)
		case share.ID == "":
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > longestWrite {
				os.Remove(filepath.Join(s.dir, entry.Name()))
			}
		}
	}
}
