package aider

import (
	"fmt"
	"strings"

	"turnlog/parse"
)

// addCall adds a call that is over, with its output if there is any.
func (r *reader) addCall(call parse.Item, name, output string) parse.Ref {
	call.Name, call.CallID = name, fmt.Sprint(r.b.Copy.Of, "/", r.b.Len())
	added := r.b.Add(call)
	if output != "" {
		r.b.Add(parse.Item{Type: parse.ToolOutput, Content: output, CallID: call.CallID, Line: call.Line, Raw: call.Raw})
	}
	return added
}

// addShell adds commands that the model suggested. Aider saves neither their output nor their exit code.
func (r *reader) addShell(from block, padded, answer string) {
	lines := strings.Split(padded, "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	call, output := from.Item(parse.ToolCall, strings.Join(lines, "\n")), ""
	if call.Command, call.Failed = call.Content, !isYes(answer); call.Failed {
		output = "Not run: the answer was no."
	}
	r.addCall(call, "shell", output)
}

// addLint adds the report of each linter that Aider ran after an edit. Only one that found something is written.
func (r *reader) addLint(report block) {
	before, reports, found := strings.Cut("\n"+report.text, "\n"+runningPrefix)
	if !found {
		reports = "\n" + strings.Replace(before, lintHeading, "", 1)
	}
	for one := range strings.SplitSeq(reports, "\n"+runningPrefix) {
		command, output, _ := strings.Cut(one, "\n")
		call := block{line: report.line, source: runningPrefix + one}.Item(parse.ToolCall, command)
		call.Command, call.Origin, call.Failed = command, parse.FromClient, true
		r.addCall(call, "lint", strings.Trim(output, "\n"))
	}
}

func (r *reader) addCommit(notice block) {
	match := commitNotice.FindStringSubmatch(notice.text)
	r.committed[match[1]], r.uncommitted = r.uncommitted, nil
	call := notice.Item(parse.ToolCall, match[2])
	call.Origin, call.Subject, call.Commits = parse.FromClient, parse.Subject(match[2]), []parse.Commit{{Hash: match[1], Subject: match[2]}}
	r.addCall(call, "commit", "")
}
