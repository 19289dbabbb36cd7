// Package catalog lists the sessions that turnlog shows, without the content of
// their turns. A Snapshot never changes, so it is read without locks; a Builder
// makes the next one at a cost that depends only on what changed.
package catalog

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"time"

	"turnlog/parse"
	"turnlog/search/projects"
)

// Session describes one transcript. It never changes once it is in a Snapshot:
// a transcript that changes gets a new Session. There may be 100,000 in memory, so it is kept small.
type Session struct {
	Header
	Source
	Placement
	*projects.Membership // never nil

	Outline []Turn // in order
	Digest  uint64 // equal for sessions with the same turns

	// Key names the session in addresses. It is URL-safe and unique, and equals
	// ID unless another transcript has that ID too.
	Key string
	// Earlier lists the earlier versions that a kept copy holds, oldest first.
	Earlier []*Session
	// Version is set if this is one of those, and not a session of its own.
	Version *Version

	// Handle is the index's reference to the stored turns.
	Handle any

	duplicates *[]*Session // identical or superseded files, which are not shown
	change     uint64      // the Snapshot.Change that added it

	// These come from the session's relations.
	revertedFrom   int32
	originInferred bool

	renamed bool // the person gave it its Title

	// Hidden says that the person has taken the session out of the lists.
	Hidden bool
}

// Source is the file that a session was read from.
type Source struct {
	File     string // the absolute path of the original
	Row      string // names the session, if File is a database
	Format   string // Agent differs from it in an imported session
	Size     int64
	Modified time.Time
	Sidecars []string // the sidecars and folders that were asked for
	// State differs whenever the original or one of its sidecars does.
	State uint64

	// Archive is the kept copy that was read in place of File, if one was.
	Archive string
	// Kept says that the original is gone, and only the copy is left.
	Kept bool
}

// KeptRoot stands in as the root's name of sessions that exist only as copies.
const KeptRoot = "kept"

// Placement is where a session's file lies among the roots.
type Placement struct {
	AgentLabel string
	Root       string // the root's name
	Below      string // the path below the root
	// StableName names the original in a way that renaming a root does not change, unless FileID does.
	// The suffix of a Key comes from it, and links and stars depend on that.
	StableName string
	RootRank   int32 // the root's place in the list of roots
	Main       bool  // the root is the main one
	Local      bool  // the root is one of the usual folders of this machine's agents
	Foreign    bool  // the root is a further one, so its name is worth showing
	Named      bool  // the person named this very file
}

// FileID is the path below the root, after the root's name unless that is the main one.
func (p *Placement) FileID() string {
	if p.Main {
		return p.Below
	}
	return p.Root + ":" + p.Below
}

// Turn is what the catalog knows of a turn.
type Turn struct {
	ID   int
	Unix int64 // when it started, or else when the turn before it did
	// Revision rises whenever any turn is stored, so a turn has changed since an
	// earlier moment if its Revision is above all that existed then. Revisions
	// start again with each epoch of the index.
	Revision uint32
	Bytes    uint32 // of its text
	// PromptBytes and ReplyBytes are a part of those. Ranking needs them.
	PromptBytes, ReplyBytes uint32
	Anchor                  Anchor
	Work                    Work
}

// Turn finds a turn's place in the Outline.
func (s *Session) Turn(id int) (index int, found bool) {
	return slices.BinarySearchFunc(s.Outline, id, func(turn Turn, id int) int { return turn.ID - id })
}

// TurnAt returns the number of the turn that was under way at some time, or of the first.
func (s *Session) TurnAt(unix int64) int {
	if len(s.Outline) == 0 {
		return 0
	}
	after := sort.Search(len(s.Outline), func(i int) bool { return s.Outline[i].Unix > unix })
	return s.Outline[max(0, after-1)].ID
}

// TitleTurn returns the place in the Outline of the turn that the title is searched with.
func (s *Session) TitleTurn() int {
	if len(s.Outline) > 1 && s.Outline[0].ID == 0 {
		return 1
	}
	return 0
}

// Prompts counts the turns, without the preamble, whoever started them. For the person's, see TypedPrompts.
func (s *Session) Prompts() int {
	if len(s.Outline) == 0 {
		return 0
	}
	return s.Outline[len(s.Outline)-1].ID
}

// IsScriptedRun reports whether a session is one prompt that no person attended.
// One that the person has renamed matters to them, and does not count.
func (s *Session) IsScriptedRun() bool {
	return s.Scripted && s.Prompts() <= 1 && s.Parent == "" && !s.Renamed()
}

// FirstPrompt returns the checksum of the first prompt, or 0 if there is none.
func (s *Session) FirstPrompt() uint32 {
	if i, found := s.Turn(1); found {
		return s.Outline[i].Anchor.Prompt
	}
	return 0
}

// Duplicates lists the other files that hold this session and are not shown,
// because they are identical or their agent has superseded them.
func (s *Session) Duplicates() []*Session {
	if s.duplicates == nil {
		return nil
	}
	return *s.duplicates
}

func (s *Session) addDuplicate(other *Session) { s.duplicates = new(append(s.Duplicates(), other)) }

// HasOriginal reports whether the session or one of its Duplicates comes from this file.
func (s *Session) HasOriginal(file, row string) bool {
	return s.matches(func(s *Session) bool { return s.File == file && s.Row == row })
}

func (s *Session) matches(test func(*Session) bool) bool {
	return test(s) || slices.ContainsFunc(s.Duplicates(), test)
}

// URL is the address of the session's page.
func (s *Session) URL() string { return "/s/" + s.Key }

// TurnURL is the address of whichever turn has this number, or of an item in it
// if seq is not zero. For an address that people keep, use Permalink.
func (s *Session) TurnURL(turn, seq int) string {
	if seq == 0 {
		return s.URL() + "/" + strconv.Itoa(turn)
	}
	return fmt.Sprintf("%s/%d?at=%d", s.URL(), turn, seq)
}

// Heading is one line of a session's table of contents.
type Heading struct {
	Turn      int
	Prompt    string // its start, on one line
	Origin    parse.Origin
	Withdrawn bool
}

// ErrNotFound says that a session, turn or item does not exist, or no longer does.
var ErrNotFound = errors.New("not found")
