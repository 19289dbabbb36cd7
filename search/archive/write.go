package archive

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"turnlog/search/catalog"
	"turnlog/search/filestate"
	"turnlog/search/scan"
	"turnlog/search/userfile"
)

// transaction changes zips while no other goroutine or process does.
type transaction struct {
	*Archive
	ctx context.Context
}

// locked calls work once it has the lock and has caught up with other processes.
func (a *Archive) locked(ctx context.Context, work func(transaction) error) error {
	a.writing.Lock()
	defer a.writing.Unlock()
	if err := userfile.MkdirAll(a.dir); err != nil {
		return err
	}
	lock := flock.New(a.dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	a.Poll()
	a.mu.Lock()
	for _, path := range a.drafts {
		_ = os.Remove(path) // a crash left it, since drafts are written under the lock
	}
	a.drafts = nil
	a.mu.Unlock()

	err := work(transaction{a, ctx})
	a.mu.Lock()
	defer a.mu.Unlock()
	a.listed = filestate.Stat(a.dir)
	return err
}

// rewrite replaces some copies of one session, oldest first, with a single one.
// If s is not nil, its original becomes the latest version. Edit may be nil.
func (t transaction) rewrite(old []*Copy, s *catalog.Session, edit func(*draft)) error {
	d := &draft{dir: t.dir}
	defer d.close()
	var damaged []*Copy
	for _, c := range old {
		whole, err := t.addOld(d, c, s)
		if err != nil {
			return err
		}
		if !whole {
			damaged = append(damaged, c)
		}
	}
	if s != nil {
		if err := d.addOriginal(t.ctx, s); err != nil {
			return err
		}
	}
	if len(d.versions) == 0 {
		return nil
	}
	if edit != nil {
		edit(d)
	}
	if err := d.prune(); err != nil {
		return err
	}
	written, err := d.finish()
	if err != nil {
		return err
	}
	// The new zip must be on the disk before an old one is taken off it.
	if err := flush(written, os.O_RDWR); err != nil {
		return err
	}
	d.closeInputs() // Windows cannot replace a file that is open
	return t.install(written, &d.manifest, s, old, damaged)
}

// addOld gives a draft the versions of an old copy that can be read. It reports
// whether nothing would be lost without that copy.
func (t transaction) addOld(d *draft, c *Copy, s *catalog.Session) (whole bool, err error) {
	r, err := OpenCopy(c.Zip)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return true, nil
	case err != nil && !c.withProblem(err).Damaged:
		return false, fmt.Errorf("%s: %w", c.Zip, err)
	case err != nil:
		return s != nil && c.ID != "" && c.State == s.State && c.Earlier == 0 && !c.HasGone, nil
	}
	d.inputs = append(d.inputs, r)
	whole = true
	sound := slices.DeleteFunc(slices.Clone(r.versions), func(v *version) bool {
		if v.verify() == nil {
			return false
		}
		whole = whole && s != nil && len(v.gone) == 0 && v.equalsOriginal(t.ctx, s)
		return true
	})
	d.addCopy(r, sound)
	return whole, nil
}

// A damaged copy that may have held more than its replacement is not deleted, but renamed.
const (
	damagedEnding = ".damaged"
	damagedAdvice = "this kept copy is damaged, and a new one has taken its place. A zip tool may still get earlier text out of it; otherwise delete it"
)

// install gives a written zip its name. That depends only on the original, so an
// update is one rename, and no process ever sees the session with no copy or two.
func (t transaction) install(written string, m *manifest, s *catalog.Session, old, damaged []*Copy) error {
	name := fmt.Sprintf("%s-%08x.zip", stemOf(m.Agent, m.ID), crc32.ChecksumIEEE([]byte(m.ID+"\x00"+scan.Name(m.Path, m.Row))))
	path := filepath.Join(t.dir, name)
	t.mu.Lock()
	defer t.mu.Unlock()
	if taken := t.copies[path]; taken != nil && !slices.ContainsFunc(old, func(c *Copy) bool { return c.Zip == path }) {
		path = filepath.Join(t.dir, fmt.Sprintf("%s-%d.zip", stemOf(m.Agent, m.ID), time.Now().UnixNano()))
	}
	for _, c := range damaged {
		aside := fmt.Sprintf("%s.%d%s", c.Zip, time.Now().Unix(), damagedEnding)
		if err := userfile.Rename(c.Zip, aside); err != nil {
			return err
		}
		t.other[aside] = damagedAdvice
	}
	if err := userfile.Rename(written, path); err != nil {
		return err
	}
	_ = flush(t.dir, os.O_RDONLY) // which not every system can do for a folder
	c := describe(path, filestate.Stat(path), m)
	if c.Verified = time.Now(); s != nil {
		c.State = s.State
	}
	t.set(path, c)
	var err error
	for _, c := range old {
		if c.Zip != path {
			err = errors.Join(err, t.removeLocked(c.Zip))
		}
	}
	return err
}

func flush(path string, mode int) error {
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func (t transaction) remove(path string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.removeLocked(path)
}

func (t transaction) removeLocked(path string) error {
	if err := userfile.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	delete(t.other, path)
	t.set(path, nil)
	return nil
}

// removeDamaged deletes the damaged copies of the sessions that were set aside.
func (t transaction) removeDamaged(sessions []*catalog.Session) (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for path := range t.other {
		if filepath.Ext(path) == damagedEnding && slices.ContainsFunc(sessions, func(s *catalog.Session) bool { return stemOf(s.Agent, s.ID) == stemOfFile(path) }) {
			err = errors.Join(err, t.removeLocked(path))
		}
	}
	return err
}

// equalsOriginal reports whether a copy's latest version is what the disk has now.
func (t transaction) equalsOriginal(c *Copy, s *catalog.Session) bool {
	r, err := OpenCopy(c.Zip)
	if err != nil {
		return false
	}
	defer r.Close()
	sameSize := s.Row != "" || r.Size == s.Size // which spares reading a file that has grown
	return sameSize && r.Title == originalOf(s).Title && r.latest().equalsOriginal(t.ctx, s)
}

// amend changes what is known of a copy, unless its zip has changed meanwhile.
func (a *Archive) amend(c *Copy, change func(*Copy)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if now := a.copies[c.Zip]; now != nil && now.Fingerprint == c.Fingerprint {
		now = new(*now)
		change(now)
		a.set(c.Zip, now)
	}
}

// SetFirstPrompt corrects that checksum of a copy, which an older reader may have worked out from other text.
func (a *Archive) SetFirstPrompt(c *Copy, sum uint32) {
	if c.FirstPrompt != sum {
		a.amend(c, func(c *Copy) { c.FirstPrompt = sum })
	}
}

// verify checks all of a copy against its checksums, and records the outcome.
func (a *Archive) verify(c *Copy) {
	r, err := OpenCopy(c.Zip)
	if err == nil {
		for _, v := range r.versions {
			err = errors.Join(err, v.verify())
		}
		_ = r.Close() // it was only read
	}
	a.amend(c, func(c *Copy) {
		if c.Verified, c.Problem, c.Damaged = time.Now(), "", false; err != nil && !errors.Is(err, fs.ErrNotExist) {
			*c = *c.withProblem(err)
		}
	})
}
