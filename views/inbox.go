package views

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// A page lists this many waits of each kind, and says how many more there are.
const maxWaits = 50

func waitCaveat(wait catalog.Wait) string {
	switch {
	case wait.State == catalog.Stale:
		return "It is over a day old or its client is gone, so it was probably abandoned."
	case wait.Certain:
		return "Answer it in " + wait.Session.AgentLabel + ", which may take a minute to save that you did."
	case wait.Question:
		return "The transcript shows a question with no answer. Answer it in " + wait.Session.AgentLabel + "."
	}
	return "The call has had no result for longer than it would usually run. If you have approved it, it is still running."
}

// waitSubject is what a wait is about, if it is no question.
func waitSubject(wait catalog.Wait) string {
	if wait.Question || wait.Command == "" && strings.HasPrefix(wait.Reason, wait.Tool) {
		return ""
	}
	return cmp.Or(wait.Command, wait.Tool)
}

// waitSummary is the text of a notification, a line for each of the command, the reason and the folder.
func waitSummary(wait catalog.Wait) string {
	return parse.JoinPresent("\n", display.Label(waitSubject(wait)), parse.Excerpt(wait.Reason, 200), waitFolder(wait))
}

func waitFolder(wait catalog.Wait) string {
	if wait.Cwd == "" {
		return ""
	}
	return "in " + parse.Excerpt(wait.Cwd, 300)
}

func waitLink(wait catalog.Wait, options transcript.Options) string {
	return options.Unsearched().Link(wait.Session.TurnURL(wait.Turn, wait.Seq))
}

// waitKey tells a wait from all others for as long as it lasts.
func waitKey(wait catalog.Wait) string {
	return wait.Session.Key + "-" + transcript.Position{Turn: wait.Turn, Seq: wait.Seq}.ID()
}
