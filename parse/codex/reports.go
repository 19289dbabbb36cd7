package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// report is the client's structured account of a finished call. It is either
// the twin of a call by the model, or the only trace of one made by a script.
type report struct {
	id, tool string
	failed   bool
	exitCode *int
	// facts fills in what the report knows better than the call's arguments.
	facts func(item *parse.Item, cwd string)
	// arguments and output are decoded only if the report is all there is.
	arguments, output func() string
	images            []parse.Image
}

// reportIn reads a record as a report, if it is one.
func reportIn(rec record) (report, bool) {
	body := rec.body
	status := body.text("status")
	rep := report{
		id:        cmp.Or(body.text("call_id"), body.text("id")),
		failed:    status == "failed" || status == "declined" || body.get("success") == "false",
		facts:     func(*parse.Item, string) {},
		arguments: func() string { return "" },
		output:    func() string { return "" },
	}
	switch rec.kind {
	case "CommandExecution", "exec_command_end":
		rep.readCommand(body)
	case "FileChange", "patch_apply_end":
		rep.readPatch(body)
	case "McpToolCall", "mcp_tool_call_end", "DynamicToolCall", "dynamic_tool_call_response":
		rep.readServerCall(rec)
	case "WebSearch", "web_search_end":
		rep.readBuiltIn("web_search", body)
	case "ImageView", "view_image_tool_call":
		rep.tool = "view_image"
		rep.facts = func(item *parse.Item, cwd string) { item.Paths = []string{resolve(cwd, body.text("path"))} }
	case "ImageGeneration", "image_generation_end":
		rep.readBuiltIn("image_generation", body)
	case "Extension":
		rep.readBuiltIn(cmp.Or(body.text("kind"), "extension"), body)
	case "CollabAgentToolCall", "collab_agent_spawn_end", "collab_agent_interaction_end", "collab_waiting_end", "collab_close_end", "collab_resume_end":
		rep.readAgentCall(rec)
	default:
		return report{}, false
	}
	return rep, true
}

func (rep *report) readCommand(body object) {
	rep.tool, rep.exitCode = "exec_command", body.get("exit_code").integer()
	rep.failed = rep.failed || rep.exitCode != nil && *rep.exitCode != 0
	rep.arguments = func() string { return commandLine(body.get("command")) }
	rep.output = func() string {
		return cmp.Or(body.text("aggregated_output"), joinLines([]string{body.text("stdout"), body.text("stderr")}))
	}
	rep.facts = func(item *parse.Item, cwd string) {
		dir := resolve(cwd, body.text("cwd"))
		if item.Name != "write_stdin" && item.Command == "" && len(item.Edits) == 0 {
			describeCommand(&call{item: item, cwd: dir}, body.get("command"))
		}
		item.Paths = nil
		for _, part := range body.get("parsed_cmd").objects() {
			if part.text("type") == "read" && part.text("path") != "" {
				item.Paths = append(item.Paths, resolve(dir, part.text("path")))
			}
		}
	}
}

func (rep *report) readPatch(body object) {
	rep.tool = "apply_patch"
	rep.output = func() string { return joinLines([]string{body.text("stdout"), body.text("stderr")}) }
	rep.facts = func(item *parse.Item, cwd string) {
		if edits := editsInChanges(body.object("changes"), cwd); len(edits) > 0 {
			item.Edits = edits
		}
	}
}

// readServerCall reads a call to an MCP server, or to the program that embeds Codex.
func (rep *report) readServerCall(rec record) {
	invocation, result := rec.body, rec.body.object("result")
	if rec.body.has("invocation") {
		invocation = rec.body.object("invocation")
	}
	problem := cmp.Or(result.text("Err"), rec.body.text("error"), rec.body.object("error").text("message"))
	if result.has("Ok") {
		result = result.object("Ok")
	}
	texts, images := rec.parts(cmp.Or(result.get("content"), rec.body.get("content_items")))
	rep.tool, rep.images = cmp.Or(invocation.text("tool"), "mcp"), images
	rep.failed = rep.failed || problem != "" || result.get("isError") == "true"
	rep.arguments = func() string { return string(invocation.get("arguments")) }
	rep.output = func() string {
		if structured := result.get("structuredContent"); len(texts) == 0 && !structured.isNull() {
			return string(structured)
		}
		return cmp.Or(joinTexts(texts, "\n"), problem)
	}
	rep.facts = func(item *parse.Item, _ string) {
		if server := invocation.text("server"); server != "" {
			item.Subject = mcpSubject(server, invocation.object("arguments"))
		}
	}
}

func (rep *report) readBuiltIn(tool string, body object) {
	rep.tool = tool
	subject := cmp.Or(subjectOf(body), subjectOf(body.object("action")), body.get("revised_prompt").preview())
	rep.facts = func(item *parse.Item, _ string) { item.Subject = cmp.Or(item.Subject, subject) }
	rep.arguments = func() string {
		if action := body.get("action"); action.isObject() {
			return string(action)
		}
		return subject
	}
	rep.output = func() string {
		var results []string
		for _, result := range body.get("results").objects() {
			results = append(results, joinTexts([]value{result.get("title"), result.get("url"), result.get("snippet")}, "\n"))
		}
		return strings.TrimSpace(strings.Join(results, "\n\n"))
	}
}

func (rep *report) readAgentCall(rec record) {
	body := rec.body
	rep.readBuiltIn(cmp.Or(body.text("tool"), strings.TrimSuffix(rec.kind, "_end")), body)
	child := body.kept("new_thread_id")
	if rep.tool == "spawn_agent" {
		child = strings.Clone(cmp.Or(body.get("receiver_thread_ids").texts()...))
	}
	describe := rep.facts
	rep.facts = func(item *parse.Item, cwd string) {
		describe(item, cwd)
		item.Child = cmp.Or(child, item.Child)
	}
}
