// Package summary says what came of the work, from the facts in the index: of one
// session (overview.go), of a period (log.go), and for whoever carries on (handover.go).
// Its text is as the transcripts have it, so whoever sends it out must mask it.
package summary

import (
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/usage"
)

// Outcomes is what came of some work, which includes that of its sub-agents.
type Outcomes struct {
	Commits      []Commit      `json:"commits,omitempty"`
	PullRequests []PullRequest `json:"pullRequests,omitempty"`
	LastTests    *TestRun      `json:"lastTests,omitempty"`
	// ActiveSeconds is 0 if it is unknown. Sub-agents add none, since their parent waits for them.
	ActiveSeconds int64        `json:"activeSeconds,omitempty"`
	Usage         usage.Totals `json:"usage"`
}

// Commit is a parse.Commit and the session that made it.
type Commit struct {
	parse.Commit
	Source
}

// PullRequest is a parse.PullRequest and the session that opened it.
type PullRequest struct {
	parse.PullRequest
	Source
}

// TestRun is a parse.TestRun and the session that ran it.
type TestRun struct {
	parse.TestRun
	Source
}

// Source says which call did something.
type Source struct {
	Session string `json:"session"` // its key
	Link    string `json:"link"`    // the call's address on the site
}

// sourceOf also gives a place with no time of its own that of its turn.
func sourceOf(s *catalog.Session, at *parse.Place) Source {
	if i, found := s.Turn(at.Turn); found && at.Time.IsZero() {
		at.Time = time.Unix(s.Outline[i].Unix, 0)
	}
	return Source{s.Key, s.TurnURL(at.Turn, at.Seq)}
}

// Active is 0 if it is unknown.
func (o *Outcomes) Active() time.Duration { return time.Duration(o.ActiveSeconds) * time.Second }

// distribute adds each outcome of a session to the Outcomes that choose returns for it, unless that is nil.
func distribute(s *catalog.Session, made parse.Outcomes, choose func(parse.Place) *Outcomes) {
	for _, commit := range made.Commits {
		source := sourceOf(s, &commit.Place)
		if to := choose(commit.Place); to != nil {
			to.Commits = append(to.Commits, Commit{commit, source})
		}
	}
	for _, pull := range made.PullRequests {
		source := sourceOf(s, &pull.Place)
		if to := choose(pull.Place); to != nil {
			to.PullRequests = append(to.PullRequests, PullRequest{pull, source})
		}
	}
	if made.LastTests != nil {
		run := *made.LastTests
		source := sourceOf(s, &run.Place)
		if to := choose(run.Place); to != nil {
			to.addTests(&TestRun{run, source})
		}
	}
}

// addTests keeps the later run. Of two with one time, the one added last counts.
func (o *Outcomes) addTests(run *TestRun) {
	if run != nil && (o.LastTests == nil || !run.Time.Before(o.LastTests.Time)) {
		o.LastTests = run
	}
}

func (o *Outcomes) add(other *Outcomes) {
	o.Commits, o.PullRequests = append(o.Commits, other.Commits...), append(o.PullRequests, other.PullRequests...)
	o.addTests(other.LastTests)
	o.ActiveSeconds += other.ActiveSeconds
	o.Usage = o.Usage.Plus(other.Usage)
}

// sort puts the commits of a session and its sub-agents in the order in which they were made.
func (o *Outcomes) sort() {
	slices.SortStableFunc(o.Commits, func(a, b Commit) int { return a.Time.Compare(b.Time) })
	slices.SortStableFunc(o.PullRequests, func(a, b PullRequest) int { return a.Time.Compare(b.Time) })
}

// NewCommits leaves out the commits that are no new work: those of a rebase, and one
// that the next replaces under the same subject, as an amend does. It counts the former.
func (o *Outcomes) NewCommits() (commits []Commit, rebased int) {
	for _, commit := range o.Commits {
		switch last := len(commits) - 1; {
		case commit.Rebased:
			rebased++
		case last >= 0 && commit.Subject != "" && commits[last].Subject == commit.Subject:
			commits[last] = commit
		default:
			commits = append(commits, commit)
		}
	}
	return commits, rebased
}
