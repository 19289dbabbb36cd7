package parse

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"turnlog/parse/lazyjson"
	"turnlog/parse/shell"
)

// Most agents record no request for approval: a call that waits looks like one that runs.
// These are the times that calls take by themselves, past which a wait is the likelier.
const (
	editTime         = 10 * time.Second // also the margin on a stated time limit
	shortCommandTime = 30 * time.Second
	otherToolTime    = time.Minute
	commandTime      = 2*time.Minute + editTime // the usual time limit of an agent's shell
)

// markLikelyWait sets LikelyAfter on the first of the calls without a result that may need approval.
// Agents run such calls one at a time, so the later ones are only queued. items has the item of each.
func markLikelyWait(all []Pending, items []*Item) {
	for i, call := range items {
		switch name := toolName(call.Name); {
		case call.CallID != "" && slices.ContainsFunc(items, func(inner *Item) bool { return inner.ParentCallID == call.CallID }):
			// It is a sub-agent, and one of its own calls follows.
		case all[i].Certain || call.Child != "" || call.Polls != "" || slices.Contains(blockingTools, name):
			return
		case all[i].Question || neverAsks(call, name):
		default:
			all[i].LikelyAfter = runningTime(call)
			return
		}
	}
}

// These tools of all agents ask for no approval, named as by toolName.
var (
	// blockingTools wait for a sub-agent, a process or a timer.
	blockingTools = []string{
		"task", "agent", "subagent", "runsubagent", "spawnagent", "newtask", "invokeagent", "delegatetoagent",
		"taskoutput", "bashoutput", "agentoutput", "readbash", "readagent", "getterminaloutput", "await", "wait", "waitagent", "sleep",
	}
	readingTools = []string{
		"read", "readfile", "readfiles", "readmanyfiles", "view", "viewimage", "readlints", "geterrors", "diagnostics", "lsp",
		"grep", "rg", "grepsearch", "searchfiles", "searchfilecontent", "codebasesearch", "searchcodebase", "semanticsearch", "toolsearch",
		"glob", "find", "findpath", "filesearch", "globfilesearch", "ls", "list", "listdir", "listdirectory", "listfiles",
		"todowrite", "todoread", "taskcreate", "taskupdate", "tasklist", "taskget", "think", "reportintent",
	}
)

// toolName gives Read_File and readFile one spelling.
func toolName(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func neverAsks(call *Item, name string) bool {
	return call.Command == "" && len(call.Edits) == 0 && (len(call.Paths)+len(call.Plan) > 0 || slices.Contains(readingTools, name))
}

// runningTime returns how long a call can be expected to run at most.
func runningTime(call *Item) time.Duration {
	arguments := call.Arguments()
	switch {
	case len(call.Edits) > 0:
		return editTime
	case call.Command == "":
		return otherToolTime
	case isQuick(call.Command) || arguments.IsTrue("run_in_background"):
		return editTime
	case arguments.Text("justification") != "": // the model itself asks for approval
		return shortCommandTime
	}
	if limit := timeLimit(arguments); limit > 0 {
		return limit + editTime
	}
	if isShort(call.Command) {
		return shortCommandTime
	}
	return commandTime
}

// timeLimit returns after how long the agent would stop a command, or 0 if the call does not say.
func timeLimit(arguments lazyjson.Object) time.Duration {
	const longestInSeconds, longest = 3600, 24 * time.Hour
	limit := max(arguments.Get("timeout_ms").Int(), arguments.Get("timeout").Int())
	// Agents differ in the unit of "timeout".
	if !arguments.Has("timeout_ms") && limit <= longestInSeconds {
		limit *= 1000
	}
	return time.Duration(min(limit, longest.Milliseconds())) * time.Millisecond
}

// isShort reports whether a line runs only programs that end within seconds as a rule. A commit's hooks may run tests.
func isShort(line string) bool {
	return !slices.ContainsFunc(shell.Split(line), func(c shell.Command) bool {
		return c.Has("commit", "clone", "watch", "--watch") ||
			!slices.Contains([]string{"git", "gh", "rm", "cp", "ln", "touch", "kill", "curl", "cd", "echo", "head", "tail", "grep", "mkdir", "mv"}, c.Program)
	})
}
