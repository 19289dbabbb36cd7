package projects

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"time"

	"turnlog/search/userfile"
)

// Checkouts is what the disk has said of some folders. It never changes.
type Checkouts struct {
	Version  int                 `json:"version"`
	Home     string              `json:"-"`       // this machine's home folder
	ByFolder map[string]Checkout `json:"folders"` // by the path as a transcript spells it
}

const (
	fileVersion = 1
	// maxWait is how long indexing waits for the disk. A later answer is used when it comes.
	maxWait = time.Second
	// rereadAfter is how long an answer holds for a folder whose session keeps changing.
	rereadAfter = time.Minute
)

// Disk reads the Checkout of the folders that sessions ran in, and remembers it
// in a file, since a worktree is mostly deleted long before its sessions. It is
// safe for concurrent use.
type Disk struct {
	file    string
	read    func(dir, home string) Checkout
	changed func()

	mu     sync.Mutex
	known  *Checkouts
	learnt map[string]Checkout // not yet in known
	dirty  bool                // known is not yet in the file
	asked  map[string]time.Time
	// queues has the folders to read, by mount. A mount that hangs keeps its one
	// goroutine, and delays no other.
	queues map[string][]string
}

// OpenDisk returns a Disk that remembers in a data folder, or only in memory if
// that is "". It calls changed when it has learnt something.
func OpenDisk(dataDir string, changed func()) *Disk {
	home, _ := os.UserHomeDir()
	d := &Disk{read: ReadCheckout, changed: changed, known: &Checkouts{Home: home}, asked: map[string]time.Time{}, queues: map[string][]string{}}
	if dataDir != "" {
		d.file = filepath.Join(dataDir, "checkouts.json")
		_ = userfile.Read(d.file, fileVersion, d.known) // what a damaged file held is read from the disk again
	}
	return d
}

// Checkouts returns all that is known now. It is the same pointer until that changes.
func (d *Disk) Checkouts() *Checkouts {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.learnt) > 0 {
		d.known, d.learnt, d.dirty = d.known.With(d.learnt), nil, true
	}
	return d.known
}

// With returns a copy that has these folders too. c may be nil.
func (c *Checkouts) With(folders map[string]Checkout) *Checkouts {
	next := &Checkouts{Version: fileVersion, ByFolder: map[string]Checkout{}}
	if c != nil {
		next.Home = c.Home
		maps.Copy(next.ByFolder, c.ByFolder)
	}
	maps.Copy(next.ByFolder, folders)
	return next
}

// Learn reads the folders of some workplaces, and waits a short time at most. Unless
// they are active, it passes over the folders that it knows.
func (d *Disk) Learn(workplaces []Workplace, active bool) {
	var started sync.WaitGroup
	d.mu.Lock()
	now, waits := time.Now(), false
	for _, w := range workplaces {
		for dir := range w.Folders {
			if _, known := d.known.ByFolder[dir]; known && !active || now.Sub(d.asked[dir]) < rereadAfter || !mayRead(dir) {
				continue
			}
			mount := mountOf(dir)
			queue, running := d.queues[mount]
			if d.asked[dir], d.queues[mount] = now, append(queue, dir); !running {
				waits = true
				started.Go(func() { d.work(mount) })
			}
		}
	}
	d.mu.Unlock()
	if !waits {
		return
	}
	done := make(chan struct{})
	go func() {
		started.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(maxWait):
	}
}

// mayRead leaves out the paths of other systems, and those that would contact a host only because a transcript names it.
func mayRead(dir string) bool {
	slashed := filepath.ToSlash(strings.TrimPrefix(dir, `\\?\`))
	return len(dir) <= maxPathBytes && filepath.IsAbs(dir) && !isOnNetwork(slashed) &&
		!strings.HasPrefix(strings.ToUpper(slashed), "UNC/") && !strings.HasPrefix(Clean(dir), "/net/")
}

// mountOf guesses which file system a folder is on, by the start of its path.
func mountOf(dir string) string {
	names := strings.SplitN(filepath.ToSlash(dir), "/", 4)
	return strings.Join(names[:min(len(names), 3)], "/")
}

func (d *Disk) work(mount string) {
	d.mu.Lock()
	news := false
	for len(d.queues[mount]) > 0 {
		dir, home := d.queues[mount][0], d.known.Home
		d.queues[mount] = d.queues[mount][1:]
		d.mu.Unlock()
		found := d.read(dir, home)
		d.mu.Lock()
		news = d.note(dir, found) || news
	}
	delete(d.queues, mount)
	d.mu.Unlock()
	if news {
		d.changed()
	}
}

// note keeps what was known of a repository once its folder or its .git is gone.
func (d *Disk) note(dir string, found Checkout) (news bool) {
	old, known := d.known.ByFolder[dir]
	if known && (old.Top != "" && (found.Gone || found.Top == "") || reflect.DeepEqual(old, found)) {
		return false
	}
	if d.learnt == nil {
		d.learnt = map[string]Checkout{}
	}
	d.learnt[dir] = found
	return true
}

// Save writes the file if there is news, and keeps what other processes have added to it.
func (d *Disk) Save() error {
	known := d.Checkouts()
	d.mu.Lock()
	dirty := d.dirty
	d.dirty = false
	d.mu.Unlock()
	if !dirty || d.file == "" {
		return nil
	}
	unlock, err := userfile.Lock(d.file)
	if err != nil {
		return err
	}
	defer unlock()
	saved := &Checkouts{}
	if _ = userfile.Read(d.file, math.MaxInt32, saved); saved.Version > fileVersion {
		return nil // a newer turnlog's file is left to it
	}
	merged := saved.With(known.ByFolder)
	for dir, theirs := range saved.ByFolder {
		if merged.ByFolder[dir].Top == "" && theirs.Top != "" {
			merged.ByFolder[dir] = theirs
		}
	}
	return userfile.Write(d.file, merged)
}
