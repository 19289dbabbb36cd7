package parse

import (
	"slices"
	"time"

	"turnlog/parse/git"
	"turnlog/parse/testrun"
)

// Commit is one that a call made. Only in Session.Commits does it have a Place.
type Commit struct {
	Hash    string `json:"hash"` // as much of it as the transcript has, and at least seven digits
	Subject string `json:"subject,omitempty"`
	// Rebased marks one that a rebase made from an earlier commit, which may be anyone's. It is no new work.
	Rebased bool `json:"rebased,omitempty"`
	Place
}

// ShortHash returns the hash as git abbreviates it, keeping an abbreviation that git chose.
func (c Commit) ShortHash() string {
	if len(c.Hash) >= 40 {
		return c.Hash[:7]
	}
	return c.Hash
}

// PullRequest is one that a call opened. Only in Session.PullRequests does it have a Place.
type PullRequest struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	Place
}

// Number is 0 if the URL is not that of a pull request. Link only to one that is.
func (p PullRequest) Number() int {
	_, number := git.PullAddress(p.URL)
	return number
}

// TestRun is how the tests of a call went. Only as Session.LastTests does it have a Place.
type TestRun struct {
	testrun.Result
	Place
}

// Place says which item of a session did something, and when.
type Place struct {
	Turn int       `json:"turn,omitempty"`
	Seq  int       `json:"seq,omitempty"`
	Time time.Time `json:"time,omitzero"`
}

// Outcomes is what came of a session or a turn. What a fork copied is left out,
// and what a rewound turn did is not, since rewinding undoes no commit.
type Outcomes struct {
	Commits      []Commit      `json:"commits,omitempty"`
	PullRequests []PullRequest `json:"pullRequests,omitempty"`
	// LastTests is the latest run, also if its outcome is unknown: an earlier one may no longer hold.
	LastTests *TestRun `json:"lastTests,omitempty"`
}

// OutcomesOf returns what came of some turns.
func OutcomesOf(turns []Turn) (o Outcomes) {
	for i := range turns {
		o.Add(&turns[i])
	}
	return o
}

// Add enters what a turn did. It changes nothing that a copy of o shares.
func (o *Outcomes) Add(turn *Turn) {
	// Two items that tell of one thing are close together, like a script and the command that it ran.
	const recent = 64
	o.Commits, o.PullRequests = slices.Clip(o.Commits), slices.Clip(o.PullRequests)
	for i := range turn.Items {
		item := &turn.Items[i]
		if item.Copied || item.Tests == nil && len(item.Commits)+len(item.PullRequests) == 0 {
			continue
		}
		place := Place{turn.ID, item.Seq, item.Timestamp}
		for _, commit := range item.Commits {
			if !slices.ContainsFunc(lastOf(o.Commits, recent), func(c Commit) bool { return git.SameHash(c.Hash, commit.Hash) }) {
				commit.Place = place
				o.Commits = append(o.Commits, commit)
			}
		}
		for _, pull := range item.PullRequests {
			if !slices.ContainsFunc(lastOf(o.PullRequests, recent), func(p PullRequest) bool { return p.URL == pull.URL }) {
				o.PullRequests = append(o.PullRequests, PullRequest{pull.URL, pull.Title, place})
			}
		}
		if item.Tests != nil {
			o.LastTests = &TestRun{*item.Tests, place}
		}
	}
}

func lastOf[T any](values []T, count int) []T { return values[max(0, len(values)-count):] }
