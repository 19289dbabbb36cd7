package catalog

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
)

// relations indexes the parse.Relations of all sessions, so that a change in one session
// touches only those that seek it.
type relations struct {
	offers, seekers sessionsByKey
}

func newRelations(expected int) relations {
	return relations{newSessionsByKey(expected), newSessionsByKey(expected)}
}

func (c relations) table(role parse.RelationRole) sessionsByKey {
	if role == parse.Offers {
		return c.offers
	}
	return c.seekers
}

func (c relations) add(s *Session) {
	for relation := range s.relations {
		c.table(relation.Role).add(relation.Key, s)
	}
}

func (c relations) remove(s *Session) {
	for relation := range s.relations {
		c.table(relation.Role).remove(relation.Key, s)
	}
}

// markSeekers has the next Snapshot look again at the sessions that seek s.
func (b *Builder) markSeekers(s *Session) {
	mark := func(key string) {
		for _, seeker := range b.relations.seekers.get(key) {
			b.markSession(seeker)
		}
	}
	mark(s.ID)
	for relation := range s.relations {
		if relation.Role == parse.Offers {
			mark(relation.Key)
		}
	}
}

// withRelations returns the session with the links that its relations give. That is a copy if they
// give any, since the Builder needs the session as it was read when they change.
func (b *Builder) withRelations(s *Session) *Session {
	continues, forkedFrom, unlisted, revertedFrom := s.Continues, s.ForkedFrom, s.Unlisted, 0
	for relation := range s.relations {
		switch relation.Role {
		case parse.SeeksPlanner:
			continues = cmp.Or(continues, b.relations.firstToOffer(relation.Key, s))
		case parse.SeeksOrigin:
			forkedFrom = cmp.Or(forkedFrom, b.relations.firstToOffer(relation.Key, s))
		case parse.SeeksOriginal:
			unlisted = unlisted || slices.ContainsFunc(b.Added(relation.Key), func(other *Session) bool { return other.ID == relation.Key && isOther(other, s) })
		case parse.SeeksReverts:
			revertedFrom = b.relations.firstReverted(relation.Key, s)
		}
	}
	if continues == s.Continues && forkedFrom == s.ForkedFrom && unlisted == s.Unlisted && revertedFrom == 0 {
		return s
	}
	found := *s
	found.originInferred = forkedFrom != s.ForkedFrom
	found.Continues, found.ForkedFrom, found.Unlisted, found.revertedFrom = continues, forkedFrom, unlisted, int32(revertedFrom)
	return &found
}

func isOther(candidate, s *Session) bool { return candidate.ID != s.ID && candidate.Version == nil }

// firstToOffer returns the id of the oldest other session that offers a key. Later ones are its forks.
func (c relations) firstToOffer(key string, s *Session) string {
	offering := filter(c.offers.get(key), func(other *Session) bool { return isOther(other, s) })
	if len(offering) == 0 {
		return ""
	}
	return slices.MinFunc(offering, func(a, b *Session) int {
		return cmp.Or(a.StartedAt.Compare(b.StartedAt), strings.Compare(a.ID, b.ID))
	}).ID
}

// firstReverted returns the first turn of s that a later session has cut off, or 0.
func (c relations) firstReverted(key string, s *Session) int {
	reverts := c.offers.get(key)
	if len(reverts) == 0 {
		return 0
	}
	ordinals := s.Fields().TurnOrdinals
	kept := len(ordinals)
	for _, revert := range reverts {
		for relation := range revert.relations {
			if relation.Role == parse.Offers && relation.Key == key && isOther(revert, s) && revert.StartedAt.After(s.StartedAt) {
				kept, _ = slices.BinarySearch(ordinals[:kept], relation.Ordinal)
			}
		}
	}
	if kept == len(ordinals) {
		return 0
	}
	return kept + 1
}

// Reverted reports whether a turn was withdrawn by a later session, so that its own transcript does not say so.
func (s *Session) Reverted(turn int) bool { return s.revertedFrom > 0 && turn >= int(s.revertedFrom) }

// FirstOwnTurn returns the turn at which a fork leaves its origin, if only a comparison
// of the two can tell. It is 0 for any other session, whose reader marks the place.
func (c *Snapshot) FirstOwnTurn(s *Session) int {
	origin := c.ByID(s.ForkedFrom)
	if !s.originInferred || origin == nil {
		return 0
	}
	for _, turn := range s.Outline {
		if i, found := origin.Turn(turn.ID); turn.ID > 0 && (!found || origin.Outline[i].Anchor != turn.Anchor) {
			return turn.ID
		}
	}
	return 0
}
