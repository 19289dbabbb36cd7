package search

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/roots"
	"turnlog/search/store"
)

// pass is one round of reading transcripts into an index, by the holder of
// Library.writing.
type pass struct {
	*Library
	into    *index
	all     []roots.Root
	report  Report
	unshown bool                     // something has been committed since the last publish
	took    map[string]time.Duration // to read each file
}

func (l *Library) newPass(into *index) *pass {
	return &pass{Library: l, into: into, all: l.currentRoots(), took: map[string]time.Duration{}}
}

// everything walks the roots and reads what has changed. The touched files are
// read even if their size and time say that they have not.
func (p *pass) everything(touched []string) error {
	listing, err := scan(p.ctx, p.all, p.listing)
	if err != nil {
		return err
	}
	p.listing = listing
	p.reloadShelf()
	var stale []found
	var moved []reading
	for path, file := range listing.files {
		switch e := p.into.entries[path]; {
		case !e.current(file) || slices.Contains(touched, path):
			stale = append(stale, file)
		case !e.Absent.IsZero():
			moved = append(moved, e.absentSince(path, time.Time{}))
		}
	}
	for path, e := range p.into.entries {
		if _, there := listing.files[path]; there || e.Kept {
			continue
		}
		switch root, _ := rootOf(p.all, path); {
		case root != nil && listing.hides(path, e):
		case root == nil || !listing.missing[root.Dir] || root.Dir == path:
			moved = append(moved, reading{name: path})
		case e.Absent.IsZero():
			moved = append(moved, e.absentSince(path, time.Now()))
		case time.Since(e.Absent) > keepAbsent:
			moved = append(moved, reading{name: path})
		}
	}
	if err := p.read(stale, moved); err != nil {
		return err
	}
	p.report.FilesScanned = len(listing.files)
	return p.finish()
}

func (e *entry) absentSince(path string, since time.Time) reading {
	changed := *e
	changed.Absent = since
	return reading{name: path, entry: &changed}
}

// only reads just these files, which are in folders that have been walked.
func (p *pass) only(paths []string) error {
	var stale []found
	var gone []reading
	for _, path := range paths {
		start := time.Now()
		p.listing.look(path)
		p.took[path] = time.Since(start)
		names := []string{path}
		if agents.DatabaseAt(path) != nil {
			names = p.rowsOf(path)
		}
		for _, name := range names {
			e := p.into.entries[name]
			switch file, there := p.listing.files[name]; {
			case there && (name == path || !e.current(file)):
				stale = append(stale, file)
			case !there && e != nil && !p.listing.hides(name, e):
				gone = append(gone, reading{name: name})
			}
		}
	}
	if err := p.read(stale, gone); err != nil {
		return err
	}
	return p.finish()
}

// finish shows what the pass found, if that is news. Only now do the sessions
// of its last batch show, so that one is never missing between the deletion of
// its original and the reading of its copy.
func (p *pass) finish() error {
	if err := p.keptCopies(); err != nil {
		return err
	}
	p.mu.Lock()
	// Roots that were changed meanwhile are still to be scanned.
	searchable := slices.EqualFunc(p.all, p.roots, func(a, b roots.Root) bool { return a.Dir == b.Dir && a.Name == b.Name })
	news := p.unshown || searchable != p.status.Searchable || p.status.FilesToRead > 0 ||
		!maps.Equal(p.skipped, p.listing.skipped) || !maps.Equal(p.missing, p.listing.missing)
	p.mu.Unlock()
	if news {
		p.into.publish(p.all)
		p.update(func() {
			p.status.Searchable, p.status.FilesRead, p.status.FilesToRead = searchable, 0, 0
			p.skipped, p.missing = maps.Clone(p.listing.skipped), p.listing.missing
		})
	}
	return p.into.purge()
}

const (
	// A batch is committed at whichever of these it reaches first.
	batchBytes = 12 << 20
	batchTime  = 700 * time.Millisecond
	// readingBytes bounds the memory of the files that are parsed at once. One
	// that takes more is parsed alone.
	readingBytes = 512 << 20
	// manyFiles is more than agents write at once, and so worth a progress bar.
	manyFiles = 50
)

// read parses files, newest first, and commits them in batches. The first batch
// includes the readings that are ready, so that a moved file never shows twice.
func (p *pass) read(files []found, batch []reading) error {
	slices.SortFunc(files, func(a, b found) int { return cmp.Compare(b.stamp.Modified, a.stamp.Modified) })
	if len(files) > manyFiles {
		p.update(func() {
			p.status.FilesRead, p.status.FilesToRead = 0, len(files)
			p.status.Searchable = p.status.Searchable && p.rebuilding
		})
	}
	ctx, cancel := context.WithCancel(p.ctx)
	defer cancel()
	readings, taken := p.parseAll(ctx, files)

	size, started := 0, time.Now()
	for done := range files {
		var r reading
		select {
		case r = <-readings:
			taken(&r)
		case <-ctx.Done():
			return ctx.Err()
		}
		p.took[r.name] = r.took
		p.report.MessagesIndexed += r.messages
		if r.failure != "" {
			p.listing.skipped[r.name] = r.failure
			continue
		}
		batch, size = append(batch, r), size+r.bytes()
		if size >= batchBytes || time.Since(started) >= batchTime {
			started = time.Now()
			if err := p.commit(batch); err != nil {
				return err
			}
			if done+1 < len(files) {
				p.into.publish(p.all)
				p.update(func() { p.status.FilesRead = min(done+1, p.status.FilesToRead) })
			}
			batch, size = nil, 0
		}
	}
	return p.commit(batch)
}

// parseAll sends one reading per file. Its goroutines touch nothing but the
// files, so a cancelled pass need not wait for a huge one to end.
func (p *pass) parseAll(ctx context.Context, files []found) (readings chan reading, taken func(*reading)) {
	type job struct {
		file found
		old  *entry
	}
	jobs := make(chan job, len(files))
	for _, file := range files {
		jobs <- job{file, p.into.entries[file.name()]}
	}
	close(jobs)

	// Parsing goes on during a commit, for as long as what is ready fits in a batch.
	readings = make(chan reading, len(files))
	ready := semaphore.NewWeighted(batchBytes)
	taken = func(r *reading) { ready.Release(int64(min(r.bytes(), batchBytes))) }
	allRoom := min(readingBytes, parse.MemoryLimit()/2)
	room := semaphore.NewWeighted(allRoom)
	for range min(len(files), runtime.GOMAXPROCS(0), 6) {
		go func() {
			var packer store.Packer
			for job := range jobs {
				var held int64
				// A packed file, or one of odd shape, turns out to need more than its size said.
				reserve := func(bytes int64) {
					if bytes = min(bytes, allRoom); bytes > held {
						room.Release(held)
						_ = room.Acquire(context.Background(), bytes) // every holder finishes
						held = bytes
					}
				}
				if reserve(parse.MemoryPerByte * job.file.stamp.Size); ctx.Err() != nil {
					room.Release(held)
					return
				}
				if r := readFile(job.file, job.old, &packer, reserve); ready.Acquire(ctx, int64(min(r.bytes(), batchBytes))) == nil {
					readings <- r
				}
				if held == allRoom {
					packer = store.Packer{} // its buffer may be huge
				}
				room.Release(held)
			}
		}()
	}
	return readings, taken
}

// commit stores a batch, and makes its talk searchable.
func (p *pass) commit(batch []reading) error {
	if len(batch) > 0 {
		p.unshown = true
		if err := p.into.commit(batch); err != nil {
			return err
		}
	}
	if p.into.unindexed(store.Work) > maxTail {
		p.into.caughtUp.Store(false)
	}
	// Even with no batch: a crash may have come between these two steps.
	return p.into.catchUp(p.ctx, store.Talk)
}
