package parse

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Relation ties a session to another that its transcript does not name. One session
// offers a key and the other seeks it, and the catalog puts the two together.
type Relation struct {
	Role RelationRole
	Key  string
	// Ordinal is where a revert cuts its thread. See SeeksReverts.
	Ordinal int
}

// RelationRole says what follows if two sessions have the same key.
type RelationRole int

const (
	// Offers lets other sessions find this one.
	Offers RelationRole = iota
	// SeeksPlanner makes the other session this one's Continues.
	SeeksPlanner
	// SeeksOrigin makes the other session this one's ForkedFrom.
	SeeksOrigin
	// SeeksOriginal has a session's id as its key. This session is only a copy of
	// that one, and so is Unlisted for as long as that one exists.
	SeeksOriginal
	// SeeksReverts withdraws the turns whose TurnOrdinals reach the Ordinal that a later session offers.
	SeeksReverts
)

// AddRelation adds a relation, unless the session has it already.
func (b *Builder) AddRelation(relation Relation) {
	if !slices.Contains(b.Relations, relation) {
		b.Relations = append(slices.Clip(b.Relations), relation)
	}
}

// PlanKey returns the key by which a plan's text is offered and sought.
func PlanKey(plan string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(plan), " ")))
	return "plan:" + hex.EncodeToString(sum[:12])
}
