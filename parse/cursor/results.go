package cursor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// result is what a tool answered.
type result struct {
	text            string
	printed         bool // text is what a command printed
	images          []parse.Image
	exitCode        *int
	failed, refused bool
	feedback        string // the person's words with a refusal
	diff            string
	child           string
	todos, answers  lazyjson.Value
}

const rejectedText = "Rejected."

// failures are the names of the outcomes other than "success".
var failures = []string{
	"failure", "error", "rejected", "timeout", "spawnError", "permissionDenied", "readPermissionDenied", "writePermissionDenied",
	"fileNotFound", "notFile", "fileBusy",
}

// readResult reads a tool's own fields, or an object that has them under the name of the outcome.
func readResult(fields lazyjson.Object) (r result) {
	outcome := ""
	if i := slices.IndexFunc(fields, func(m lazyjson.Member) bool {
		return m.IsObject() && (m.Key == "success" || slices.Contains(failures, m.Key))
	}); i >= 0 {
		outcome, fields = fields[i].Key, fields[i].Object()
	}
	r = result{
		text:     resultText(fields),
		printed:  fields.Has("interleavedOutput") || fields.Has("stdout") || fields.Has("stderr"),
		exitCode: cmp.Or(fields.Get("exitCodeV2").OptionalInt(), fields.Get("exitCode").OptionalInt()),
		failed:   slices.Contains(failures, outcome) || fields.IsTrue("isError"),
		refused:  outcome == "rejected",
		diff:     cmp.Or(fields.Text("diffString"), diffOfChunks(fields.Get("diff").Get("chunks"))),
		child:    fields.Text("agentId"),
		todos:    cmp.Or(fields.Get("finalTodos"), fields.Get("todos")),
		answers:  fields.Get("answers"),
	}
	switch {
	case r.refused:
		r.text, r.feedback = rejectedText, fields.Text("reason")
	case r.failed && r.text == "" && outcome != "failure":
		r.text = outcome
	case outcome == "success" && r.exitCode == nil && fields.Has("command") && !fields.Has("shellId"): // which a background command has
		r.exitCode = new(0)
	}
	return r
}

// bookkeeping are the fields of results that tell a reader nothing, or that are shown in another way.
var bookkeeping = []string{
	"beforeContentId", "afterContentId", "diff", "diffString", "isApplied", "shouldAutoFixLints", "fileWasCreated", "linesAdded", "linesRemoved",
	"totalLinesInFile", "totalLines", "numCharactersInRequestedRange", "contents", "path", "command", "workingDirectory", "executionTime",
	"exitCode", "exitCodeV2", "rejected", "notInterrupted", "endedReason", "resultingWorkingDirectory", "effectiveSandboxPolicy", "isRunningInBackground",
	"shellId", "success", "finalTodos", "initialTodos", "todos", "readyTaskIds", "wasMerge", "needsInProgressTodos", "agentId", "answers",
}

// resultText returns a result as its reader would want it, or as JSON if it has no rule here.
func resultText(fields lazyjson.Object) string {
	if text := cmp.Or(
		firstText(fields, "output", "interleavedOutput"), parse.JoinPresent("\n", fields.Text("stdout"), fields.Text("stderr")),
		firstText(fields, "contents", "content", "markdown", "resultForModel", "message", "error", "errorMessage"),
	); text != "" || fields.Has("output") || fields.Has("stdout") || fields.Has("interleavedOutput") {
		return text
	}
	var lines []string
	switch {
	case fields.Has("workspaceResults"):
		for workspace := range fields.Get("workspaceResults").Parts() {
			lines = append(lines, matchLines(cmp.Or(workspace.Value.Get("value"), workspace.Value))...)
		}
		return cmp.Or(strings.Join(lines, "\n"), "No matches.")
	case fields.Has("codeResults"):
		for found := range fields.Get("codeResults").Elements() {
			block := found.Get("codeBlock").Object()
			lines = append(lines, parse.JoinPresent("\n", block.Text("relativeWorkspacePath"), strings.Trim(block.Text("contents"), "\n"))+"\n")
		}
	case fields.Has("references"): // of a web search
		for _, page := range fields.Get("references").Objects() {
			lines = append(lines, parse.JoinPresent("\n", page.Text("title"), page.Text("url"), page.Text("chunk")))
		}
		return strings.Join(lines, "\n\n")
	case fields.Has("linterErrorsByFile"):
		for _, file := range fields.Get("linterErrorsByFile").Objects() {
			for problem := range file.Get("errors").Elements() {
				lines = append(lines, fmt.Sprintf("%s:%d: %s", file.Text("relativeWorkspacePath"), problem.Get("range", "startPosition", "line").Int(), problem.Get("message").Text()))
			}
		}
		return cmp.Or(strings.Join(lines, "\n"), "No problems.")
	case fields.Has("files") || fields.Has("directories"):
		lines = fileNames(fields.Get("files"))
		for dir := range fields.Get("directories").Elements() {
			lines = append(lines, fileNames(dir.Get("files"))...)
		}
	case fields.Get("result").IsString(): // of an MCP server, as JSON once more
		return cmp.Or(resultText(embedded(fields.Get("result")).Object()), fields.Text("result"))
	case fields.Get("content").IsArray():
		for part := range fields.Get("content").Elements() {
			lines = append(lines, cmp.Or(part.Get("text").Text(), part.Get("text", "text").Text()))
		}
	}
	if text := parse.JoinPresent("\n", lines...); text != "" {
		return text
	}
	if rest := slices.DeleteFunc(slices.Clone(fields), func(m lazyjson.Member) bool { return slices.Contains(bookkeeping, m.Key) }); len(rest) > 0 {
		return string(rest.JSON())
	}
	return ""
}

func fileNames(files lazyjson.Value) (names []string) {
	for file := range files.Elements() {
		names = append(names, cmp.Or(file.Text(), firstText(file.Object(), "relPath", "uri", "name")))
	}
	return names
}

// matchLines returns what a search found in one folder, as grep prints it.
func matchLines(found lazyjson.Value) []string {
	lines := fileNames(found.Get("files", "files"))
	for _, file := range found.Get("count", "counts").Objects() {
		lines = append(lines, fmt.Sprint(file.Text("file"), ":", file.Get("count").Int()))
	}
	for _, file := range found.Get("content", "matches").Objects() {
		lines = append(lines, file.Text("file"))
		for _, match := range file.Get("matches").Objects() {
			separator := ":"
			if match.IsTrue("isContextLine") {
				separator = "-"
			}
			lines = append(lines, fmt.Sprint(match.Get("lineNumber").Int(), separator, match.Text("content")))
		}
	}
	return lines
}

// diffOfChunks returns the hunks of the editor's own diffs, whose lines have a space after their mark.
func diffOfChunks(chunks lazyjson.Value) string {
	var diff strings.Builder
	for _, chunk := range chunks.Objects() {
		number := func(key string) int64 { return chunk.Get(key).Int() }
		oldStart := number("oldStart")
		if number("oldLines") == 0 && oldStart == 1 {
			oldStart = 0 // as a unified diff gives an empty file
		}
		fmt.Fprintf(&diff, "@@ -%d,%d +%d,%d @@\n", oldStart, number("oldLines"), number("newStart"), number("newLines"))
		for line := range strings.Lines(chunk.Text("diffString")) {
			line = strings.TrimRight(line, "\r\n") + "\n"
			mark := " "
			if parse.HasAnyPrefix(line, "+", "-", " ") {
				mark, line = line[:1], strings.TrimPrefix(line[1:], " ")
			}
			diff.WriteString(mark + line)
		}
	}
	return diff.String()
}
