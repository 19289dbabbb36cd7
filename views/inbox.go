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

// GracePeriod is how long a call that merely has no result is taken to be running.
// Until then it gets no box in its session, which would flash by with every
// command, and no notification.
const GracePeriod = 20 * time.Second

// InGracePeriod reports whether a wait is uncertain and younger than the GracePeriod.
func InGracePeriod(wait catalog.Wait, now time.Time) bool {
	return !wait.Certain && !wait.Question && now.Sub(wait.Since) < GracePeriod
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

func waitSummary(wait catalog.Wait) string {
	return display.Label(cmp.Or(wait.Command, wait.Reason, wait.Tool))
}

func waitLink(wait catalog.Wait, options transcript.Options) string {
	return options.Unsearched().Link(wait.Session.TurnURL(wait.Turn, wait.Seq))
}

// waitKey tells a wait from all others for as long as it lasts.
func waitKey(wait catalog.Wait) string {
	return wait.Session.Key + "-" + transcript.Position{Turn: wait.Turn, Seq: wait.Seq}.ID()
}
