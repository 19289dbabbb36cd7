package index

import (
	"runtime"
	"sync"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/codec"
	"turnlog/search/filestate"
	"turnlog/search/projects"
	"turnlog/search/store"
)

// Entry is what the index records of one file, or of one session in a database.
// It is replaced rather than changed.
type Entry struct {
	Fingerprint filestate.Fingerprint
	Sidecars    []filestate.Fingerprint // of the Sidecars of its session
	Shared      string                  // the format's own fingerprint of shared files
	Reader      int                     // the version of the reader that read it
	// Unverified says that the file may differ from what was read although its
	// fingerprint does not, so that the next scan has to look inside.
	Unverified bool
	Database   string // the file, if it holds other sessions too

	IsCopy     bool   // the file is a kept copy
	OriginalID string // the FileID that the original of a copy had

	// Sessions is empty if the file is, or has a Problem. A kept copy has its earlier versions here too.
	Sessions []*catalog.Session
	Problem  string
	Memory   int64 // the limit, if that was the Problem
	// Absent is since when the file's root is missing. The session is hidden,
	// but need not be read again if the root returns.
	Absent time.Time

	recordBytes int
}

// Session returns the entry's session, or nil. Earlier versions do not count.
func (e *Entry) Session() *catalog.Session { return e.Version(0) }

// Version returns the earlier version with this number, or nil.
func (e *Entry) Version(number int) *catalog.Session {
	for _, s := range e.sessions() {
		if s.Version == nil && number == 0 || s.Version != nil && s.Version.Number == number {
			return s
		}
	}
	return nil
}

func (e *Entry) sessions() []*catalog.Session {
	if e == nil {
		return nil
	}
	return e.Sessions
}

// Clone returns an entry that can be changed and committed in place of this one.
func (e *Entry) Clone() *Entry {
	clone := *e
	clone.Sessions = nil
	for _, s := range e.Sessions {
		s = new(*s)
		s.Key, s.Handle = "", new(*handleOf(s))
		clone.Sessions = append(clone.Sessions, s)
	}
	return &clone
}

func (e *Entry) encode(name string) string {
	c := codec.Writer(make([]byte, 0, 1<<10))
	c.Known = name
	e.code(c)
	e.recordBytes = len(c.Bytes())
	return string(c.Bytes())
}

func decodeEntry(name, record string) *Entry {
	e, c := &Entry{recordBytes: len(record)}, codec.Reader(record)
	c.Known = name
	e.code(c)
	return e
}

type namedEntry struct {
	name string
	*Entry
}

// decodeEntries works on every core, since it is the longest step of a command with no server.
func decodeEntries(records []store.Record) []namedEntry {
	entries, cores := make([]namedEntry, len(records)), runtime.GOMAXPROCS(0)
	var decoders sync.WaitGroup
	for core := range cores {
		decoders.Go(func() {
			for i := core * len(records) / cores; i < (core+1)*len(records)/cores; i++ {
				entries[i] = namedEntry{records[i].Name, decodeEntry(records[i].Name, records[i].Value)}
			}
		})
	}
	decoders.Wait()
	return entries
}

func (e *Entry) code(c *codec.Codec) {
	fingerprint := func(f *filestate.Fingerprint) {
		codec.Number(c, &f.Size)
		codec.Number(c, &f.Modified)
	}
	fingerprint(&e.Fingerprint)
	codec.List(c, &e.Sidecars, fingerprint)
	c.Texts(&e.Shared, &e.Database, &e.OriginalID, &e.Problem)
	c.Flags(&e.Unverified, &e.IsCopy)
	codec.Number(c, &e.Reader)
	codec.Number(c, &e.Memory)
	c.Time(&e.Absent)
	codec.List(c, &e.Sessions, func(s **catalog.Session) {
		if c.Reading() {
			*s = &catalog.Session{Membership: projects.None, Handle: &handle{}}
		}
		codeSession(c, *s)
	})
}

func codeSession(c *codec.Codec, s *catalog.Session) {
	c.Texts(&s.File, &s.Row, &s.Format, &s.Archive)
	c.Flags(&s.Kept)
	c.Time(&s.Modified)
	s.CodeHeader(c)
	c.Strings(&s.Sidecars)
	codec.Number(c, &s.Size)
	codec.Number(c, &s.State)
	codec.Number(c, &s.Digest)
	anchor := func(a *catalog.Anchor) {
		for _, n := range [...]*uint32{&a.Prompt, &a.Time, &a.Repeat} {
			codec.Number(c, n)
		}
	}
	var lastUnix int64
	codec.List(c, &s.Outline, func(turn *catalog.Turn) {
		codec.Number(c, &turn.ID)
		codec.Delta(c, &turn.Unix, &lastUnix)
		codec.Number(c, &turn.Revision)
		codec.Number(c, &turn.Bytes)
		codec.Number(c, &turn.PromptBytes)
		codec.Number(c, &turn.ReplyBytes)
		codec.Number(c, &turn.Work)
		anchor(&turn.Anchor)
	})
	codec.Optional(c, &s.Version, func(v *catalog.Version) {
		codec.Number(c, &v.Number)
		codec.List(c, &v.Places, func(p *catalog.Place) {
			anchor(&p.Group)
			anchor(&p.After)
		})
	})
	h := handleOf(s)
	codec.Number(c, &h.factsID)
	codec.List(c, &h.blocks, func(b *block) {
		codec.Number(c, &b.id)
		codec.Number(c, &b.turn)
		codec.Number(c, &b.hash)
	})
}
