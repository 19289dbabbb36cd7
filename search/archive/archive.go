// Package archive keeps copies of transcripts, so that text which was once kept
// stays readable until the person forgets it. docs/keeping.md describes the files.
//
// A session's copy is one zip. It holds the latest version of the session's
// files, and each earlier version that has text which no later one has.
// An Archive is the folder of zips, and a Keeper decides what goes into it.
package archive

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/filestate"
	"turnlog/search/roots"
)

// Archive is the copies in one data folder. Several processes may share it.
type Archive struct {
	dir       string
	cacheFile string
	writing   sync.Mutex // with a file lock, held by whoever changes a zip

	mu      sync.Mutex
	loaded  bool
	listed  filestate.Fingerprint       // of dir, when copies was last known to agree with it
	copies  map[string]*Copy            // by Zip
	byStem  map[string]map[string]*Copy // by the start of their names, and then by Zip
	changed map[string]bool             // the Zips that TakeChanged has yet to return
	other   map[string]string           // files that are worth a message, and that
	drafts  []string
	foreign bool // another process has changed a zip
	unsaved bool // the cache file is out of date
}

// Copy describes a zip. It is replaced rather than changed.
type Copy struct {
	Zip         string
	Fingerprint filestate.Fingerprint

	// These are empty if the zip could never be read.
	Agent, ID, FileID string
	Path, Row         string // of the original
	Modified          time.Time
	FirstPrompt       uint32
	Earlier           int // versions
	EarlierChanged    time.Time
	HasGone           bool

	// State is the catalog.Source.State of the original when this was last found to equal it.
	State    uint64
	Verified time.Time
	Problem  string // why it cannot be read whole
	Damaged  bool   // that is so for good
	Readable bool   // its description is
}

// Open returns the archive in a data folder. It has no copies until Reload.
// What is known of them is cached in a file, so that a start need not open each.
func Open(dataDir, cacheFile string) *Archive {
	return &Archive{
		dir: filepath.Join(dataDir, "kept"), cacheFile: cacheFile,
		copies: map[string]*Copy{}, byStem: map[string]map[string]*Copy{}, changed: map[string]bool{},
	}
}

// stemOf returns what the names of a session's zips have before their last dash.
func stemOf(agent, id string) string { return catalog.KeyOf(agent + "-" + id) }

func (c *Copy) stem() string {
	if c.ID != "" {
		return stemOf(c.Agent, c.ID)
	}
	return stemOfFile(c.Zip)
}

func stemOfFile(path string) string {
	name := filepath.Base(path)
	return name[:max(0, strings.LastIndexByte(name, '-'))]
}

func describe(path string, fingerprint filestate.Fingerprint, m *manifest) *Copy {
	return &Copy{
		Zip: path, Fingerprint: fingerprint, Readable: true,
		Agent: m.Agent, ID: m.ID, FileID: m.FileID, Path: m.Path, Row: m.Row, Modified: m.Modified, FirstPrompt: m.FirstPrompt,
		Earlier: len(m.Earlier), EarlierChanged: m.EarlierChanged, HasGone: len(m.Gone) > 0,
	}
}

// inspect reads a zip's description. If that fails, what was known of it stays known.
func inspect(path string, fingerprint filestate.Fingerprint, known *Copy) *Copy {
	r, err := OpenCopy(path)
	if err == nil {
		defer r.Close()
		return describe(path, fingerprint, &r.manifest)
	}
	c := Copy{Zip: path}
	if known != nil {
		c = *known
	}
	c.Fingerprint, c.Readable = fingerprint, false
	return c.withProblem(err)
}

func (c Copy) withProblem(err error) *Copy {
	_, passing := errors.AsType[*fs.PathError](err)
	if c.Problem, c.Damaged = "this kept copy cannot be read: "+roots.Cause(err), !passing && !errors.Is(err, errNewer); c.Damaged {
		c.Problem = "this kept copy is damaged: " + err.Error()
	}
	return &c
}

// set puts a description, or nil, in place of a zip's. It needs mu.
func (a *Archive) set(path string, c *Copy) {
	if old := a.copies[path]; old != nil {
		if delete(a.byStem[old.stem()], path); len(a.byStem[old.stem()]) == 0 {
			delete(a.byStem, old.stem())
		}
	}
	delete(a.copies, path)
	if a.changed[path], a.unsaved = true, true; c == nil {
		return
	}
	if a.byStem[c.stem()] == nil {
		a.byStem[c.stem()] = map[string]*Copy{}
	}
	a.copies[path], a.byStem[c.stem()][path] = c, c
}

// Reload catches up with what other processes did.
func (a *Archive) Reload() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.loaded {
		a.loadCache()
	}
	a.loaded, a.listed, a.other, a.drafts = true, filestate.Stat(a.dir), map[string]string{}, nil
	entries, err := os.ReadDir(a.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		a.other[a.dir] = roots.Cause(err)
		return
	}
	present := make(map[string]bool, len(entries))
	for _, entry := range entries {
		path := filepath.Join(a.dir, entry.Name())
		switch filepath.Ext(path) {
		case draftEnding:
			a.drafts = append(a.drafts, path)
		case damagedEnding:
			a.other[path] = damagedAdvice
		case ".zip":
			present[path] = true
		}
	}
	// A listing can miss a zip that is being replaced, so each known one is looked at by name.
	for path := range a.copies {
		present[path] = true
	}
	for path := range present {
		switch known, now := a.copies[path], filestate.Stat(path); {
		case !now.Exists():
			a.set(path, nil)
			a.foreign = true
		case known == nil || known.Fingerprint != now || !known.Readable && !known.Damaged:
			if c := inspect(path, now, known); known == nil || *c != *known {
				a.set(path, c)
				a.foreign = true
			}
		}
	}
}

// takeForeignChange reports whether Reload has found a change since the last call.
func (a *Archive) takeForeignChange() (found bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	found, a.foreign = a.foreign, false
	return found
}

// Poll is Reload if the folder has changed, and reports whether it has.
func (a *Archive) Poll() bool {
	a.mu.Lock()
	changed := !a.loaded || filestate.Stat(a.dir) != a.listed
	a.mu.Unlock()
	if changed {
		a.Reload()
	}
	return changed
}

// TakeChanged returns the zips that have come, changed or gone since the last call.
func (a *Archive) TakeChanged() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	paths := slices.Collect(maps.Keys(a.changed))
	a.changed = map[string]bool{}
	return paths
}

// Copy returns the description of a zip, or nil.
func (a *Archive) Copy(zip string) *Copy {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.copies[zip]
}

// Copies lists all copies.
func (a *Archive) Copies() []*Copy {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Collect(maps.Values(a.copies))
}

// WithID lists the copies of the transcripts that have an id, oldest first.
func (a *Archive) WithID(agent, id string) []*Copy {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.byStem) == 0 {
		return nil
	}
	var copies []*Copy
	for _, c := range a.byStem[stemOf(agent, id)] {
		if c.ID == "" || c.ID == id && c.Agent == agent {
			copies = append(copies, c)
		}
	}
	slices.SortFunc(copies, func(a, b *Copy) int {
		if order := a.Modified.Compare(b.Modified); order != 0 {
			return order
		}
		return strings.Compare(a.Zip, b.Zip)
	})
	return copies
}

// Problems says, by path, which files cannot be read and why.
func (a *Archive) Problems() map[string]string {
	a.mu.Lock()
	defer a.mu.Unlock()
	problems := map[string]string{}
	maps.Copy(problems, a.other)
	for path, c := range a.copies {
		if c.Problem != "" {
			problems[path] = c.Problem
		}
	}
	return problems
}
