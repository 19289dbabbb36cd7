package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// outcome is the result of a call, out of the client's wrapping.
type outcome struct {
	text     string
	images   []parse.Image
	exitCode *int
	failed   bool
	handle   string // by which the model can poll what is still running
	aborted  bool
}

func processHandle(id string) string { return "process " + id }
func cellHandle(id string) string    { return "cell " + id }

func (o *outcome) exited(code *int) {
	if code != nil {
		o.exitCode, o.failed = code, o.failed || *code != 0
	}
}

// readOutput unwraps the text that a tool gave back to the model.
func readOutput(text string) outcome {
	if strings.HasPrefix(text, "{") {
		if wrapper := lazyjson.Value(text).Object(); wrapper.Get("output").IsString() && wrapper.Get("metadata").IsObject() {
			o := outcome{text: wrapper.Text("output")}
			o.exited(wrapper.Get("metadata").Get("exit_code").OptionalInt())
			o.failed = o.failed || o.text == "aborted"
			return o
		}
	}
	if o, ok := readHeader(text); ok {
		return o
	}
	if _, rest, ok := strings.Cut(text, "\n"); ok && strings.HasPrefix(text, "Wall time") {
		text = rest
	}
	return outcome{text: text, failed: parse.HasAnyPrefix(text, failures...), aborted: strings.HasPrefix(text, "aborted")}
}

// failures are how the client's own complaints begin. Outputs have no flag.
var failures = []string{
	"aborted", "apply_patch verification failed", "collab spawn failed", "command timed out", "err: ", "exec command rejected",
	"exec_command failed", "execution error", "failed in sandbox", "failed to parse function arguments", "patch rejected",
	"rejected by user", "tool call error", "unable to locate image", "unsupported call", "unsupported custom tool call",
	"user cancelled MCP tool call", "user rejected MCP tool call", "write_stdin failed",
}

var headerOpenings = []string{"Exit code: ", "Chunk ID: ", "Wall time", "Command: ", "Process ", "Script "}

// readHeader reads the lines above the first "Output:". What follows is the
// command's own text, however much it looks like a header.
func readHeader(text string) (o outcome, ok bool) {
	if !parse.HasAnyPrefix(text, headerOpenings...) {
		return outcome{}, false
	}
	header, output, found := strings.Cut(text, "\nOutput:")
	if !found || output != "" && output[0] != '\n' {
		return outcome{}, false
	}
	o.text = strings.TrimPrefix(output, "\n")
	for line := range strings.SplitSeq(header, "\n") {
		last := line[strings.LastIndexByte(line, ' ')+1:]
		switch strings.TrimSuffix(line, last) {
		case "Exit code: ", "Process exited with code ":
			o.exited(parse.ExitCode(last))
		case "Process running with session ID ":
			o.handle = processHandle(last)
		case "Script running with cell ID ":
			o.handle = cellHandle(last)
		case "Script ":
			o.failed = last == "failed"
		}
	}
	return o, true
}

// unwrapMCP replaces a server's result, saved as JSON, by its text and images.
func (o *outcome) unwrapMCP(rec *record) {
	if !parse.HasAnyPrefix(o.text, `[{"`, `{"content":`) {
		return
	}
	content := lazyjson.Embedded(o.text)
	result := content.Object()
	texts, images := rec.parts(cmp.Or(result.Get("content"), content))
	if len(texts)+len(images) == 0 || len(texts)+len(images) < len(cmp.Or(result.Get("content"), content).Array()) {
		return // JSON of the tool's own
	}
	o.text, o.images = joinTexts(texts, "\n"), append(o.images, images...)
	o.failed = o.failed || result.Get("isError") == "true"
}
