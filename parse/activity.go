package parse

import (
	"slices"
	"strings"
	"time"

	"turnlog/parse/shell"
)

// No agent records how long a call waited for its approval. So a step that takes longer than
// its kind does by itself is taken to have waited, or the machine to have slept, and counts as a usual one.
var (
	responseStep = step{longest: 15 * time.Minute, usual: 30 * time.Second}
	commandStep  = step{longest: 10*time.Minute + 30*time.Second, usual: 30 * time.Second} // most agents stop one after ten minutes
	subAgentStep = step{longest: time.Hour, usual: 5 * time.Minute}
	quickStep    = step{longest: 10 * time.Second, usual: time.Second}
	toolStep     = step{longest: 2 * time.Minute, usual: 5 * time.Second}
	answerStep   = step{} // the person's own time
)

type step struct{ longest, usual time.Duration }

func (s step) plus(other step) step { return step{s.longest + other.longest, s.usual + other.usual} }

func (s step) active(took time.Duration) time.Duration {
	if took > s.longest {
		return s.usual
	}
	return took
}

// ActiveTime returns how long the agent worked on the turn, without the time in which it waited
// for the person. It is 0 if the items have no times of their own, or are a fork's copies.
func (t *Turn) ActiveTime() (active time.Duration) {
	var clock time.Time
	var untimed step // the steps since then, if the agent gives them no times of their own
	resting := false // the agent's last item was a reply
	for i := range t.Items {
		item := &t.Items[i]
		switch {
		case item.Copied:
		case !item.Timestamp.After(clock):
			if item.Type == ToolOutput && (item.Timestamp.IsZero() || item.Timestamp.Equal(t.StartedAt)) {
				untimed = untimed.plus(responseStep).plus(t.stepTo(i, true))
			}
		case clock.IsZero() || item.Type == Meta && item.Notice && resting: // a notice, such as the end of a background task, may start it again
			clock = item.Timestamp
		case item.Type != Meta && (item.Type != TokenCount || item.Usage.HasCounts()):
			if took := item.Timestamp.Sub(clock); took < time.Second {
				active += took // so short a step counts in full, whatever its call
			} else {
				active += untimed.plus(t.stepTo(i, took > quickStep.longest)).active(took)
			}
			clock, untimed = item.Timestamp, step{}
		}
		if item.Type != Meta && item.Type != TokenCount {
			resting = item.Type == Assistant
		}
	}
	return active
}

// stepTo says what the agent was doing just before an item.
func (t *Turn) stepTo(index int, slow bool) step {
	const maxCallDistance = 200
	output := &t.Items[index]
	if output.Type != ToolOutput {
		return responseStep
	}
	for i := index - 1; i >= max(0, index-maxCallDistance); i-- {
		if call := &t.Items[i]; call.Type == ToolCall && call.CallID == output.CallID {
			return stepOf(call, output, slow)
		}
	}
	return toolStep
}

// stepOf reads a command only if the step may have been slow, since all commands count alike otherwise.
func stepOf(call, output *Item, slow bool) step {
	switch {
	case call.Proposal != nil || len(call.Questions) > 0 || output.Failed && call.ExitCode == nil && isRefusal(output.Content):
		return answerStep
	case call.Child != "":
		return subAgentStep
	case slow && call.Command != "" && call.Polls == "" && isQuick(call.Command):
		return quickStep
	case call.Command != "" || call.Polls != "":
		return commandStep
	case len(call.Edits)+len(call.Paths)+len(call.Plan) > 0:
		return quickStep
	}
	return toolStep
}

// isQuick reports whether a line only looks at files or moves them. A git command that may run hooks or use the network is not.
func isQuick(line string) bool {
	return !slices.ContainsFunc(shell.Split(line), func(c shell.Command) bool {
		if c.Program == "git" {
			return c.Has("commit", "push", "pull", "fetch", "clone", "rebase", "bisect", "submodule")
		}
		return !slices.Contains([]string{"cd", "ls", "cat", "head", "tail", "grep", "rg", "sed", "wc", "sort", "echo", "pwd", "mkdir", "mv", "chmod", "which"}, c.Program)
	})
}

// isRefusal goes by the words with which agents tell the model that the person said no.
func isRefusal(output string) bool {
	start := strings.ToLower(output[:min(len(output), 200)])
	return strings.Contains(start, "user") && (strings.Contains(start, "reject") || strings.Contains(start, "denied") || strings.Contains(start, "cancel"))
}
