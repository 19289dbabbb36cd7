package changes

import (
	"cmp"

	"turnlog/parse"
	"turnlog/search/catalog"
)

// NextCommit is the first commit that a session made after an edit. It most likely
// holds the edit, but a transcript does not say which files a commit took.
type NextCommit struct {
	parse.Commit
	Session *catalog.Session
}

// URL is the address of the call that made it.
func (c *NextCommit) URL() string { return c.Session.TurnURL(c.Turn, c.Seq) }

// nextCommit looks in the edit's session, and for a sub-agent's then in those above it. It may return nil.
func nextCommit(snapshot *catalog.Snapshot, c *Change) *NextCommit {
	for _, s := range append([]*catalog.Session{c.Session}, snapshot.Parents(c.Session)...) {
		for _, commit := range s.Outcomes().Commits {
			follows := commit.Time.Unix() >= c.Unix
			if s == c.Session {
				follows = cmp.Or(commit.Turn-c.Turn, commit.Seq-c.Seq) >= 0
			}
			if follows && !commit.Rebased {
				return &NextCommit{commit, s}
			}
		}
	}
	return nil
}
