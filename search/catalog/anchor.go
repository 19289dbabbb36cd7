package catalog

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"turnlog/parse"
)

// Anchor identifies a turn by its prompt, and not by its number. Stars and links
// hold anchors, because numbers move when an agent rewinds or removes turns.
// The preamble has the zero Anchor.
//
// Anchors are stored in users' files and links, so their value must not change.
type Anchor struct {
	Prompt uint32 // a checksum of the prompt's text
	Time   uint32 // a checksum of its time, or 0 if the transcript gives none
	Repeat uint32 // how many earlier turns have the same two checksums
}

func anchorOf(turn *parse.Turn) (a Anchor) {
	prompt := &turn.Items[0]
	if !prompt.StartsTurn() {
		return a
	}
	// The content of a ! command gains the output later, so it goes by the command.
	a.Prompt = crc32.ChecksumIEEE([]byte(cmp.Or(prompt.Command, prompt.Content)))
	if !prompt.Timestamp.IsZero() {
		a.Time = crc32.ChecksumIEEE(binary.BigEndian.AppendUint64(nil, uint64(prompt.Timestamp.UnixMilli())))
	}
	return a
}

// Anchors returns the anchors of a session's turns. If those are only its last
// turns, before is the outline of the others.
func Anchors(before []Turn, turns []parse.Turn) []Anchor {
	anchors, counts := make([]Anchor, len(turns)), make(map[[2]uint32]uint32, len(turns))
	for i := range turns {
		anchors[i] = anchorOf(&turns[i])
		counts[anchors[i].sums()] = 0
	}
	for i := range before {
		if _, needed := counts[before[i].Anchor.sums()]; needed {
			counts[before[i].Anchor.sums()]++
		}
	}
	for i, a := range anchors {
		anchors[i].Repeat = counts[a.sums()]
		counts[a.sums()]++
	}
	return anchors
}

func (a Anchor) sums() [2]uint32 { return [2]uint32{a.Prompt, a.Time} }

// MarshalText gives the form that keeping.json holds.
func (a Anchor) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%08x-%08x-%d", a.Prompt, a.Time, a.Repeat), nil
}

// UnmarshalText reads what MarshalText wrote.
func (a *Anchor) UnmarshalText(text []byte) error {
	if _, err := fmt.Sscanf(string(text), "%x-%x-%d", &a.Prompt, &a.Time, &a.Repeat); err != nil {
		return fmt.Errorf("%q is not the anchor of a turn", text)
	}
	return nil
}

// token is the short form of an anchor, for links.
func (a Anchor) token() string {
	text, _ := a.MarshalText() // it never fails
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text))
}

// AnchorParam is the query parameter that holds a Token.
const AnchorParam = "t"

// Token returns that of a turn's anchor, or "" if the turn needs none or does not exist.
func (s *Session) Token(turn int) string {
	if i, found := s.Turn(turn); found && turn > 0 {
		return s.Outline[i].Anchor.token()
	}
	return ""
}

// Permalink is TurnURL for an address that follows the turn if its number changes.
func (s *Session) Permalink(turn, seq int) string { return s.WithToken(s.TurnURL(turn, seq), turn) }

// WithToken adds a turn's Token to an address.
func (s *Session) WithToken(address string, turn int) string {
	token, separator := s.Token(turn), "?"
	if token == "" {
		return address
	}
	if strings.Contains(address, "?") {
		separator = "&"
	}
	return address + separator + AnchorParam + "=" + token
}

// Follow finds the turn that a link means. With a token, that is the turn which
// has it, under any number. Without one, it is the turn with that number. Either
// may be in an earlier version. The holder is nil if there is a token and no such turn.
func (c *Snapshot) Follow(s *Session, turn int, token string) (holder *Session, id int) {
	_, exists := s.Turn(turn)
	if token == "" && (exists || turn <= 0) || token != "" && token == s.Token(turn) {
		return s, turn
	}
	holder, found := cmp.Or(c.Session(s.MainKey()), s).FindTurn(func(t Turn) bool {
		return token == "" && s.Version == nil && t.ID == turn || token != "" && t.Anchor.token() == token
	})
	if holder == nil && token == "" {
		return s, turn
	}
	return holder, found.ID
}

// FindTurn returns the first turn that passes the test: of the session, or else
// of its earlier versions, newest first. It also returns the one that has it.
func (s *Session) FindTurn(test func(Turn) bool) (holder *Session, turn Turn) {
	if i := slices.IndexFunc(s.Outline, test); i >= 0 {
		return s, s.Outline[i]
	}
	for _, version := range slices.Backward(s.Earlier) {
		if holder, turn = version.FindTurn(test); holder != nil {
			return holder, turn
		}
	}
	return nil, Turn{}
}
