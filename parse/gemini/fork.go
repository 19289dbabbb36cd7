package gemini

import (
	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Qwen Code began as a fork of Gemini CLI, and still has its tools and its parts of a
// message. This file is what the reader of that agent uses of this one.

// forkReply is the type of a reply in its first releases, which otherwise wrote the same document.
const forkReply = "qwen"

// Attach gives an item the pictures among the parts of a record, and names any other data in its text.
func Attach(record *parse.Record, item *parse.Item, parts []lazyjson.Object) {
	(&entry{Record: record}).attach(item, parts)
}

// SetShellOutput fills in a command's output from the model's copy of it, and from the person's if there is one.
func SetShellOutput(output *parse.Item, report, display string) {
	run := readShellReport(report, display)
	output.Content, output.ExitCode, output.Failed = run.output, run.exitCode, output.Failed || run.failed()
}
