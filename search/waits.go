package search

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
	idleAfter  = 10 * time.Minute
)

// Waits lists what waits for the person across all sessions, newest first.
func (l *Library) Waits(now time.Time) []Wait {
	var waits []Wait
	for _, s := range l.Sessions() {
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
	return s.Kept || s.Process == parse.ProcessGone || s.local && s.Process > 0 && processGone(s.Process)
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
	// Copying an old transcript gives it a new time too, but no new record.
	if s.Working && !s.abandoned() && now.Sub(s.Modified) < idleAfter && now.Sub(s.UpdatedAt) < staleAfter {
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
