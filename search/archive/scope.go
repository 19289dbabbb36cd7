package archive

import (
	"errors"
	"io/fs"
	"os"

	"turnlog/search/catalog"
	"turnlog/search/roots"
)

// Scope says which copies an instance shows and looks after. Instances with other
// roots may share the archive.
type Scope struct {
	Roots []roots.Root
	// Owner says that it also has the copies whose originals are gone from anywhere
	// else, as after a move to another machine.
	Owner bool
}

// Holds reports whether a copy is in the scope.
func (scope Scope) Holds(c *Copy) bool {
	if rank, _ := roots.Holding(scope.Roots, c.Path); rank >= 0 || !scope.Owner {
		return rank >= 0
	}
	_, err := os.Lstat(c.Path)
	return errors.Is(err, fs.ErrNotExist)
}

// Continues reports whether a session may be what became of a copy's original:
// it is the same file, or one with the same id and first prompt.
func (scope Scope) Continues(c *Copy, s *catalog.Session) bool {
	sameFile := c.Path == s.File && c.Row == s.Row
	return c.Agent == s.Agent && c.ID == s.ID && (sameFile || c.FirstPrompt == s.FirstPrompt() && scope.Holds(c))
}
