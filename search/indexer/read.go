package indexer

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/catalog"
	"turnlog/search/filestate"
	"turnlog/search/index"
	"turnlog/search/roots"
	"turnlog/search/scan"
)

// job is the reading of one file, which any goroutine can do.
type job struct {
	name           string
	size, modified int64
	// entry is the start of the file's new entry, which read completes.
	entry index.Entry
	tail  *tail // which read goes on from, if the file is followed
	read  func(*index.Entry, *worker) ([]index.Encoded, error)
}

// worker is what one goroutine keeps from job to job.
type worker struct {
	encoder index.Encoder
	buffers *parse.Buffers // nil for a few jobs
	reserve func(int64)    // see parse.Source
}

// parseResult is the outcome of a job.
type parseResult struct {
	index.Change
	// failure says why the file cannot be read just now. Its old entry stays.
	failure string
	tail    *tail
	took    time.Duration
}

// do reads the file.
func (j *job) do(w *worker) (r parseResult) {
	e, start := new(j.entry), time.Now() // a copy, or each entry would keep its job and so the entry before it
	e.Reader, r.Name, r.Entry = agents.Version(), j.name, e
	defer func() {
		if cause := recover(); cause != nil { // from outside the format's reader, which has a guard of its own
			r.Sessions, e.Problem = nil, fmt.Sprint("a fault in turnlog: ", cause)
		}
		r.took = time.Since(start)
	}()
	defer w.buffers.Release()
	var err error
	r.Sessions, err = j.read(e, w)
	_, unreadable := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		r.Entry = nil
	case unreadable:
		r.failure = roots.Cause(err)
	case errors.Is(err, agents.ErrEmpty):
	case errors.Is(err, parse.ErrMemory):
		e.Problem, e.Memory = err.Error(), parse.MemoryLimit()
	case err != nil:
		e.Problem = err.Error()
	case len(r.Sessions) > 0:
		e.Reader, r.tail = agents.Named(r.Sessions[0].Format).Version, j.tail
	}
	return r
}

// readerCurrent reports whether the same reader would read an entry's file now.
// A file that no format could read is tried again when any of them changes.
func readerCurrent(e *index.Entry) bool {
	if len(e.Sessions) > 0 {
		return e.Reader == agents.Named(e.Sessions[0].Format).Version
	}
	return e.Reader == agents.Version() && (e.Memory == 0 || e.Memory >= parse.MemoryLimit())
}

// isCurrent reports whether reading an original again would give the same entry, which may be nil.
func (r *run) isCurrent(name string, e *index.Entry, file *scan.File) bool {
	if e == nil || e.Unverified && !r.leavesVerifying(name) || e.Fingerprint != file.Fingerprint || !readerCurrent(e) {
		return false
	}
	s := e.Session()
	return s == nil || sidecarsCurrent(e) && e.Shared == sharedFingerprint(agents.Named(s.Format), file.Path)
}

// leavesVerifying reports whether a file's check is left to its own time, because it is costly.
func (r *run) leavesVerifying(name string) bool {
	t := r.loop.tails.of(r.writer, name)
	return t != nil && !t.Verified() && !r.asked
}

func sidecarsCurrent(e *index.Entry) bool {
	for i, path := range e.Session().Sidecars {
		if filestate.Stat(path) != e.Sidecars[i] {
			return false
		}
	}
	return true
}

func sharedFingerprint(format *parse.Format, path string) string {
	if format.Fingerprint == nil {
		return ""
	}
	return format.Fingerprint(path)
}

// originalJobs returns the readings of some files. While following, those that were written last get a tail.
func (r *run) originalJobs(files []*scan.File) (jobs []*job) {
	slices.SortFunc(files, func(a, b *scan.File) int { return cmp.Compare(b.Fingerprint.Modified, a.Fingerprint.Modified) })
	for i, file := range files {
		name := scan.Name(file.Path, file.Row)
		o := original{file: *file, old: r.writer.Entry(name), roots: r.roots, tail: r.loop.tails.take(r.writer, name), verify: r.asked}
		if o.tail == nil && r.loop.follower != nil && i < maxTails && file.Row == "" && o.isActive() {
			o.tail = &tail{}
		}
		e := index.Entry{Fingerprint: file.Fingerprint}
		if file.Row != "" {
			e.Database = file.Path
		}
		jobs = append(jobs, &job{name, file.Fingerprint.Size, file.Fingerprint.Modified, e, o.tail, o.read})
	}
	return jobs
}

// original is a transcript that is to be read.
type original struct {
	file   scan.File
	old    *index.Entry
	roots  []roots.Root
	tail   *tail // may be nil
	verify bool
}

// isActive reports whether the file was written lately. On Windows, one that is held open grows but keeps its old time.
func (o original) isActive() bool {
	now := o.file.Fingerprint
	return time.Since(now.Time()) < activeFor || o.old != nil && o.old.Fingerprint.Modified == now.Modified && o.old.Fingerprint.Size < now.Size
}

func (o original) read(e *index.Entry, w *worker) ([]index.Encoded, error) {
	// A session in a database has a checksum of its rows in its fingerprint.
	e.Unverified = o.file.Row == "" && o.file.Fingerprint.Racy()
	src := &parse.Source{Path: o.file.Path, Key: o.file.Row, Reserve: w.reserve}
	format, err := o.detect(src)
	if err != nil {
		return nil, err
	}
	e.Shared = sharedFingerprint(format, o.file.Path)

	var update parse.Update
	facts := new(index.LiveFacts)
	if t := o.tail; t == nil {
		update.Session, err = w.buffers.Read(format, src)
		update.Sidecars = src.Sidecars()
	} else {
		if t.Tail == nil || t.Format != format {
			t.Tail = parse.NewTail(format, o.file.Path)
		}
		update, err = t.read(o.file, o.old, o.verify, w.reserve)
		facts, e.Unverified = t.facts, e.Unverified || !t.Verified()
	}
	if err != nil {
		return nil, err
	}

	source := catalog.Source{File: o.file.Path, Row: o.file.Row, Format: format.Name, Size: o.file.Fingerprint.Size, Modified: o.file.Fingerprint.Time()}
	for _, sidecar := range update.Sidecars {
		fingerprint := filestate.Fingerprint{Size: sidecar.Size, Modified: sidecar.Modified}
		source.Sidecars, e.Sidecars = append(source.Sidecars, sidecar.Path), append(e.Sidecars, fingerprint)
		e.Unverified = e.Unverified || fingerprint.Racy()
	}
	encoded := w.encoder.Encode(index.Transcript{
		Session: update.Session, Source: source, Old: o.old.Session(), Unchanged: update.Unchanged, UnchangedItems: update.UnchangedItems, Facts: facts,
	})
	if encoded.State = stateOf(e, encoded.Session); o.tail != nil {
		o.tail.state = encoded.State
	}
	return []index.Encoded{encoded}, nil
}

func (o original) detect(src *parse.Source) (*parse.Format, error) {
	if o.file.Named {
		return agents.DetectNamed(src)
	}
	format := ""
	if rank, _ := roots.Holding(o.roots, o.file.Path); rank >= 0 {
		format = o.roots[rank].Format
	}
	return agents.Detect(src, format)
}

// stateOf includes the content, since a file can change and keep its fingerprint.
func stateOf(e *index.Entry, s *catalog.Session) uint64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, s.File, e.Fingerprint, e.Sidecars, e.Shared, s.Digest)
	return hash.Sum64()
}
