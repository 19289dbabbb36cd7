package gemini

import (
	"github.com/tidwall/jsonc"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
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

// ReadSettings returns the JSON of a file that may hold comments. It is empty
// if the file cannot be read, since the client then goes by its defaults too.
func ReadSettings(path string) lazyjson.Value {
	text, _ := (&parse.Source{Path: path}).Text()
	return lazyjson.Parse(string(jsonc.ToJSON([]byte(text))))
}
