package gemini

import (
	"turnlog/parse"
)

// Qwen Code began as a fork of Gemini CLI, and still has its tools, settings and parts of
// a message. Its reader therefore uses Attach, FileEdits, ReadSettings and SetShellOutput.

// forkReply is the type of a reply in its first releases, which otherwise wrote the same document.
const forkReply = "qwen"

// SetShellOutput fills in a command's output from the model's copy of it, and from the person's if there is one.
func SetShellOutput(output *parse.Item, report, display string) {
	run := readShellReport(report, display)
	output.Content, output.ExitCode, output.Failed = run.output, run.exitCode, output.Failed || run.failed()
}
