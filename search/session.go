package search

import (
	"fmt"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/search/keep"
)

// Session is the catalog's entry for a transcript: all but its turns' content.
// It never changes; a transcript that does gets a new entry.
type Session struct {
	// Session holds the transcript's own fields, with no Turns. Its ID is the
	// agent's id, which several transcripts may claim; StartedAt and UpdatedAt
	// are always set.
	parse.Session
	// Key names the session in addresses. It is URL-safe and unique, and equals
	// ID unless another transcript has that ID too.
	Key        string `json:"-"`
	AgentLabel string `json:"-"`

	File     string    // the absolute path
	Row      string    `json:",omitempty"` // names the session, if File is a database
	Format   string    // of File; Agent differs from it in an imported session
	FileID   string    `json:"-"` // the path below its root, after the root's name unless that is the main one
	Root     string    `json:"-"` // the root's name
	Foreign  bool      `json:"-"` // that root is none of this machine's usual folders, so its name tells something
	Size     int64     // of the file
	Modified time.Time // of the file

	// Kept says that the original is gone or cut short, and that this is turnlog's
	// copy of it. File is where it was.
	Kept bool `json:"-"`

	Project string     // the last element of Cwd
	Preview string     // the start of the first prompt
	Models  []string   // in order of first use
	Outline []TurnInfo // one per turn, in order

	entry  *entry
	name   string     // of its entry
	local  bool       // it is in one of the usual folders of this machine's agents
	from   *index     // which the revisions and slots belong to
	slots  []int32    // of the Outline's turns
	copies []*Session // identical files, which are not shown
}

// TurnInfo is what the catalog knows of a turn.
type TurnInfo struct {
	ID int
	// Revision rises whenever any turn is stored, so a turn has changed since an
	// earlier moment if its Revision is above all that existed then. Revisions
	// start again when Status.Epoch changes.
	Revision uint32
	Hash     uint64 // of the content
	Shape    keep.TurnShape
	Unix     int64 // when it started, in seconds; the session's start if the file does not say
}

// Turn finds a turn's place in the Outline.
func (s *Session) Turn(id int) (index int, found bool) {
	return slices.BinarySearchFunc(s.Outline, id, func(turn TurnInfo, id int) int { return turn.ID - id })
}

// Prompts counts the turns, without the preamble.
func (s *Session) Prompts() int {
	if len(s.Outline) == 0 {
		return 0
	}
	return s.Outline[len(s.Outline)-1].ID
}

// URL is the address of the session's page.
func (s *Session) URL() string { return "/s/" + s.Key }

// TurnURL is the address of a turn, or of an item in it if seq is not zero.
func (s *Session) TurnURL(turn, seq int) string {
	if seq == 0 {
		return fmt.Sprintf("%s/%d", s.URL(), turn)
	}
	return fmt.Sprintf("%s/%d?at=%d", s.URL(), turn, seq)
}

// Relatives are the sessions that one session's page links to.
type Relatives struct {
	Parent     *Session // nil if there is none, or it is not in the catalog
	ForkedFrom *Session // likewise
	Children   []*Session
	Forks      []*Session
}

// Heading is one line of a session's table of contents.
type Heading struct {
	Turn      int
	Prompt    string // its start, on one line
	Withdrawn bool
}
