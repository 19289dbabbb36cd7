package cline

import (
	"cmp"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// result is what a call returned, without the client's words for the model.
type result struct {
	*parse.Record
	text     string
	images   []parse.Image
	failed   bool
	exitCode *int
}

// How the clients open the text of a result.
var (
	skippedCall = []string{"Skipping tool ", "Tool was interrupted and not executed", "Tool ["}
	failures    = append([]string{
		"The tool execution failed", "The user denied this operation", "Changes were rejected by the user", "Unable to apply diff",
		"Task was interrupted before this tool call", "Command was cancelled", "Command terminated by signal", "Command execution blocked",
		"The command was terminated after exceeding", "File does not exist at path", "Error executing command",
	}, skippedCall...)
	failurePattern = regexp.MustCompile(`^(Access to .* is blocked by the \.\w+ignore|<files>\s*<file><path>.*</path><(error>|status>Denied)|File: .*\n(Error: |Status: Denied))`)
)

const approvalWithWords = "The user approved this operation and provided"

// readResult reads the content of a tool_result block.
func readResult(from *parse.Record, tool string, content lazyjson.Value) *result {
	if content.IsString() { // the client may have turned any of the forms below into one
		if inner := lazyjson.Embedded(content.Text()); isBatch(inner) || isBlocks(inner) {
			content = inner
		}
	}
	if isBatch(content) {
		return batchResult(from, tool, content)
	}
	body, _ := readBody(from, content)
	text := body.Text()
	if content.IsObject() {
		text = string(content)
	}
	_, text, _ = cutLabel(text)
	r := textResult(from, tool, text)
	r.images = body.Images
	return r
}

func firstElement(list lazyjson.Value) lazyjson.Value {
	for element := range list.Elements() {
		return element
	}
	return ""
}

func isBlocks(content lazyjson.Value) bool {
	first := firstElement(content).Object()
	return first.Text("type") == "text" && first.Has("text")
}

// isBatch reports whether content is a {query, result, error, success}, or a list with one for each command or file of a call.
func isBatch(content lazyjson.Value) bool {
	entry := cmp.Or(firstElement(content), content).Object()
	return entry.Has("query") && entry.Has("success")
}

var batchExit = regexp.MustCompile(`^\[?Command exited with code (-?\d+)\]?\n*`)

// batchResult heads each part with its command or file, if there are several.
func batchResult(from *parse.Record, tool string, content lazyjson.Value) *result {
	entries := content.Objects()
	if entries == nil {
		entries = []lazyjson.Object{content.Object()}
	}
	r, parts := &result{Record: from}, make([]string, len(entries))
	for i, entry := range entries {
		body, _ := readBody(from, entry.Get("result"))
		text, problem := cmp.Or(body.Text(), string(lazyjson.Embedded(string(entry.Get("result"))))), entry.Text("error")
		if len(body.Images) > 0 {
			text = body.Text()
		}
		if match := batchExit.FindStringSubmatch(cmp.Or(problem, text)); match != nil && tool == runCommands {
			r.exitCode = cmp.Or(r.exitCode, parse.ExitCode(match[1]))
			if len(entries) == 1 {
				text, problem = batchExit.ReplaceAllString(text, ""), ""
			}
		}
		if !strings.Contains(text, problem) {
			text = parse.JoinPresent("\n", text, problem)
		}
		if parts[i] = strings.TrimRight(text, "\n"); len(entries) > 1 {
			heading := entry.Text("query") + ":"
			if tool == runCommands {
				heading = "$ " + entry.Text("query")
			}
			parts[i] = parse.JoinPresent("\n", heading, parts[i])
		}
		r.images, r.failed = append(r.images, body.Images...), r.failed || entry.Get("success").IsFalse()
	}
	if r.text = strings.Join(parts, "\n\n"); tool == runCommands && !r.failed {
		r.exitCode = new(0)
	}
	return r
}

// commandStatus matches what Cline, and then what Roo Code, says before a command's output.
var commandStatus = regexp.MustCompile(`^Command (?:executed\.|executed successfully \(exit code (0)\)\.|failed with exit code (-?\d+)\.|` +
	`executed in terminal.*?(?:\n?Exit code: (?:(-?\d+)|<.*>)))(?:\nOutput:\n?|\s*$)`)

// instructions matches what Cline appends to the result of an edit: the whole file, and how to go on from it.
var instructions = regexp.MustCompile(`(?s)\s*(?:Here is the full, updated content of the file[^\n]*\n+)?<final_file_content path=.*</final_file_content>(?:\s*(?:IMPORTANT: For any|Please note:\n(?:\d\.[^\n]*\n)*)[^\n]*)?\n*`)

func textResult(from *parse.Record, tool, text string) *result {
	r := &result{Record: from}
	if first, rest, _ := strings.Cut(text, "\n\n"); strings.HasPrefix(first, `{"status":"approved"`) {
		text = rest // the person's words are a row of their own
	}
	if text = r.unwrapJSON(tool, text); tool == executeCommand {
		if match := commandStatus.FindStringSubmatch(text); match != nil {
			r.text, r.exitCode = text[len(match[0]):], parse.ExitCode(cmp.Or(match[1:]...))
			r.failed = parse.IsFailure(r.exitCode)
			return r
		}
	}
	start := text[:min(len(text), 1000)]
	r.failed = r.failed || parse.HasAnyPrefix(text, failures...) || failurePattern.MatchString(start) ||
		tool == executeCommand && strings.HasPrefix(text, "Command executed in terminal") && strings.Contains(start, "Process terminated by signal") ||
		isEdit(tool) && strings.Contains(start, "<error_details>")
	switch {
	case r.failed && strings.Contains(start, "<error>"):
		text = strings.TrimSpace(parse.TaggedToLast(text, "error"))
	case isEdit(tool):
		text = strings.TrimSpace(instructions.ReplaceAllString(text, "\n\n"))
	}
	r.text = text
	return r
}

// unwrapJSON reads the objects in which Roo Code reports a failure, and a session a refusal or a sub-agent's answer.
func (r *result) unwrapJSON(tool, text string) string {
	fields := lazyjson.Embedded(text).Object()
	switch status := fields.Text("status"); {
	case status == "denied" && (fields.Has("message") || fields.Has("feedback")):
		r.failed = true
		return parse.JoinPresent("\n", "The user denied this operation.", fields.Text("feedback"))
	case status == "error" && fields.Has("message"):
		r.failed = true
		return parse.JoinPresent("\n", fields.Text("message"), fields.Text("path"), fields.Text("error"))
	case len(fields) == 1 && fields.Get("error").IsString():
		return fields.Text("error")
	case tool == spawnAgent && fields.Has("text"):
		return fields.Text("text")
	}
	return text
}
