package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// report is the client's structured account of a finished call. It either
// repeats a call by the model, or is the only record of one made by a script.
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
func reportIn(rec *record) (report, bool) {
	body := rec.body
	status := body.Text("status")
	rep := report{
		id:        cmp.Or(body.Text("call_id"), body.Text("id")),
		failed:    status == "failed" || status == "declined" || body.Get("success") == "false",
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
		rep.facts = func(item *parse.Item, cwd string) { item.Paths = []string{parse.ResolvePath(cwd, body.Text("path"))} }
	case "ImageGeneration", "image_generation_end":
		rep.readBuiltIn("image_generation", body)
	case "Extension":
		rep.readBuiltIn(cmp.Or(body.Text("kind"), "extension"), body)
	case "CollabAgentToolCall", "collab_agent_spawn_end", "collab_agent_interaction_end", "collab_waiting_end", "collab_close_end", "collab_resume_end":
		rep.readAgentCall(rec)
	default:
		return report{}, false
	}
	return rep, true
}

func (rep *report) readCommand(body lazyjson.Object) {
	rep.tool, rep.exitCode = "exec_command", body.Get("exit_code").OptionalInt()
	rep.failed = rep.failed || parse.IsFailure(rep.exitCode)
	rep.arguments = func() string { return commandLine(body.Get("command")) }
	rep.output = func() string {
		return cmp.Or(body.Text("aggregated_output"), joinLines([]string{body.Text("stdout"), body.Text("stderr")}))
	}
	rep.facts = func(item *parse.Item, cwd string) {
		dir := parse.ResolvePath(cwd, body.Text("cwd"))
		if item.Name != "write_stdin" && item.Command == "" && len(item.Edits) == 0 {
			describeCommand(item, dir, body.Get("command"))
		}
		item.Paths = nil
		for _, part := range body.Get("parsed_cmd").Objects() {
			if part.Text("type") == "read" && part.Text("path") != "" {
				item.Paths = append(item.Paths, parse.ResolvePath(dir, part.Text("path")))
			}
		}
	}
}

func (rep *report) readPatch(body lazyjson.Object) {
	rep.tool = "apply_patch"
	rep.output = func() string { return joinLines([]string{body.Text("stdout"), body.Text("stderr")}) }
	rep.facts = func(item *parse.Item, cwd string) {
		if edits := editsInChanges(body.Object("changes"), cwd); len(edits) > 0 {
			item.Edits = edits
		}
	}
}

// readServerCall reads a call to an MCP server, or to the program that embeds Codex.
func (rep *report) readServerCall(rec *record) {
	invocation, result := rec.body, rec.body.Object("result")
	if rec.body.Has("invocation") {
		invocation = rec.body.Object("invocation")
	}
	problem := cmp.Or(result.Text("Err"), rec.body.Text("error"), rec.body.Object("error").Text("message"))
	if result.Has("Ok") {
		result = result.Object("Ok")
	}
	texts, images := rec.parts(cmp.Or(result.Get("content"), rec.body.Get("content_items")))
	rep.tool, rep.images = cmp.Or(invocation.Text("tool"), "mcp"), images
	rep.failed = rep.failed || problem != "" || result.Get("isError") == "true"
	rep.arguments = func() string { return string(invocation.Get("arguments")) }
	rep.output = func() string {
		if structured := result.Get("structuredContent"); len(texts) == 0 && !structured.IsNull() {
			return string(structured)
		}
		return cmp.Or(joinTexts(texts, "\n"), problem)
	}
	rep.facts = func(item *parse.Item, _ string) {
		if server := invocation.Text("server"); server != "" {
			item.Subject = mcpSubject(server, invocation.Object("arguments"))
		}
	}
}

func (rep *report) readBuiltIn(tool string, body lazyjson.Object) {
	rep.tool = tool
	subject := cmp.Or(subjectOf(body), subjectOf(body.Object("action")), parse.SubjectOf(body.Get("revised_prompt")))
	rep.facts = func(item *parse.Item, _ string) { item.Subject = cmp.Or(item.Subject, subject) }
	rep.arguments = func() string {
		if action := body.Get("action"); action.IsObject() {
			return string(action)
		}
		return subject
	}
	rep.output = func() string {
		var results []string
		for _, result := range body.Get("results").Objects() {
			results = append(results, joinTexts([]lazyjson.Value{result.Get("title"), result.Get("url"), result.Get("snippet")}, "\n"))
		}
		return strings.TrimSpace(strings.Join(results, "\n\n"))
	}
}

func (rep *report) readAgentCall(rec *record) {
	body := rec.body
	rep.readBuiltIn(cmp.Or(body.Text("tool"), strings.TrimSuffix(rec.kind, "_end")), body)
	child := body.Clone("new_thread_id")
	if rep.tool == "spawn_agent" {
		child = strings.Clone(cmp.Or(body.Get("receiver_thread_ids").Texts()...))
	}
	describe := rep.facts
	rep.facts = func(item *parse.Item, cwd string) {
		describe(item, cwd)
		item.Child = cmp.Or(child, item.Child)
	}
}
