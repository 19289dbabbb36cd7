package catalog

import (
	"cmp"
	"slices"
	"time"
	"unique"

	"turnlog/parse"
	"turnlog/search/codec"
	"turnlog/search/projects"
)

// Header is what a transcript says of itself as a whole. The fields are as in parse.Session, and are
// those that a walk over all sessions reads. The others stay encoded, at a fifth of the size: see Session.Fields.
type Header struct {
	// ID is the agent's id, which several transcripts may claim.
	ID, Agent, Title, Cwd         string
	Parent, ForkedFrom, Continues string
	StartedAt, UpdatedAt          time.Time // both are always set
	Pending                       []parse.Pending

	// encoded has the relations, the models, the start of the fields, two flags, and the rest of the fields.
	encoded   string
	outcomes  *parse.Outcomes // nil if there are none
	workplace unique.Handle[projects.Workplace]
	process   int32

	Scripted, AutoApproves, Working, Unlisted, Untitled, InDesktopApp bool
	// Flawed says that Fields has Errors or Unknown records.
	Flawed   bool
	hasAlias bool
}

// NewSession returns a session with no turns yet. It shares no memory with the
// transcript, whose strings may point into whole lines.
func NewSession(fields *parse.Session, models []string, source Source) *Session {
	s := &Session{Source: source, Membership: projects.None}
	s.setHeader(fields, models)
	return s
}

// WithFields returns a copy of the session, as it would be if its transcript had these fields.
func (s *Session) WithFields(fields *parse.Session) *Session {
	changed := *s
	changed.setHeader(fields, s.Models())
	return &changed
}

func (s *Session) setHeader(fields *parse.Session, models []string) {
	c := codec.Writer(make([]byte, 0, 1<<9))
	c.Known = s.File
	codec.List(c, &fields.Relations, c.Relation)
	c.Strings(&models)
	c.SessionStart(fields)
	flawed, hasAlias := len(fields.Errors)+len(fields.Unknown) > 0, fields.Alias != ""
	c.Flags(&flawed, &hasAlias)
	c.SessionRest(fields)
	s.encoded = string(c.Bytes())
	s.decodeHeader()
}

// CodeHeader writes or reads the Header. For reading, the Source must be set.
func (s *Session) CodeHeader(c *codec.Codec) {
	if codec.Text(c, &s.encoded); c.Reading() {
		s.decodeHeader()
	}
}

// decoder reads the encoded header in its order. The Builder goes through the relations
// of every session several times, so the first two lists take no memory unless they are kept.
type decoder struct{ codec.Codec }

func (s *Session) decoder() decoder {
	d := decoder{*codec.Reader(s.encoded)}
	d.Known = s.File
	return d
}

func (d *decoder) count() (count int) {
	codec.Number(&d.Codec, &count)
	return count
}

func (d *decoder) relations(yield func(parse.Relation) bool) {
	for range d.count() {
		var r parse.Relation
		if d.Relation(&r); !yield(r) {
			return
		}
	}
}

func (d *decoder) models(yield func(string) bool) {
	for range d.relations {
	}
	for range d.count() {
		var model string
		if codec.Text(&d.Codec, &model); !yield(model) {
			return
		}
	}
}

func (d *decoder) start(into *parse.Session) (flawed, hasAlias bool) {
	for range d.models {
	}
	d.SessionStart(into)
	d.Flags(&flawed, &hasAlias)
	return flawed, hasAlias
}

func (s *Session) relations(yield func(parse.Relation) bool) {
	d := s.decoder()
	d.relations(yield)
}

// Models lists those that the session used, in order of first use.
func (s *Session) Models() []string {
	d := s.decoder()
	return slices.Collect(d.models)
}

func (s *Session) decodeHeader() {
	var f parse.Session
	d := s.decoder()
	flawed, hasAlias := d.start(&f)
	s.Header = Header{
		ID: f.ID, Agent: f.Agent, Title: f.Title, Cwd: f.Cwd, Parent: f.Parent, ForkedFrom: f.ForkedFrom, Continues: f.Continues,
		StartedAt: cmp.Or(f.StartedAt, s.Modified), UpdatedAt: cmp.Or(f.UpdatedAt, s.Modified), Pending: f.Pending,
		encoded: s.encoded, workplace: unique.Make(projects.WorkplaceOf(&f)), process: int32(f.Process),
		Scripted: f.Scripted, AutoApproves: f.AutoApproves, Working: f.Working, Unlisted: f.Unlisted, Untitled: f.Untitled, InDesktopApp: f.InDesktopApp,
		Flawed: flawed, hasAlias: hasAlias,
	}
	if len(f.Commits)+len(f.PullRequests) > 0 || f.LastTests != nil {
		s.outcomes = new(f.Outcomes)
	}
}

// Fields returns all of the transcript's own fields but its Turns, with the title and
// links that the catalog shows. It decodes them, which takes about a microsecond.
func (s *Session) Fields() *parse.Session {
	f, d := &parse.Session{Relations: slices.Collect(s.relations)}, s.decoder()
	d.start(f)
	d.SessionRest(f)
	f.Title, f.Untitled, f.StartedAt, f.UpdatedAt = s.Title, s.Untitled, s.StartedAt, s.UpdatedAt
	f.ForkedFrom, f.Continues, f.Unlisted = s.ForkedFrom, s.Continues, s.Unlisted
	return f
}

// Outcomes returns what came of the session.
func (h *Header) Outcomes() parse.Outcomes {
	if h.outcomes == nil {
		return parse.Outcomes{}
	}
	return *h.outcomes
}

// Workplace returns where the session ran.
func (h *Header) Workplace() projects.Workplace { return h.workplace.Value() }
