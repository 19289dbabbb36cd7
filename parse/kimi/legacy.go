package kimi

import (
	"cmp"
	"crypto/md5"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// projectLists has the path of each project in kimi-cli's kimi.json, by its MD5.
var projectLists = parse.SharedFile[map[string]string]{Read: func(src *parse.Source) (map[string]string, error) {
	text, err := src.Text()
	paths := map[string]string{}
	for _, project := range lazyjson.Parse(text).Get("work_dirs").Objects() {
		paths[fmt.Sprintf("%x", md5.Sum([]byte(project.Text("path"))))] = project.Clone("path")
	}
	return paths, err
}}

// legacyProject returns the working folder of a session of kimi-cli's, or "".
func legacyProject(path string) string {
	if !claims(path) || !isLegacyProject(parse.Absolute(path), 2) && !isLegacyProject(parse.Absolute(path), 4) {
		return ""
	}
	session := parse.Absolute(locate(path).session)
	paths, _ := projectLists.Get(filepath.Join(session, "..", "..", "..", projectsName))
	name := parse.Ancestor(session, 1)
	return paths[name[strings.LastIndexByte(name, '_')+1:]]
}

func (r *reader) legacyCwd() string { return cmp.Or(legacyProject(r.src.Path), r.src.KeptCwd) }

// legacyRecord reads a line of kimi-cli's: {timestamp, message: {type, payload}}, with the time in seconds.
func (r *reader) legacyRecord(line *parse.Record) {
	r.legacy, line.Time = true, parse.UnixSeconds(line.Get("timestamp"))
	message := line.Object("message")
	for message.Text("type") == "SubagentEvent" {
		wrapper := message.Object("payload")
		call := cmp.Or(wrapper.Text("parent_tool_call_id"), wrapper.Text("task_tool_call_id"))
		if agent := wrapper.Text("agent_id"); agent != "" { // it has a file of its own, with the same events
			r.linkSubAgent(call, agent)
			return
		}
		if ref := r.calls.Get(call); ref.Exists() {
			call = ref.Item().CallID
		}
		line.ParentCallID, message = cmp.Or(call, "sub-agent"), wrapper.Object("event")
	}
	line.Fields = message.Object("payload")
	r.legacyEvent(line, message.Text("type"))
}

func (r *reader) legacyEvent(e *parse.Record, kind string) {
	switch own := e.ParentCallID == ""; kind {
	case "TurnBegin", "SteerInput":
		r.legacyPrompt(e)
	case "ContentPart":
		r.addProse(e, e.Fields)
	case "ToolCall":
		function := e.Object("function")
		r.addCall(e, e.Text("id"), function.Text("name"), function.Text("arguments"), nil)
	case "ToolCallPart":
		r.continueCall(e.Text("arguments_part"))
	case "ToolResult":
		r.legacyResult(e)
	case "StatusUpdate":
		r.legacyCount(e)
	case "ApprovalRequest":
		r.await(e, request{id: e.Clone("id"), Pending: parse.Pending{CallID: e.Clone("tool_call_id"), Tool: e.Clone("sender"), Reason: e.Clone("description")}})
	case "QuestionRequest":
		r.await(e, request{id: e.Clone("id"), Pending: parse.Pending{CallID: e.Clone("tool_call_id"), Question: true, Reason: parse.QuestionText(e.Fields)}})
	case "ApprovalResponse", "ApprovalRequestResolved":
		r.settle(e, e.Text("request_id"), e.Text("response"), e.Text("feedback"))
	case "PlanDisplay":
		if r.lastCall.Exists() && r.lastCall.Item().Name == planTool {
			r.lastCall.Item().Proposal = &parse.Proposal{Text: e.Clone("content")}
		}
	case "CompactionEnd":
		r.b.AddNotice(e, "compaction", "")
		r.b.AddUncounted(e.Item(parse.TokenCount, ""), "the compaction")
	case "Notification":
		r.b.AddNotice(e, "notification", parse.JoinPresent("\n", e.Text("title"), e.Text("body")))
	case "StepInterrupted":
		r.b.AddNotice(e, "interrupted", "")
		fallthrough
	case "TurnEnd":
		if own {
			r.stop()
		}
	case "StepBegin", "CompactionBegin", "MCPLoadingBegin", "MCPLoadingEnd", "HookTriggered":
	case "HookResolved":
		r.b.AddMeta(e, "hook", parse.JoinPresent(": ", e.Text("event"), e.Text("action"), e.Text("reason")))
	default:
		r.b.AddUnknown(e, kind, "")
	}
}

var legacyCommand = regexp.MustCompile(`^/[\w:-]+(\s|$)`)

func (r *reader) legacyPrompt(e *parse.Record) {
	body := r.body(e, e.Get("user_input"))
	item := e.Item(parse.User, body.Text())
	var context []parse.Block
	switch item.Images = body.Images; {
	case e.ParentCallID != "" || r.place.agent != "":
		item.Origin = parse.FromAgent
		context, item.Content = parse.CutBlocks(item.Content, "git-context")
	case strings.HasPrefix(item.Content, "<system-reminder>"):
		item.Origin = parse.FromClient
	case legacyCommand.MatchString(item.Content):
		item.Origin = parse.FromCommand
	}
	if r.b.Add(item); e.ParentCallID == "" {
		r.requests, r.b.Working = nil, true
	}
	for _, block := range context {
		r.b.AddMeta(e, block.Label, block.Text)
	}
}

// continueCall adds a piece of the latest call's arguments, which are described once they are whole.
func (r *reader) continueCall(piece string) {
	if r.lastCall.Exists() {
		call := r.lastCall.Item()
		if call.Content += piece; strings.HasSuffix(piece, "}") {
			r.describe(call, nil)
		}
	}
}

func (r *reader) legacyResult(e *parse.Record) {
	value := e.Object("return_value")
	body, failed := r.body(e, value.Get("output")), value.IsTrue("is_error")
	// The message is for the model, and says little unless the tool failed or printed nothing.
	if text := strings.TrimRight(body.Text(), "\r\n"); failed || text == "" {
		body.Texts = []string{parse.JoinPresent("\n", text, value.Text("message"))}
	}
	call := r.addResult(e, e.Text("tool_call_id"), body, failed)
	if call == nil || len(call.Edits) != 1 || failed {
		return
	}
	// What the client drew has whole lines, and what a written file held before.
	var diff strings.Builder
	for _, block := range value.Get("display").Objects() {
		if block.Text("type") == "diff" && !block.IsTrue("is_summary") {
			diff.WriteString(parse.EditFromFragments("", block.Text("old_text"), block.Text("new_text")).Diff)
		}
	}
	if diff.Len() > 0 {
		call.Edits[0] = parse.EditFromDiff(call.Edits[0].Path, diff.String())
	}
}

func (r *reader) legacyCount(e *parse.Record) {
	if usage := e.Object("token_usage"); usage != nil {
		item := e.Item(parse.TokenCount, "")
		item.ResponseID, item.Usage = e.Text("message_id"), &parse.Usage{
			Input: usage.Get("input_other").Count(), Cached: usage.Get("input_cache_read").Count(),
			CacheWrite: usage.Get("input_cache_creation").Count(), Output: usage.Get("output").Count(),
		}
		r.b.Add(item)
	}
}
