package catalog

import (
	"fmt"
	"slices"
	"strings"
)

// Version describes an earlier version of a kept session. The version's Outline
// has only the turns with text that no later version has.
//
// A person may have removed that text on purpose. So a Snapshot leaves earlier
// versions out of its lists and lookups, and a caller has to ask for them.
type Version struct {
	Number int     // unique within the session, and never used again
	Of     string  // the Key of the session
	Places []Place // one for each turn of the Outline
}

// Place relates a turn of an earlier version to the turns that came later.
type Place struct {
	// Group is equal for all versions of one turn: it is the anchor of the newest.
	Group Anchor
	// After is the last turn before this one that the session still has.
	After Anchor
}

const versionMark = "~v"

func versionKey(key string, number int) string { return fmt.Sprint(key, versionMark, number) }

// MainKey returns the Key of the session, also for one of its earlier versions.
func (s *Session) MainKey() string {
	if s.Version != nil {
		return s.Version.Of
	}
	return s.Key
}

// SessionOrVersion is Session, but also finds an earlier version by its Key.
func (c *Snapshot) SessionOrVersion(key string) *Session {
	main, _, isVersion := strings.Cut(key, versionMark)
	s := c.Session(main)
	if s == nil || !isVersion {
		return s
	}
	if i := slices.IndexFunc(s.Earlier, func(version *Session) bool { return version.Key == key }); i >= 0 {
		return s.Earlier[i]
	}
	return nil
}

// CandidatesOrVersions is Candidates among all sessions, and also takes an earlier version's suffix after the id.
func (c *Snapshot) CandidatesOrVersions(id string) (found []*Session) {
	start, _, _ := strings.Cut(id, versionMark)
	for _, s := range c.Candidates(start, func(*Session) bool { return true }) {
		if s = c.SessionOrVersion(s.Key + id[len(start):]); s != nil {
			found = append(found, s)
		}
	}
	return found
}

// EarlierTurn names a turn of an earlier version.
type EarlierTurn struct {
	Session *Session
	Turn    int
}

// PastTheEnd stands in EarlierTurns for the place after the last turn.
const PastTheEnd = -1

// EarlierTurns says, for each turn by its ID, what earlier versions had in its
// place. It names one turn of each version, oldest version first.
func (s *Session) EarlierTurns() map[int][]EarlierTurn {
	if len(s.Earlier) == 0 {
		return nil
	}
	indexOf := make(map[Anchor]int, len(s.Outline))
	for i, turn := range s.Outline {
		indexOf[turn.Anchor] = i
	}
	byTurn := map[int][]EarlierTurn{}
	for _, version := range s.Earlier {
		for n, place := range version.Version.Places {
			i, stillThere := indexOf[place.Group]
			if before, found := indexOf[place.After]; !stillThere && found {
				i = before + 1
			}
			id := PastTheEnd
			if i < len(s.Outline) {
				id = s.Outline[i].ID
			}
			if listed := byTurn[id]; len(listed) == 0 || listed[len(listed)-1].Session != version {
				byTurn[id] = append(listed, EarlierTurn{version, version.Outline[n].ID})
			}
		}
	}
	return byTurn
}
