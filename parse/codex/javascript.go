package codex

import (
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/patch"
)

// scriptLiterals is what a script's string literals show that it means to do. Values
// that it computes are not known.
type scriptLiterals struct {
	tools, commands        []string
	patches                []string // bare, or inside a shell command
	workdir, justification string
	plan                   []parse.Step
}

// readSource picks the tool calls and string literals out of JavaScript.
func readSource(source string) scriptLiterals {
	var (
		found        scriptLiterals
		last, key    string // the latest word or string, and the one before the latest colon
		step, status string
		tools        = map[string]bool{}
	)
	for at := 0; at < len(source); {
		rest, length := source[at:], 1
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "//"):
			length = lengthThrough(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			length = lengthThrough(rest, "*/")
		case c == '"' || c == '\'' || c == '`':
			length, _ = lazyjson.StringEnd(rest, 0)
			if end := strings.IndexByte(rest[:length], '\n'); end >= 0 && c != '`' {
				length = end // the quote was part of a regular expression
				break
			}
			text := strings.TrimSuffix(rest[1:length], rest[:1])
			if last != "String.raw" {
				text = lazyjson.UnescapeJavaScript(text)
			}
			switch {
			case patch.Is(text), key == "cmd" && strings.Contains(text, patch.Begin):
				found.patches = append(found.patches, text)
			case key == "cmd" || key == "command":
				found.commands = append(found.commands, text)
			case key == "workdir":
				found.workdir = text
			case key == "justification":
				found.justification = text
			case key == "step":
				step = text
			case key == "status":
				status = text
			}
			last, key = text, ""
		case c == '\\':
			length = 2
		case c == ':':
			key = last
		case c == '}':
			if step != "" && status != "" {
				found.plan = append(found.plan, parse.NewStep(step, status))
			}
			step, status, key = "", "", ""
		case isWordByte(c):
			for length < len(rest) && isWordByte(rest[length]) {
				length++
			}
			last, key = rest[:length], ""
			if tool, ok := strings.CutPrefix(last, "tools."); ok && !tools[tool] {
				tools[tool], found.tools = true, append(found.tools, tool)
			}
		case c > ' ':
			key = ""
		}
		at += length
	}
	// Other tools, and the script's own data, can use the same keys.
	if !tools["update_plan"] {
		found.plan = nil
	}
	if !tools["exec_command"] && !tools["shell_command"] {
		found.commands = nil
		if !tools["apply_patch"] {
			found.patches = nil
		}
	}
	return found
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c == '.' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// lengthThrough returns the length of text up to and including end, or all of it.
func lengthThrough(text, end string) int {
	if at := strings.Index(text, end); at >= 0 {
		return at + len(end)
	}
	return len(text)
}
