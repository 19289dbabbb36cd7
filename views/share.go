package views

import (
	"strconv"
	"time"

	"turnlog/search/catalog"
	"turnlog/views/export"
	"turnlog/views/transcript"
)

// Share is a part of a session that its owner means to send.
type Share struct {
	Session *catalog.Session
	Choice  export.Choice
	// LocalOnly says that no other machine can reach the server, so a link would not help.
	LocalOnly bool
	HasNotes  bool // the person has written some on the session's turns
}

// Preview is a Share as its reader will see it.
type Preview struct {
	Share
	Pages  *transcript.Pages
	Page   int
	Digest string // of the snapshot, by which a change since is noticed
	Nonce  string // tells a second click on this preview's button from a click on another's
	Stale  bool   // the content changed after an earlier preview
	Made   *MadeLink
}

// MadeLink is shown once, as only its hash is kept.
type MadeLink struct {
	URL     string
	Expires time.Time
}

// SharedLink is an entry in the list of links that work.
type SharedLink struct {
	ID, Title        string
	Session          *catalog.Session // nil if it is gone
	Turns            export.Range
	Masked           int
	Created, Expires time.Time
}

// link is the address of one of the session's pages that takes the whole choice.
func (s Share) link(page string, namesAndValues ...string) string {
	choice := []string{"turns", s.Choice.Turns.String(), "images", export.FlagValue(s.Choice.Images)}
	if s.Choice.Notes {
		choice = append(choice, "notes", "1")
	}
	if s.Choice.Header {
		choice = append(choice, "header", "1")
	}
	return transcript.Options{Toggles: s.Choice.Toggles, Full: s.Choice.Full}.Link(s.Session.URL()+page, append(namesAndValues, choice...)...)
}

// pinned replaces "all" by the range that is previewed, so that turns added since are not sent.
func (p Preview) pinned() Share {
	if len(p.Pages.Turns) > 0 {
		p.Choice.Header = p.Choice.Header || !p.Choice.Turns.Limited
		p.Choice.Turns = p.Pages.Range()
	}
	return p.Share
}

func (p Preview) pageLink(number int) string {
	return p.pinned().link("/share/preview", "page", strconv.Itoa(number), "seen", p.Digest)
}

// ends are the turns that the fields of a range start out with.
func (s Share) ends() (first, last int) {
	turns, prompts := s.Choice.Turns, s.Session.Prompts()
	switch {
	case !turns.Limited:
		return min(1, prompts), prompts
	case s.isOneTurn():
		return min(1, turns.Last), turns.Last
	}
	return turns.First, min(turns.Last, prompts)
}

func (s Share) isOneTurn() bool {
	return s.Choice.Turns.Limited && s.Choice.Turns.First == s.Choice.Turns.Last
}

// shareLink opens the choice of what to send: a turn, or with "" the session.
func shareLink(s *catalog.Session, options transcript.Options, turn string) string {
	return options.Unsearched().Link(s.URL()+"/share", "turns", turn)
}
