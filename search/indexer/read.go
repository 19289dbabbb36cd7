package indexer

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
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
	read  func(e *index.Entry, encoder *index.Encoder, reserve func(int64)) ([]index.Encoded, error)
}

// parseResult is the outcome of a job.
type parseResult struct {
	index.Change
	// failure says why the file cannot be read just now. Its old entry stays.
	failure string
	took    time.Duration
}

// do reads the file. For reserve, see parse.Source.
func (j job) do(encoder *index.Encoder, reserve func(int64)) (r parseResult) {
	e, start := &j.entry, time.Now()
	e.Reader, r.Name, r.Entry = agents.Version(), j.name, e
	defer func() {
		if cause := recover(); cause != nil { // from outside the format's reader, which has a guard of its own
			r.Sessions, e.Problem = nil, fmt.Sprint("a fault in turnlog: ", cause)
		}
		r.took = time.Since(start)
	}()
	var err error
	r.Sessions, err = j.read(e, encoder, reserve)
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
		e.Reader = agents.Named(r.Sessions[0].Format).Version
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

// isCurrent reports whether reading an original again would give the same entry.
func isCurrent(e *index.Entry, file scan.File) bool {
	if e == nil || e.Unverified || e.Fingerprint != file.Fingerprint || !readerCurrent(e) {
		return false
	}
	s := e.Session()
	return s == nil || sidecarsCurrent(e) && e.Shared == sharedFingerprint(agents.Named(s.Format), file.Path)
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

func (r *run) originalJob(name string, file scan.File) job {
	old, e := r.writer.Entry(name).Session(), index.Entry{Fingerprint: file.Fingerprint}
	if file.Row != "" {
		e.Database = file.Path
	}
	return job{name, file.Fingerprint.Size, file.Fingerprint.Modified, e, func(e *index.Entry, encoder *index.Encoder, reserve func(int64)) ([]index.Encoded, error) {
		e.Unverified = file.Fingerprint.Racy()
		src := &parse.Source{Path: file.Path, Key: file.Row, Reserve: reserve}
		format, err := detect(src, file, r.roots)
		if err != nil {
			return nil, err
		}
		e.Shared = sharedFingerprint(format, file.Path)
		session, err := parse.Read(format, src)
		if err != nil {
			return nil, err
		}
		source := catalog.Source{
			File: file.Path, Row: file.Row, Format: format.Name, Size: file.Fingerprint.Size, Modified: file.Fingerprint.Time(),
		}
		for _, sidecar := range src.Sidecars() {
			fingerprint := filestate.Fingerprint{Size: sidecar.Size, Modified: sidecar.Modified}
			source.Sidecars, e.Sidecars, e.Unverified = append(source.Sidecars, sidecar.Path), append(e.Sidecars, fingerprint), e.Unverified || fingerprint.Racy()
		}
		encoded := encoder.Encode(index.Transcript{Session: session, Source: source, Old: old, Facts: new(index.LiveFacts)})
		encoded.State = stateOf(e, encoded.Session)
		return []index.Encoded{encoded}, nil
	}}
}

func detect(src *parse.Source, file scan.File, all []roots.Root) (*parse.Format, error) {
	if file.Named {
		return agents.DetectNamed(src)
	}
	format := ""
	if rank, _ := roots.Holding(all, file.Path); rank >= 0 {
		format = all[rank].Format
	}
	return agents.Detect(src, format)
}

// stateOf includes the content, since a file can change and keep its fingerprint.
func stateOf(e *index.Entry, s *catalog.Session) uint64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, s.File, e.Fingerprint, e.Sidecars, e.Shared, s.Digest)
	return hash.Sum64()
}
