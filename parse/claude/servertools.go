package claude

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// serverResult reads the result of a tool that ran on the server, such as the
// advisor or a web search. It is a block of the same response as its call.
func (r *reader) serverResult(rec *record, block lazyjson.Object) {
	content := block.Get("content")
	result := content.Object()
	output := rec.Item(parse.ToolOutput, serverText(content))
	output.CallID, output.ExitCode = block.Text("tool_use_id"), result.Get("return_code").OptionalInt()
	output.Failed = block.IsTrue("is_error") || result.Has("error_code") || parse.IsFailure(output.ExitCode)
	if call := r.b.Call(output.CallID); !call.Exists() || !call.Answered() { // a later line may repeat the block
		r.b.Add(output)
	}
}

// serverText returns what can be read of a result, which each tool shapes in its own way.
func serverText(content lazyjson.Value) string {
	if content.IsArray() {
		var lines []string
		for _, part := range content.Objects() {
			lines = append(lines, cmp.Or(part.Text("text"), parse.JoinPresent(" ", part.Text("title"), part.Text("url"))))
		}
		return parse.JoinPresent("\n", lines...)
	}
	result := content.Object()
	switch document := result.Object("content").Object("source"); {
	case result.Has("error_code"):
		return parse.JoinPresent(": ", parse.Label(result.Text("error_code")), result.Text("error_message"))
	case result.Has("encrypted_content") || strings.Contains(result.Text("type"), "redacted"):
		return "The server sent this result encrypted."
	case result.Has("stdout") || result.Has("stderr"):
		return parse.JoinPresent("\n", result.Text("stdout"), result.Text("stderr"))
	case document.Text("type") == "text":
		return parse.JoinPresent("\n\n", result.Text("url"), document.Text("data"))
	}
	return cmp.Or(result.Text("text"), result.Text("url"), content.Display())
}
