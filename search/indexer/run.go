package indexer

import (
	"maps"
	"slices"
	"time"

	"turnlog/search/index"
	"turnlog/search/projects"
	"turnlog/search/roots"
	"turnlog/search/scan"
	"turnlog/search/status"
)

// run is one round of reading transcripts into an index.
type run struct {
	loop       *loop
	writer     *index.Writer
	roots      []roots.Root
	rebuilding bool // the writer's index is not the one that serves
	walked     bool
	asked      bool // somebody has asked for it, so nothing is left for later

	// removals take sessions out of the catalog. They are committed last, so that a
	// session is never missing between the deletion of its original and the reading of its copy.
	removals map[string]index.Change
	changed  map[sessionID]bool          // whose copies may now be needed, or no longer
	noted    map[projects.Workplace]bool // in which sessions ran, and that are still to be looked in

	report status.Refresh
	took   map[string]time.Duration // to read each file
}

type sessionID struct{ agent, id string }

func (l *loop) newRun(w *index.Writer) *run {
	return &run{
		loop: l, writer: w, roots: l.Roots(),
		removals: map[string]index.Change{}, changed: map[sessionID]bool{}, noted: map[projects.Workplace]bool{}, took: map[string]time.Duration{},
	}
}

// keepAbsent is how long the sessions of a missing root stay indexed.
const keepAbsent = 7 * 24 * time.Hour

// readAll walks the roots and reads what has changed. The touched files are read
// even if their fingerprints say that they have not.
func (r *run) readAll(touched []string) error {
	listing, err := r.walk()
	if err != nil {
		return err
	}
	if r.loop.listing == nil {
		r.loop.opts.Disk.Learn(r.writer.Workplaces(), false)
	}
	r.listProjectFiles(listing)
	r.loop.listing, r.walked, r.report.FilesScanned = listing, true, len(listing.Files)
	if !sameRoots(r.roots, r.writer.Roots()) {
		r.writer.SetRoots(r.roots)
	}
	slices.Sort(touched)
	var stale []*scan.File
	var returned []index.Change
	unlisted := r.writer.EntryCount()
	for name, file := range listing.Files {
		_, isTouched := slices.BinarySearch(touched, name)
		e := r.writer.Entry(name)
		if e != nil {
			unlisted--
		}
		switch {
		case isTouched || !r.isCurrent(name, e, file):
			stale = append(stale, file)
		case !e.Absent.IsZero():
			returned = append(returned, absentSince(name, e, time.Time{}))
		case file.Row == "" && e.Session() != nil: // one copy of the path will do
			file.Path = e.Session().File
			listing.Files[file.Path] = file
		}
	}
	if unlisted > 0 {
		r.removeUnlisted(listing)
	}
	if err := r.read(r.originalJobs(stale), returned); err != nil {
		return err
	}
	return r.finish()
}

// removeUnlisted removes the originals that a walk has not found, unless they may still be there.
func (r *run) removeUnlisted(listing *scan.Listing) {
	for name, e := range r.writer.Entries() {
		if _, there := listing.Files[name]; there || e.IsCopy {
			continue
		}
		switch rank, _ := roots.Holding(r.roots, name); {
		case rank >= 0 && listing.Hides(name, e.Database):
		case rank < 0 || !listing.Missing[r.roots[rank].Dir] || r.roots[rank].Dir == name:
			r.remove(index.Change{Name: name})
		case e.Absent.IsZero():
			r.remove(absentSince(name, e, time.Now()))
		case time.Since(e.Absent) > keepAbsent:
			r.remove(index.Change{Name: name})
		}
	}
}

func (r *run) walk() (*scan.Listing, error) {
	opts := &r.loop.opts
	given := opts.Listing
	if opts.Listing = nil; given != nil && sameRoots(r.roots, opts.Roots) {
		return given, nil
	}
	return scan.Walk(r.loop.ctx, r.roots, r.loop.listing)
}

func sameRoots(a, b []roots.Root) bool {
	return slices.EqualFunc(a, b, func(a, b roots.Root) bool {
		return a.Dir == b.Dir && a.Name == b.Name && a.Main == b.Main && a.Agent == b.Agent
	})
}

func absentSince(name string, e *index.Entry, since time.Time) index.Change {
	e = e.Clone()
	e.Absent = since
	return index.Change{Name: name, Entry: e}
}

// readSome reads just these files, which are in folders that have been walked.
func (r *run) readSome(paths []string) error {
	r.roots = r.writer.Roots() // new roots wait for a scan
	listing := r.loop.listing
	var stale []*scan.File
	for _, path := range paths {
		start := time.Now()
		names := listing.Update(path)
		r.took[path] = time.Since(start)
		for _, name := range names {
			e := r.writer.Entry(name)
			switch file, there := listing.Files[name]; {
			case there && (name == path || !r.isCurrent(name, e, file)):
				stale = append(stale, file)
			case !there && e != nil && e.Absent.IsZero() && !listing.Hides(name, e.Database):
				r.remove(index.Change{Name: name})
			}
		}
	}
	if err := r.read(r.originalJobs(stale), nil); err != nil {
		return err
	}
	return r.finish()
}

func (r *run) remove(change index.Change) {
	r.removals[change.Name] = change
	r.noteChanged(r.writer.Entry(change.Name))
}

func (r *run) noteChanged(e *index.Entry) {
	if s := e.Session(); s != nil && !r.walked {
		r.changed[sessionID{s.Agent, s.ID}] = true
	}
}

// finish reads what new projects hold and the copies that are needed, commits the removals, and shows the outcome.
func (r *run) finish() error {
	if err := r.readInNewProjects(); err != nil {
		return err
	}
	if err := r.readCopies(); err != nil {
		return err
	}
	if err := r.writer.Commit(r.loop.ctx, slices.Collect(maps.Values(r.removals))); err != nil {
		return err
	}
	r.loop.publish(r.writer)
	_ = r.loop.opts.Disk.Save() // without the file, only worktrees that are deleted meanwhile lose their project
	listing, was := r.loop.listing, r.loop.current()
	// Roots that were changed meanwhile are still to be scanned.
	if was.Searchable != sameRoots(r.roots, was.roots) || was.FilesToRead > 0 || !maps.Equal(was.skipped, listing.Skipped) || !maps.Equal(was.missing, listing.Missing) {
		r.loop.update(func(s *state) {
			s.Searchable, s.FilesRead, s.FilesToRead = sameRoots(r.roots, s.roots), 0, 0
			s.skipped, s.missing = maps.Clone(listing.Skipped), listing.Missing
		})
	}
	return nil
}
