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
	State         WaitState
	// Due is when a Running call will count as a likely wait. It is zero if it never will.
	Due time.Time
}

// WaitState says whether the person is needed.
type WaitState int

const (
	Counted WaitState = iota // the wait is certain or likely
	Running                  // the call has no result yet, and nothing suggests that it waits
	Stale                    // the wait is over a day old, or its client is gone
)

// Few formats record that their client was closed, so mostly age has to tell.
const (
	staleAfter = 24 * time.Hour
	// IdleAfter is how long after its last write a session stops counting as under way.
	IdleAfter = 10 * time.Minute
)

// Waits lists the calls and questions at which all sessions stand, newest first.
func (c *Snapshot) Waits(now time.Time) []Wait {
	var waits []Wait
	for s := range c.unfinished.Scan {
		waits = append(waits, c.WaitsOf(s, now)...)
	}
	slices.SortStableFunc(waits, func(a, b Wait) int { return b.Since.Compare(a.Since) })
	return waits
}

// InState returns those of the waits that are in one state.
func InState(waits []Wait, state WaitState) []Wait {
	return slices.DeleteFunc(slices.Clone(waits), func(w Wait) bool { return w.State != state })
}

// WaitsOf lists what one session stands at. It goes by the times inside the transcript,
// since copying an old file gives that a new time.
func (c *Snapshot) WaitsOf(s *Session, now time.Time) []Wait {
	if len(s.Pending) == 0 {
		return nil
	}
	// A sub-agent runs in its parent's process and mode, which its own file seldom records.
	family := append(c.Parents(s), s)
	abandoned := slices.ContainsFunc(family, (*Session).abandoned)
	unattended := slices.ContainsFunc(family, func(s *Session) bool { return s.Scripted })
	neverAsks := unattended || slices.ContainsFunc(family, func(s *Session) bool { return s.AutoApproves })

	var waits []Wait
	for _, pending := range s.Pending {
		// A call starts to run when the one before it has ended, which is the transcript's last record.
		quietSince := later(pending.Since, s.UpdatedAt)
		if pending.Since.IsZero() && now.Sub(quietSince) < staleAfter {
			quietSince = later(quietSince, s.Modified)
		}
		pending.Since = cmp.Or(pending.Since, s.UpdatedAt)
		wait, isOver := Wait{Session: s, Pending: pending}, abandoned || now.Sub(pending.Since) > staleAfter
		switch {
		case pending.Certain || pending.Question && !unattended:
		case neverAsks || pending.LikelyAfter == 0:
			if wait.State = Running; isOver || now.Sub(quietSince) > max(IdleAfter, pending.LikelyAfter) {
				continue
			}
		case now.Sub(quietSince) < pending.LikelyAfter:
			wait.State, wait.Due = Running, quietSince.Add(pending.LikelyAfter)
		}
		if isOver {
			wait.State, wait.Due = Stale, time.Time{}
		}
		waits = append(waits, wait)
	}
	// The calls behind a wait are not running.
	if slices.ContainsFunc(waits, func(w Wait) bool { return w.State == Counted }) {
		return slices.DeleteFunc(waits, func(w Wait) bool { return w.State == Running })
	}
	return waits
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// abandoned reports whether the session's client is known to be gone. A process
// id in a folder that came from another machine means nothing here.
func (s *Session) abandoned() bool {
	return s.Archive != "" || s.process == parse.ProcessGone || s.Local && s.process > 0 && processGone(int(s.process))
}

// Activity is what a session's agent is doing.
type Activity int

const (
	Idle          Activity = iota
	Working                // a turn is under way, and was written to lately
	LikelyWaiting          // a call has had no result for longer than it would run
	Waiting                // the transcript records a wait or a question
)

// Activity says what a session's agent is doing, as far as its file shows.
func (c *Snapshot) Activity(s *Session, now time.Time) Activity {
	activity := Idle
	// On Windows, a file that is held open keeps its old time.
	written := now.Sub(s.Modified) < IdleAfter || now.Sub(s.UpdatedAt).Abs() < IdleAfter
	// Copying an old transcript gives it a new time too, but no new record.
	if s.Working && len(s.Pending) == 0 && !s.abandoned() && written && now.Sub(s.UpdatedAt) < staleAfter {
		activity = Working
	}
	for _, wait := range c.WaitsOf(s, now) {
		switch {
		case wait.State == Running:
			activity = max(activity, Working)
		case wait.State == Stale:
		case wait.Certain || wait.Question:
			return Waiting
		default:
			activity = LikelyWaiting
		}
	}
	return activity
}

// NextChange returns how soon time alone may change an Activity or a Wait, if it can.
func (c *Snapshot) NextChange(now time.Time) (soonest time.Duration, can bool) {
	soonest = time.Minute
	for s := range c.unfinished.Scan {
		can = can || c.Activity(s, now) != Idle
		for _, wait := range c.WaitsOf(s, now) {
			if !wait.Due.IsZero() {
				soonest = min(soonest, wait.Due.Sub(now))
			}
		}
	}
	return soonest, can
}
