package droid

import (
	"cmp"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/patch"
)

func (r *reader) call(line *parse.Record, block lazyjson.Object) parse.Ref {
	call, args := line.Item(parse.ToolCall, block.Get("input").Display()), block.Object("input")
	call.Name, call.CallID = block.Text("name"), block.Text("id")
	paths := parse.PathList(r.b.Cwd, args.Text("file_path"))
	switch call.Name {
	case "Execute":
		call.Command = args.Text("command")
	case "Read":
		call.Paths = paths
	case "Create":
		for _, path := range paths {
			call.Edits = []parse.Edit{parse.NewFile(path, args.Text("content"))}
		}
	case "Edit", "MultiEdit":
		if changes := args.Get("changes"); changes.IsArray() {
			args = lazyjson.Object{{Key: "edits", Value: changes}}
		}
		for _, path := range paths {
			call.Edits = []parse.Edit{parse.EditFromReplacements(path, args, "old_str", "new_str")}
		}
	case "ApplyPatch":
		call.Edits = patch.Edits(cmp.Or(args.Text("input"), args.Text("patch"), block.Text("input")), r.b.Cwd)
	case "Grep":
		call.Subject = parse.SearchSubject(args, args.Text("glob_pattern"), parse.BaseName(args.Text("path")))
	case "Glob":
		call.Subject = parse.Subject(cmp.Or(args.Text("patterns"), strings.Join(args.Get("patterns").Texts(), ", ")))
	case "LS":
		call.Subject = parse.SubjectOf(args.Get("directory_path"))
	case "TodoWrite":
		call.Plan = append(parse.ReadChecklist(args.Text("todos")), parse.ReadPlan(args.Get("todos"), "content")...) // a list, in early clients
	case "ExitSpecMode":
		call.Subject, call.Proposal = parse.CallSubject(args), &parse.Proposal{Text: args.Clone("plan")}
	case "AskUser":
		if call.Questions = readQuestionnaire(args.Clone("questionnaire")); call.Questions != nil {
			call.Subject = parse.Subject(call.Questions[0].Text)
		}
	default:
		call.Subject = parse.CallSubject(args)
	}
	return r.b.AddCall(call)
}

// questionnaireLine matches the lines of the questions and of their answers: "1. [question] Which?", "[option] This".
var questionnaireLine = regexp.MustCompile(`(?m)^[ \t]*(?:\d+\. *)?\[(question|topic|option|answer)\] *(.*?)(?: *\(multi\))?[ \r]*$`)

func readQuestionnaire(text string) (questions []parse.Question) {
	for _, match := range questionnaireLine.FindAllStringSubmatch(text, -1) {
		switch last := len(questions) - 1; {
		case match[1] == "question":
			questions = append(questions, parse.Question{Text: match[2]})
		case last < 0:
		case match[1] == "topic":
			questions[last].Header = match[2]
		case match[1] == "option":
			questions[last].Options = append(questions[last].Options, parse.Option{Label: match[2]})
		default:
			questions[last].SetAnswers(match[2])
		}
	}
	return questions
}

// waitFor describes a call that has no result. The file does not tell whether it runs or awaits approval.
func waitFor(call *parse.Item) parse.Pending {
	if len(call.Questions) > 0 {
		return parse.Pending{Question: true, Reason: call.Questions[0].Text}
	}
	return parse.Pending{}
}

var (
	exitLine  = regexp.MustCompile(`\s*\[Process exited with code (-?\d+)\]\s*$`)
	exitError = regexp.MustCompile(`^Error: Command failed \(exit code: -?\d+\)\s?`)
	childID   = regexp.MustCompile(`^session_id: ([\w-]+)\s*`)
)

func (r *reader) result(line *parse.Record, block lazyjson.Object) {
	body := line.Body(block.Get("content"))
	output := line.Item(parse.ToolOutput, body.Text())
	if output.Content == "__TOOL_RESULT_PENDING__" {
		return
	}
	output.CallID, output.Images = block.Text("tool_use_id"), body.Images
	output.Failed = block.IsTrue("is_error") || !block.Has("is_error") && strings.HasPrefix(output.Content, "Error: ") // early clients set no flag
	if call := r.b.Call(output.CallID); call.Exists() {
		complete(call.Item(), &output)
	}
	r.b.Add(output)
}

// complete tells a call what its output says, and leaves in the output what is worth reading.
func complete(call, output *parse.Item) {
	text := output.Content
	switch details := lazyjson.Embedded(text).Object(); {
	case call.Name == "Execute":
		end := text[max(0, len(text)-100):]
		if match := exitLine.FindStringSubmatch(end); match != nil {
			output.Content, output.ExitCode = exitError.ReplaceAllString(strings.TrimSuffix(text, match[0]), ""), parse.ExitCode(match[1])
			output.Failed = output.Failed || parse.IsFailure(output.ExitCode)
		}
	case call.Name == "Task":
		if match := childID.FindStringSubmatch(text); match != nil {
			call.Child, output.Content = strings.Clone(match[1]), text[len(match[0]):]
		}
	case call.Proposal != nil:
		output.Failed = output.Failed || details.Get("approved").IsFalse() || strings.Contains(text, "Plan not approved")
		if call.Proposal.Verdict, call.Proposal.Reason = parse.Approved, details.Clone("userComment"); output.Failed {
			call.Proposal.Verdict = parse.Refused
		}
		output.Content = cmp.Or(details.Text("message"), text)
	case call.Questions != nil:
		for i, answered := range readQuestionnaire(text) {
			if i < len(call.Questions) {
				call.Questions[i].Answers = answered.Answers
			}
		}
	case len(call.Edits) > 0 && details != nil:
		output.Failed = output.Failed || details.Get("success").IsFalse()
		if diff := unifiedDiff(details.Get("diffLines")); diff != "" && len(call.Edits) == 1 && call.Edits[0].Op == "" {
			call.Edits[0], output.Content = parse.EditFromDiff(call.Edits[0].Path, diff), "Edited "+call.Edits[0].Path
		}
	}
}

// unifiedDiff reads a list of {type, content, lineNumber{old, new}}. A line with no number stands for those left out between two hunks.
func unifiedDiff(lines lazyjson.Value) string {
	var diff, hunk strings.Builder
	var start, next [2]int64 // on the old and the new side
	endHunk := func() {
		if hunk.Len() > 0 {
			diff.WriteString(parse.HunkHeader(start[0], next[0]-start[0], start[1], next[1]-start[1]) + hunk.String())
			hunk.Reset()
		}
	}
	for _, line := range lines.Objects() {
		at := [2]int64{line.Get("lineNumber").Get("old").Int(), line.Get("lineNumber").Get("new").Int()}
		if at[0] > next[0] || at[1] > next[1] || at == [2]int64{} {
			endHunk()
		}
		if at == [2]int64{} {
			continue
		}
		if shift := next[1] - next[0]; hunk.Len() == 0 {
			start = [2]int64{cmp.Or(at[0], at[1]-shift), cmp.Or(at[1], at[0]+shift)}
			next = start
		}
		sign := map[string]string{"added": "+", "removed": "-"}[line.Text("type")]
		if hunk.WriteString(cmp.Or(sign, " ") + line.Text("content") + "\n"); sign != "+" {
			next[0]++
		}
		if sign != "-" {
			next[1]++
		}
	}
	endHunk()
	return diff.String()
}
