package cline

import (
	"html"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// markupTools are those that a model may call by writing <tool><parameter>value</parameter></tool>
// in its reply. That is not XML: values are not escaped, so only a known name makes a call.
var markupTools = []string{
	"access_mcp_resource", "act_mode_respond", "apply_diff", "apply_patch", "ask_followup_question", "attempt_completion", "browser_action",
	"codebase_search", "condense", "delete_file", "edit_file", "execute_command", "fetch_instructions", "generate_explanation", "generate_image",
	"insert_content", "inspect_site", "list_code_definition_names", "list_files", "load_mcp_documentation", "new_rule", "new_task",
	"plan_mode_respond", "plan_mode_response", "read_file", "replace_in_file", "report_bug", "run_slash_command", "search_and_replace",
	"search_files", "search_replace", "summarize_task", "switch_mode", "update_todo_list", "use_mcp_tool", "use_skill", "use_subagents",
	"web_fetch", "web_search", "write_to_file",
}

// cutMarkup takes the calls out of a reply's text.
func cutMarkup(from *parse.Record, text string) (prose string, calls []*call) {
	var kept strings.Builder
	for {
		before, after, found := strings.Cut(text, "<")
		if kept.WriteString(before); !found {
			return strings.TrimSpace(kept.String()), calls
		}
		tool, inside := openingTag(after)
		if !slices.Contains(markupTools, tool) || !strings.HasPrefix(strings.TrimSpace(inside), "<") {
			kept.WriteByte('<')
			text = after
			continue
		}
		inside, text = cutElement(inside, tool)
		calls = append(calls, &call{Record: from, tool: tool, arguments: parameters(inside)})
	}
}

// openingTag reads "name>", and returns what follows it. The name is empty for any other text.
func openingTag(text string) (name, rest string) {
	name = leadingName(text)
	if rest, closed := strings.CutPrefix(text[len(name):], ">"); closed {
		return name, rest
	}
	return "", text
}

// cutElement splits the text after an opening tag at the closing one. A file's content may
// mention that tag, so it takes the last one before the next element of this name.
func cutElement(text, name string) (inside, after string) {
	closing := "</" + name + ">"
	first := strings.Index(text, closing)
	if first < 0 {
		return text, ""
	}
	rest, _, _ := strings.Cut(text[first:], "<"+name+">")
	end := first + strings.LastIndex(rest, closing)
	return text[:end], text[end+len(closing):]
}

// parameters returns the inside of a call as the JSON object that a native call would have.
func parameters(inside string) lazyjson.Value {
	const most = 32 // each may cost a pass over the rest
	var members []string
	for len(members) < most {
		_, after, found := strings.Cut(inside, "<")
		if !found {
			break
		}
		name, rest := openingTag(after)
		if inside = rest; name != "" {
			var value string
			value, inside = cutElement(rest, name)
			members = append(members, lazyjson.Quote(name)+":"+lazyjson.Quote(parameterValue(name, value)))
		}
	}
	return lazyjson.Value("{" + strings.Join(members, ",") + "}")
}

// parameterValue trims a value as the clients do. Some models escape a command, and the clients undo that.
func parameterValue(name, value string) string {
	switch {
	case name == "content" || name == "search" || name == "replace":
		return strings.TrimSuffix(strings.TrimPrefix(value, "\n"), "\n")
	case name == "command" && strings.Contains(value, "&amp;&amp;"):
		value = html.UnescapeString(value)
	}
	return strings.TrimSpace(value)
}
