package vscode

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
)

// output is what came of a call.
type output struct {
	source   *node // nil if nothing was recorded
	pieces   []string
	images   []parse.Image
	failed   bool
	exitCode *int
}

func (o *output) text() string { return strings.Join(o.pieces, "\n") }

func (o *output) add(text string) {
	if text != "" {
		o.pieces = append(o.pieces, text)
	}
}

func (o *output) isEmpty() bool { return len(o.pieces) == 0 && len(o.images) == 0 }

// readOutput takes the best of the places in which a result may stand: the
// terminal's own text has the colours, and the rounds have everything else whole.
func (c *call) readOutput() output {
	var out output
	var result *node
	if c.round != nil {
		result = c.round.result
	}
	details := c.part.get("resultDetails")
	out.add(firstOf(c.data.get("terminalCommandOutput", "text"), c.data.get("result")).str())
	if out.isEmpty() && result.exists() {
		out.source = result
		out.addContent(result.get("content"))
	}
	if out.isEmpty() {
		out.addDetails(details)
	}
	if out.isEmpty() {
		out.add(c.data.get("output").str())
	}

	problem := c.part.get("resultError")
	if message := firstOf(problem.get("message"), problem).str(); message != "" && !strings.Contains(out.text(), message) {
		out.add(message)
	}
	if code, known := c.data.get("terminalCommandState", "exitCode").integer(); known {
		out.exitCode = &code
	} else if c.dataKind() == "terminal" {
		out.exitCode = reportedExitCode(result)
	}
	out.failed = problem.exists() && !problem.isFalse() && problem.raw != `""` || details.get("isError").isTrue() ||
		parse.IsFailure(out.exitCode) || c.reportsFailure(out.text())
	if refusal := c.approval.refusal(); refusal != "" {
		if out.failed = true; out.isEmpty() {
			out.add(refusal)
		}
	}
	if out.source == nil && (!out.isEmpty() || out.exitCode != nil) {
		out.source = c.part
	}
	return out
}

// reportsFailure reads the words in which Copilot tells the model of a failure
// that it flags nowhere else.
func (c *call) reportsFailure(text string) bool {
	if parse.HasAnyPrefix(text, "ERROR while calling tool", "ERROR: Your input to the tool was invalid") {
		return true
	}
	if !c.edits() || strings.Contains(text, "successfully") {
		return false
	}
	return slices.ContainsFunc(strings.Fields(strings.ToLower(firstLine(text))), func(word string) bool {
		return slices.Contains([]string{"failed", "error", "invalid"}, strings.TrimRight(word, ":.,"))
	})
}

// reportedExitCode finds the status in the last line of what the model was
// told, for the releases that save it nowhere else.
func reportedExitCode(result *node) *int {
	var told output
	told.addContent(result.get("content"))
	text := strings.TrimSpace(told.text())
	if status, found := strings.CutPrefix(text[strings.LastIndexByte(text, '\n')+1:], "Command exited with code "); found {
		return parse.ExitCode(status)
	}
	return nil
}

// addContent reads a result as the model got it. The parts are told apart by
// shape, because their $mid numbers have shifted between releases.
func (o *output) addContent(content *node) {
	for part := range content.items() {
		switch value, mediaType := part.get("value"), part.get("mimeType").str(); {
		case value.isString():
			o.add(value.str())
		case value.exists():
			var text strings.Builder
			writePromptTree(&text, value.get("node"), 0)
			o.add(text.String())
		case strings.Contains(mediaType, "/"): // others are hints for the model's cache
			o.addBinary(mediaType, part.get("data"))
		}
	}
}

// maxTreeDepth bounds the passes over a result. Real ones are about five deep.
const maxTreeDepth = 40

func writePromptTree(text *strings.Builder, tree *node, depth int) {
	if depth > maxTreeDepth {
		text.WriteString("[nested too deeply to show]")
		return
	}
	if tree.get("lineBreakBefore").isTrue() && text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
		text.WriteByte('\n')
	}
	text.WriteString(tree.get("text").str())
	for child := range tree.get("children").items() {
		writePromptTree(text, child, depth+1)
	}
}

// addDetails reads a result as VS Code shows it: a list of places, or of outputs.
func (o *output) addDetails(details *node) {
	for place := range details.items() {
		if line, known := place.get("range", "startLineNumber").integer(); known {
			o.add(fmt.Sprintf("%s:%d", fileOf(place), line))
		} else {
			o.add(fileOf(place))
		}
	}
	outputs := details.get("output")
	o.add(outputs.str())
	if data := outputs.get("base64Data"); data.exists() {
		o.addBinary(outputs.get("mimeType").str(), data)
	}
	for part := range outputs.items() {
		switch value := part.get("value"); {
		case part.get("isText").isTrue():
			o.add(value.str())
		case value.exists():
			o.addBinary(part.get("mimeType").str(), value)
		default:
			o.add(fileOf(part))
		}
	}
}

func (o *output) addBinary(mediaType string, data *node) {
	if image, ok := imageOf(mediaType, data); ok {
		o.images = append(o.images, image)
	} else {
		o.add("[" + cmp.Or(mediaType, "binary") + " data, not shown]")
	}
}

func (r *request) addOutput(c *call) {
	if c.output.source == nil {
		return
	}
	item := c.output.source.Item(parse.ToolOutput, r.wholeOutput(c.output.text()))
	item.CallID, item.Images, item.Failed, item.ExitCode = c.item.CallID, c.output.images, c.output.failed, c.output.exitCode
	item.Timestamp = c.part.get("completedAt").time()
	r.b.Add(item)
}

// savedNote is all that the model is told of a result that Copilot wrote to a file.
var savedNote = regexp.MustCompile(`^Large tool result \(\w+\) written to file\. .* at: (.+content\.(?:txt|json))(?:\n\nData schema found at: .*)?`)

// wholeOutput puts the result in place of such a note, if its file is still there.
func (c *chat) wholeOutput(text string) string {
	note := savedNote.FindStringSubmatch(text)
	if note == nil || c.storage == "" {
		return text
	}
	whole, err := c.b.SavedOutput(filepath.Join(c.storage, "GitHub.copilot-chat", "chat-session-resources"), note[1])
	if err != nil {
		return text
	}
	return whole + text[len(note[0]):]
}
