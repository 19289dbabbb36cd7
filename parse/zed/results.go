package zed

import (
	"cmp"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

const cancelledText = "Tool canceled by user"

// addResults adds a message's "tool_results": an object by the calls' ids, or earlier a list.
func (t *thread) addResults(message *parse.Record) {
	for part := range message.Get("tool_results").Parts() {
		result := message.Part(part.Value)
		output := result.Item(parse.ToolOutput, "")
		output.Content, output.Images = contentOf(result)
		output.CallID, output.Name, output.Failed = result.Text("tool_use_id"), result.Text("tool_name"), result.IsTrue("is_error")
		if call := t.calls[output.CallID]; call.Exists() {
			output.CallID = call.Item().CallID
			readDetails(call.Item(), &output, result.Object("output"))
		}
		t.b.Add(output)
		t.b.Working = t.b.Working && output.Content != cancelledText
	}
}

// contentOf returns what the model was told: a string, one part, or a list of parts.
func contentOf(result *parse.Record) (text string, images []parse.Image) {
	parts := []lazyjson.Value{result.Get("content")}
	if parts[0].IsArray() {
		parts = parts[0].Array()
	}
	var texts []string
	for _, part := range parts {
		if image := part.Get("Image"); image.IsObject() {
			images = append(images, imageOf(result, image))
		} else {
			texts = append(texts, cmp.Or(part.Get("Text"), part).Display())
		}
	}
	return strings.Join(texts, "\n"), images
}

// readDetails gives a call and its output what the tool saved for the editor, besides the text for the model.
func readDetails(call, output *parse.Item, details lazyjson.Object) {
	switch key := toolKey(call.Name); {
	case call.Command != "":
		readTerminal(call.Command, output)
	case len(call.Edits) == 1 && details.Has("new_text"):
		readEdit(call, details)
	case call.Questions != nil:
		call.Questions[0].SetAnswers(details.Text("selected"))
	case key == "spawn_agent" || key == "subagent":
		call.Child = cmp.Or(details.Clone("session_id"), details.Clone("subagent_session_id"))
		output.Content = cmp.Or(details.Text("output"), details.Text("error"), output.Content)
	case key == "web_search":
		var pages []string
		for _, page := range details.Get("results").Objects() {
			pages = append(pages, parse.JoinPresent("\n", page.Text("title"), page.Text("url"), page.Text("text")))
		}
		output.Content = cmp.Or(strings.Join(pages, "\n\n"), output.Content)
	}
}

// readEdit takes the change from the whole file before and after, which includes what a formatter did on saving.
func readEdit(call *parse.Item, details lazyjson.Object) {
	path, before, after := call.Edits[0].Path, details.Text("old_text"), details.Text("new_text")
	switch diff := details.Text("diff"); {
	case before == "":
		call.Edits[0] = parse.NewFile(path, after)
	case before == after:
		call.Edits, call.Paths = nil, []string{path}
	case diff != "":
		call.Edits[0] = parse.EditFromDiff(path, diff)
	default:
		call.Edits[0] = parse.EditFromContents(path, before, after)
	}
}

var (
	sandboxNotes = regexp.MustCompile(`^(?:Note: .*(?:\n.+)*\n\n)*`)
	exitSentence = regexp.MustCompile(`^Command (?:"" )?failed with exit code (-?\d+)(?: \(shell: .*\))?\.\s*`)
)

// readTerminal takes a command's output out of its fence. How the command ended is only
// in the sentence before that: a non-zero exit is no error to Zed.
func readTerminal(command string, output *parse.Item) {
	notes := sandboxNotes.FindString(output.Content)
	status, printed, remarks := output.Content[len(notes):], "", ""
	if rest, quotes := strings.CutPrefix(status, `Command "`+command+`"`); quotes {
		status = `Command ""` + rest // since the command may have a fence of its own
	}
	if before, after, isFenced := strings.Cut("\n"+status, "\n```\n"); isFenced {
		if end := strings.LastIndex("\n"+after, "\n```"); end >= 0 {
			status, printed, remarks = strings.TrimSpace(before), after[:max(0, end-1)], strings.TrimSpace(after[end+3:])
		}
	}
	switch m := exitSentence.FindStringSubmatch(status); {
	case m != nil:
		status, output.ExitCode, output.Failed = status[len(m[0]):], parse.ExitCode(m[1]), true
	case parse.HasAnyPrefix(status, `Command "`, "Command failed", "Command terminated", "The user stopped"):
		status, output.Failed = strings.Replace(status, `Command "" `, "Command ", 1), true
	case !output.Failed && (status == "" || parse.HasAnyPrefix(status, "Command executed successfully", "Command output too long")):
		output.ExitCode = new(0)
	}
	output.Content = parse.JoinPresent("\n", strings.TrimSpace(notes), status, printed, remarks)
}
