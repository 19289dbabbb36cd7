package views

import (
	"cmp"
	"time"

	"turnlog/search/catalog"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// A page lists this many waits of each kind, and says how many more there are.
const maxWaits = 50

// Patience is how long a call that merely has no result is taken to be running.
// Until then it gets no box in its session, which would flash by with every
// command, and no notification.
const Patience = 20 * time.Second

// IsEarly reports whether it is too soon to make much of a wait.
func IsEarly(wait catalog.Wait, now time.Time) bool {
	return !wait.Certain && !wait.Question && now.Sub(wait.Since) < Patience
}

func waitCaveat(wait catalog.Wait) string {
	switch {
	case wait.Stale:
		return "It is over a day old or its client is gone, so it was probably abandoned."
	case wait.Certain:
		return "Answer it in " + wait.Session.AgentLabel + ", which may take a minute to save that you did."
	case wait.Question:
		return "The transcript shows a question with no answer. Answer it in " + wait.Session.AgentLabel + "."
	}
	return "The transcript shows only a call with no result, so it may just be running."
}

func waitGist(wait catalog.Wait) string {
	return display.Label(cmp.Or(wait.Command, wait.Reason, wait.Tool))
}

func waitLink(wait catalog.Wait, options transcript.Options) string {
	return options.Unsearched().Link(wait.Session.TurnURL(wait.Turn, wait.Seq))
}

// waitKey tells a wait from all others for as long as it lasts.
func waitKey(wait catalog.Wait) string {
	return wait.Session.Key + "-" + transcript.Position{Turn: wait.Turn, Seq: wait.Seq}.ID()
}
