package indexer

import (
	"maps"
	"slices"

	"turnlog/search/catalog"
	"turnlog/search/roots"
	"turnlog/search/scan"
)

// A project is known, and is looked in for the files that some agents keep there, once a
// session in one of this machine's usual folders has run in it. A session of a further
// root may be anyone's, so the paths that it names are not followed.

// noteProjects has the run look in the folders of a session.
func (r *run) noteProjects(s *catalog.Session) {
	if r.noted[s.Workplace()] {
		return
	}
	if rank, _ := roots.Holding(r.roots, s.File); rank >= 0 && r.roots[rank].Agent != "" && r.roots[rank].InProjects == nil {
		r.noted[s.Workplace()] = true
	}
}

// takeProjects returns the noted folders, and the top of the repository of each. Those
// without a checkout are another system's, or on a network or a disk that has not answered.
func (r *run) takeProjects() (dirs []string) {
	checkouts := r.loop.opts.Disk.Checkouts().ByFolder
	for workplace := range r.noted {
		for dir := range workplace.Folders {
			if checkout, known := checkouts[dir]; known {
				dirs = append(dirs, dir)
				if checkout.Top != "" {
					dirs = append(dirs, checkout.Top)
				}
			}
		}
	}
	clear(r.noted)
	return dirs
}

// listProjectFiles completes a walk. A file that was found once stays, also when the
// sessions that led to its project are gone.
func (r *run) listProjectFiles(listing *scan.Listing) {
	databases, before := map[string]bool{}, r.writer.Roots()
	for _, e := range r.writer.Entries() {
		if e.Database != "" {
			databases[e.Database] = true
		}
		if s := e.Session(); s != nil {
			r.noteProjects(s)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(databases)) {
		if rank, _ := roots.Holding(before, path); rank >= 0 && before[rank].InProjects != nil {
			listing.AddProjectFile(path, r.loop.listing)
		}
	}
	r.loop.projects.Find(listing, r.loop.listing, r.takeProjects())
}

// readInNewProjects reads the files in the projects that this run's sessions have made known.
func (r *run) readInNewProjects() error {
	if len(r.noted) == 0 {
		return nil
	}
	listing := r.loop.listing
	var files []*scan.File
	for _, path := range r.loop.projects.Find(listing, nil, r.takeProjects()) {
		for _, name := range listing.SessionsIn(path) {
			delete(r.removals, name)
			files = append(files, listing.Files[name])
		}
	}
	r.report.FilesScanned += len(files)
	return r.read(r.originalJobs(files), nil)
}
