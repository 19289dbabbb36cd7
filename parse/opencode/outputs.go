package opencode

import (
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// output is a call's result without the markup that was meant for the model.
func (r *reader) output(c *call) string {
	if c.status == "error" {
		report, _ := splitFailure(c.state.Get("error"))
		// A command that was cut off may have printed something before.
		return parse.JoinPresent("\n", strings.TrimRight(c.metadata.Text("output"), "\n"), c.text(), report)
	}
	switch text := r.wholeOutput(c.text(), slices.Concat(c.metadata, c.state)); {
	case runsShell(c.tool):
		return shellOutput(text)
	case startsSubagent(c.tool):
		return subagentOutput(text)
	case c.tool == "read":
		return fileOutput(text)
	case c.tool == "todowrite" && lazyjson.Embedded(text) != "":
		return "" // the plan again
	case c.tool == "skill":
		return withoutTags(text, "skill_content", "skill_files")
	case editors[c.tool] != nil:
		return withoutTags(text, "diagnostics", "file_diagnostics", "project_diagnostics")
	default:
		return text
	}
}

// splitFailure parts the client's report of a failed call from the words with which the person refused it.
func splitFailure(failure lazyjson.Value) (report, feedback string) {
	const rejected = "The user rejected permission to use this specific tool call"
	_, text := describeFailure(failure)
	if before, words, found := strings.Cut(text, rejected+" with the following feedback: "); found && (before == "" || before == "Error: ") {
		return rejected + ".", words
	}
	// In 2.x the words stand alone. A rule that blocks the call has the same type of error.
	if words := failure.Get("message").Text(); failure.Get("type").Text() == "permission.rejected" && words != "" && !strings.HasPrefix(words, "Permission denied") {
		return rejected + ".", words
	}
	return text, ""
}

func (c *call) text() string {
	texts := []string{c.state.Text("output")}
	for _, block := range c.state.Get("content").Objects() {
		// The exit code is a fact of its own.
		if text := block.Text("text"); text != "Exited with code "+string(c.metadata.Get("exit")) {
			texts = append(texts, text)
		}
	}
	return parse.JoinPresent("\n", texts...)
}

// files returns the pictures and documents in a result.
func (c *call) files() []lazyjson.Object {
	files := c.state.Get("attachments").Objects()
	for _, block := range c.state.Get("content").Objects() {
		if block.Has("mime") {
			files = append(files, block)
		}
	}
	return files
}

// shellOutput keeps what the client added about a time-out or an abort, as text.
func shellOutput(text string) string {
	output, remark := cutShellRemark(text)
	if remark == "" {
		return text
	}
	return output + remark[strings.Index(remark, ">")+1:strings.LastIndexByte(remark, '\n')]
}

// cutShellRemark splits off that addition, with its tags and the line break before them.
func cutShellRemark(text string) (output, remark string) {
	for _, tag := range []string{"bash_metadata", "shell_metadata", "metadata"} {
		if rest, closed := strings.CutSuffix(text, "\n</"+tag+">"); closed {
			if start := strings.LastIndex(rest, "\n<"+tag+">\n"); start >= 0 {
				return text[:start], text[start:]
			}
		}
	}
	return text, ""
}

func subagentOutput(text string) string {
	if parse.HasAnyPrefix(text, "<task ", "task_id:") && strings.Contains(text, "<task_result>") {
		return strings.TrimSpace(parse.TaggedToLast(text, "task_result"))
	}
	if before, _, ok := strings.Cut(text, "\n<task_metadata>\n"); ok {
		return strings.TrimSpace(before)
	}
	return withoutTags(text, "task", "task_error", "subagent")
}

// fileOutput returns the numbered lines of a file, or the entries of a folder.
func fileOutput(text string) string {
	tag := "content"
	switch {
	case strings.HasPrefix(text, "<file>\n"):
		tag = "file"
	case !strings.HasPrefix(text, "<path>"):
		return text
	case parse.Tagged(text, "type") == "directory":
		tag = "entries"
	}
	if !strings.Contains(text, "<"+tag+">") {
		return text
	}
	return strings.Trim(parse.TaggedToLast(text, tag), "\n")
}

var lineOfOneTag = regexp.MustCompile(`^</?(\w+)(?: [^<>]*)?>\n?$`)

// withoutTags removes the lines that hold nothing but one of these tags.
func withoutTags(text string, tags ...string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if line[0] == '<' {
			if match := lineOfOneTag.FindStringSubmatch(line); match != nil && slices.Contains(tags, match[1]) {
				continue
			}
		}
		kept.WriteString(line)
	}
	return strings.TrimSpace(kept.String())
}
