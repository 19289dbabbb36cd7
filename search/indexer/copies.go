package indexer

import (
	"slices"

	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/search/filestate"
	"turnlog/search/index"
	"turnlog/search/scan"
)

// readCopies indexes what only the kept copies have: the whole session if its
// original is gone, and otherwise its earlier versions.
func (r *run) readCopies() error {
	a := r.loop.opts.Archive
	if a == nil {
		return nil
	}
	var stale []*job
	for zip := range r.zipsToCheck(a) {
		c, old := a.Copy(zip), r.writer.Entry(zip)
		switch want, needed := r.copyEntry(c); {
		case needed && (old == nil || old.Fingerprint != want.Fingerprint || !readerCurrent(old)):
			stale = append(stale, copyJob(a, c, want, old))
		case !needed && old != nil:
			r.removals[zip] = index.Change{Name: zip}
			if c == nil || c.Earlier == 0 && dropsVersions(old, index.Change{}) {
				r.erase(old) // the person may have had it forgotten, here or in another instance
			}
		}
	}
	return r.read(stale, nil)
}

// erase has the text of a copy's entry leave the index's files. The entry of its
// original goes too if that is only waiting for its root to return.
func (r *run) erase(copied *index.Entry) {
	r.writer.Erase()
	for _, s := range copied.Sessions {
		name := scan.Name(s.File, s.Row)
		if e := r.writer.Entry(name); e != nil && !e.Absent.IsZero() {
			r.removals[name] = index.Change{Name: name}
		}
	}
}

func (r *run) zipsToCheck(a *archive.Archive) map[string]bool {
	zips := map[string]bool{}
	var copies []*archive.Copy
	if r.walked {
		a.Reload()
		copies = a.Copies()
		for name, e := range r.writer.Entries() {
			if e.IsCopy {
				zips[name] = true
			}
		}
	}
	for _, zip := range a.TakeChanged() {
		zips[zip] = true
	}
	for s := range r.changed {
		copies = append(copies, a.WithID(s.agent, s.id)...)
	}
	for _, c := range copies {
		zips[c.Zip] = true
	}
	return zips
}

// withOriginal is the Size in the fingerprint of a copy whose original exists.
// Such an entry depends only on the earlier versions, and not on each update of the zip.
const withOriginal = -1

// copyEntry returns the start of the entry that a copy, which may be nil, should have.
func (r *run) copyEntry(c *archive.Copy) (e *index.Entry, needed bool) {
	if c == nil || !c.Readable {
		return nil, false
	}
	scope := archive.Scope{Roots: r.roots, Owner: r.loop.opts.OwnsArchive}
	e = &index.Entry{IsCopy: true, OriginalID: c.FileID, Fingerprint: c.Fingerprint}
	if slices.ContainsFunc(r.writer.Claimants(c.ID), func(s *catalog.Session) bool {
		_, removed := r.removals[scan.Name(s.File, s.Row)]
		return s.Archive == "" && !removed && scope.Continues(c, s)
	}) {
		e.Fingerprint = filestate.Fingerprint{Size: withOriginal, Modified: c.EarlierChanged.UnixNano()}
		return e, c.Earlier > 0
	}
	return e, scope.Holds(c)
}

// dropsVersions reports whether a change to a copy's entry leaves out an earlier version that it had.
func dropsVersions(old *index.Entry, change index.Change) bool {
	return slices.ContainsFunc(old.Sessions, func(was *catalog.Session) bool {
		return was.Version != nil && !slices.ContainsFunc(change.Sessions, func(now index.Encoded) bool {
			return now.Version != nil && now.Version.Number == was.Version.Number
		})
	})
}

func copyJob(a *archive.Archive, c *archive.Copy, e, old *index.Entry) *job {
	return &job{c.Zip, c.Fingerprint.Size, c.Modified.UnixNano(), *e, nil, func(e *index.Entry, w *worker) (sessions []index.Encoded, err error) {
		reader, err := archive.OpenCopy(c.Zip)
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		originalExists := e.Fingerprint.Size == withOriginal
		versions, err := reader.Parse(originalExists, w.reserve)
		for _, v := range versions {
			t := index.Transcript{Session: v.Session, Anchors: v.Anchors, Source: catalog.Source{
				File: v.Path, Row: v.Row, Format: v.Format, Size: v.Size, Modified: v.Modified, Archive: c.Zip,
			}}
			switch {
			case v.Version != nil:
				// It belongs to the session that the latest version is of, wherever that lay then.
				t.Old, t.Source.File, t.Source.Row = old.Version(v.Version.Number), versions[0].Path, versions[0].Row
			case originalExists:
				continue
			default:
				t.Old, t.Facts, t.Source.Kept = old.Session(), new(index.LiveFacts), true
			}
			encoded := w.encoder.Encode(t)
			if encoded.Version = v.Version; v.Version == nil {
				a.SetFirstPrompt(c, encoded.FirstPrompt()) // by which its original is found if that has moved
			}
			sessions = append(sessions, encoded)
		}
		return sessions, err
	}}
}
