package catalog

import (
	"cmp"
	"slices"
	"time"

	"turnlog/parse"
)

// Wait is a call or question at which a session stands.
type Wait struct {
	Session       *Session
	parse.Pending // Since is always set
	// Stale says that the wait is over a day old, or that its client is gone.
	// Such a wait is folded away and not counted.
	Stale bool
}

// Few formats record that their client was closed, so mostly age has to tell.
const (
	staleAfter = 24 * time.Hour
	// IdleAfter is how long after its last write a session stops counting as under way.
	IdleAfter = 10 * time.Minute
)

// Waits lists what waits for the person across all sessions, newest first.
func (c *Snapshot) Waits(now time.Time) []Wait {
	var waits []Wait
	for _, s := range c.unfinished() {
		waits = append(waits, s.Waits(now)...)
	}
	slices.SortStableFunc(waits, func(a, b Wait) int { return b.Since.Compare(a.Since) })
	return waits
}

// Waits lists what one session stands at.
func (s *Session) Waits(now time.Time) []Wait {
	var waits []Wait
	for _, pending := range s.Pending {
		pending.Since = cmp.Or(pending.Since, s.Modified)
		waits = append(waits, Wait{s, pending, now.Sub(pending.Since) > staleAfter || s.abandoned()})
	}
	return waits
}

// abandoned reports whether the session's client is known to be gone. A process
// id in a folder that came from another machine means nothing here.
func (s *Session) abandoned() bool {
	return s.Archive != "" || s.Process == parse.ProcessGone || s.Local && s.Process > 0 && processGone(s.Process)
}

// Activity is what a session's agent is doing.
type Activity int

const (
	Idle         Activity = iota
	Working               // a turn is under way, and was written to lately
	MaybeWaiting          // a call has no result: it runs, or waits for approval
	Waiting               // the transcript records a wait
)

// Activity says what the session's agent is doing, as far as its file shows.
func (s *Session) Activity(now time.Time) Activity {
	activity := Idle
	// On Windows, a file that is held open keeps its old time.
	written := now.Sub(s.Modified) < IdleAfter || now.Sub(s.UpdatedAt).Abs() < IdleAfter
	// Copying an old transcript gives it a new time too, but no new record.
	if s.Working && !s.abandoned() && written && now.Sub(s.UpdatedAt) < staleAfter {
		activity = Working
	}
	for _, wait := range s.Waits(now) {
		switch {
		case wait.Stale:
		case wait.Certain:
			return Waiting
		default:
			activity = MaybeWaiting
		}
	}
	return activity
}

// AnyActive reports whether some session's Activity is not Idle.
func (c *Snapshot) AnyActive(now time.Time) bool {
	return slices.ContainsFunc(c.unfinished(), func(s *Session) bool { return s.Activity(now) != Idle })
}
