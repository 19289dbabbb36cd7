package crush

import (
	"cmp"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

func arguments(call *parse.Item) lazyjson.Object { return lazyjson.Embedded(call.Content).Object() }

func (r *reader) addCall(p part, messageID string) {
	item := p.Item(parse.ToolCall, p.Text("input"))
	item.Name, item.CallID = p.Text("name"), r.b.UniqueCallID(p.Text("id"))
	describe(&item, r.b.Cwd)
	if item.Name == "agent" || item.Name == "agentic_fetch" {
		item.Child = messageID + "$$" + p.Text("id")
	}
	call := r.b.AddCall(item)
	if r.open[p.Text("id")] = call; p.IsTrue("finished") {
		r.waiting = append(r.waiting, call)
	}
}

// describe fills in the common facts that a call's arguments give.
func describe(call *parse.Item, cwd string) {
	args := arguments(call)
	name := args.Text("file_path")
	switch tool := call.Name; {
	case tool == "bash":
		call.Command = args.Text("command")
	case tool == "view":
		call.Paths = parse.PathList(cwd, name)
	case (tool == "edit" || tool == "multiedit") && name != "":
		call.Edits = []parse.Edit{parse.EditFromReplacements(parse.ResolvePath(cwd, name), args, "old_string", "new_string")}
	case tool == "write" && name != "":
		call.Edits = []parse.Edit{parse.Overwrite(parse.ResolvePath(cwd, name), args.Text("content"))}
	case tool == "grep" || tool == "glob":
		call.Subject = parse.SearchSubject(args, args.Text("path"), args.Text("include"))
	case tool == "todos":
		call.Plan = parse.ReadPlan(args.Get("todos"), "content")
	case tool == "question":
		call.SetQuestions(args)
	default:
		call.Subject = cmp.Or(parse.CallSubject(args), parse.SubjectOf(args.Get("symbol")))
	}
}

// waitFor describes the wait at a call without a result. Only a question is known not to be running.
func waitFor(call *parse.Item) parse.Pending {
	if call.Name == "question" {
		return parse.Pending{Certain: true, Question: true, Reason: parse.QuestionText(arguments(call))}
	}
	return parse.Pending{}
}

func (r *reader) addResult(p part) {
	output := p.Item(parse.ToolOutput, p.Text("content"))
	output.Name, output.CallID, output.Failed = p.Text("name"), p.Text("tool_call_id"), p.IsTrue("is_error")
	if mediaType := p.Text("mime_type"); strings.HasPrefix(mediaType, "image/") && p.Text("data") != "" {
		output.Images = []parse.Image{p.Image(mediaType, p.Text("data"))}
	}
	if ref := r.open[output.CallID]; ref.Exists() {
		call := ref.Item()
		if output.CallID = call.CallID; !output.Failed {
			readResult(call, &output, lazyjson.Embedded(p.Text("metadata")).Object())
		}
	}
	r.b.Add(output)
}

// readResult takes the wrapping off an output, and gives the call what only the result tells.
func readResult(call, output *parse.Item, metadata lazyjson.Object) {
	switch call.Name {
	case "bash", "job_output":
		readExit(output)
	case "view":
		output.Content = unwrapped(output.Content, "file")
	case "edit", "multiedit", "write":
		if output.Content = unwrapped(output.Content, "result"); len(call.Edits) == 1 {
			call.Edits[0] = appliedEdit(call.Edits[0], metadata)
		}
	case "question":
		readAnswers(call, output.Content)
	}
}

// unwrapped keeps what follows the tags, such as a language server's findings.
func unwrapped(text, tag string) string {
	inside, opened := strings.CutPrefix(text, "<"+tag+">\n")
	end := strings.LastIndex(inside, "</"+tag+">")
	if !opened || end < 0 {
		return text
	}
	return strings.TrimRight(inside[:end]+strings.TrimLeft(inside[end+len(tag)+len("</>"):], "\n"), "\n")
}

var exitLine = regexp.MustCompile(`^(?:Exit code (\d+)|Command was aborted before completion)$`)

// readExit finds a failure in the last line of a command's output, since the result is not marked as an error.
func readExit(output *parse.Item) {
	text := output.Content
	if start := strings.LastIndex(text, "\n<cwd>"); start >= 0 && strings.HasSuffix(text, "</cwd>") {
		text = text[:start]
	}
	text = strings.Trim(text, "\n")
	last := strings.LastIndexByte(text, '\n') + 1
	if match := exitLine.FindStringSubmatch(text[last:]); match != nil && match[1] != "0" {
		if output.Failed, output.ExitCode = true, parse.ExitCode(match[1]); output.ExitCode != nil {
			text = strings.TrimRight(text[:last], "\n")
		}
	}
	output.Content = text
}

// appliedEdit has line numbers, and leaves out the steps of a multiedit that did not match.
func appliedEdit(asked parse.Edit, metadata lazyjson.Object) parse.Edit {
	edit := asked
	if diff := metadata.Text("diff"); diff != "" {
		if edit = parse.EditFromDiff(asked.Path, diff); strings.HasPrefix(edit.Diff, "@@ -0,0 ") {
			edit.Op = parse.OpCreate
		}
	} else if metadata.Has("old_content") || metadata.Has("new_content") {
		edit = parse.EditFromContents(asked.Path, metadata.Text("old_content"), metadata.Text("new_content"))
		edit.Op = asked.Op
	}
	return edit
}

var (
	questionLine = regexp.MustCompile(`(?m)^Q\d+: `)
	answerLine   = regexp.MustCompile(`(?m)^User (answered|selected|provided): (.*)`)
)

// readAnswers reads the paragraph for each question, which names the chosen options by their ids.
func readAnswers(call *parse.Item, output string) {
	asked, paragraphs := arguments(call).Get("questions").Objects(), questionLine.Split(output, -1)[1:]
	for i := range min(len(paragraphs), len(call.Questions)) {
		labels := map[string]string{}
		for _, choice := range cmp.Or(asked[i].Get("choices"), asked[i].Get("options")).Objects() {
			labels[choice.Text("id")] = choice.Text("label")
		}
		var answers []string
		for _, match := range answerLine.FindAllStringSubmatch(paragraphs[i], -1) {
			if match[1] != "selected" {
				answers = append(answers, match[2])
				continue
			}
			for _, id := range lazyjson.Embedded(match[2]).Texts() {
				answers = append(answers, cmp.Or(labels[id], id))
			}
		}
		call.Questions[i].SetAnswers(answers...)
	}
}
