package catalog

import (
	"maps"
	"slices"
	"unique"

	"turnlog/parse"
	"turnlog/search/projects"
)

// Overlay is what a Snapshot shows beyond what the transcripts say. Its parts never change.
type Overlay struct {
	Checkouts   *projects.Checkouts   // may be nil
	Annotations map[string]Annotation // by Key
}

// Annotation is what the person has said of a session.
type Annotation struct {
	Title  string `json:"title,omitempty"`
	Hidden bool   `json:"hidden,omitempty"`
}

// SetOverlay applies to the next Snapshot and all after it.
func (b *Builder) SetOverlay(next Overlay) {
	if !maps.Equal(b.overlay.Annotations, next.Annotations) {
		for _, annotations := range []map[string]Annotation{b.overlay.Annotations, next.Annotations} {
			for key := range annotations {
				if s, shown := b.byKey.Get(key); shown && b.overlay.Annotations[key] != next.Annotations[key] {
					b.markSession(s)
				}
			}
		}
	}
	b.workplaces.stale = b.workplaces.stale || b.overlay.Checkouts != next.Checkouts
	b.overlay = next
}

// workplaces counts the sessions in each workplace. Projects are worked out again
// only when one comes or goes, so an append costs nothing here.
type workplaces struct {
	sessions map[unique.Handle[projects.Workplace]]int
	emptied  []unique.Handle[projects.Workplace] // since the last Snapshot, although an append fills its own again
	stale    bool
}

func (w *workplaces) add(s *Session) {
	at := s.workplace
	count, known := w.sessions[at]
	w.sessions[at], w.stale = count+1, w.stale || !known
}

func (w *workplaces) remove(s *Session) {
	at := s.workplace
	if w.sessions[at]--; w.sessions[at] == 0 {
		w.emptied = append(w.emptied, at)
	}
}

// Workplaces lists where the sessions that were added ran.
func (b *Builder) Workplaces() []projects.Workplace {
	all := make([]projects.Workplace, 0, len(b.workplaces.sessions))
	for at := range b.workplaces.sessions {
		all = append(all, at.Value())
	}
	return all
}

// regroup brings the projects up to date, and marks the sessions that this concerns.
func (b *Builder) regroup() {
	w := &b.workplaces
	for _, at := range w.emptied {
		if w.sessions[at] == 0 {
			delete(w.sessions, at)
			w.stale = true
		}
	}
	if w.emptied = nil; !w.stale {
		return
	}
	before := b.projects
	b.projects, w.stale = projects.Group(slices.Values(b.Workplaces()), b.overlay.Checkouts), false
	b.change, b.latest = lastChange.Add(1), nil
	if before == nil {
		return
	}
	if differing := b.projects.Differences(before); len(differing) > 0 {
		b.byKey.Scan(func(_ string, s *Session) bool {
			if differing[s.Workplace()] {
				b.markSession(s)
			}
			return true
		})
	}
}

// withOverlay completes a session that no snapshot holds yet. A title goes on a
// copy, since the Builder needs the session as it was read if the title is taken back.
func (b *Builder) withOverlay(s *Session) *Session {
	said := b.overlay.Annotations[s.Key]
	s.Membership, s.Hidden = b.projects.Of(s.Workplace()), said.Hidden
	for _, version := range s.Earlier {
		version.Membership, version.Hidden = s.Membership, s.Hidden
		version.rename(said.Title)
	}
	if said.Title != "" {
		s = new(*s)
		s.rename(said.Title)
	}
	return s
}

func (s *Session) rename(title string) {
	if title != "" {
		s.Title, s.Untitled, s.renamed = title, false, true
	}
}

// Renamed reports whether the person gave the session its Title.
func (s *Session) Renamed() bool { return s.renamed }

// OwnTitle returns the Title and Untitled of the transcript itself.
func (s *Session) OwnTitle() (title string, untitled bool) {
	var own parse.Session
	d := s.decoder()
	d.start(&own)
	return own.Title, own.Untitled
}
