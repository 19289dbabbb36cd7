package cline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/patch"
)

// row is an entry of what the client displayed: something that it said, or asked.
type row struct {
	*parse.Record
	kind    string
	isAsk   bool
	request *request // the latest that began, at this row or before
	call    *call    // that the row displays, if any
}

// request is one to the model, with all that came of it.
type request struct {
	start *row
	info  lazyjson.Object // its tokens, and in Cline the text that was sent
	rows  []*row          // those that display a call
	calls []*call
	model string // if the messages name it
}

// groupRows divides a task's rows by request.
func groupRows(records []*parse.Record) (rows []*row, requests []*request) {
	current := &request{} // for the rows before the first
	for _, record := range records {
		kind := record.Text("type")
		r := &row{Record: record, kind: record.Text(kind), isAsk: kind == "ask"}
		var last *call
		if len(current.rows) > 0 {
			last = current.rows[len(current.rows)-1].call
		}
		switch r.kind {
		case "api_req_started":
			current = &request{start: r, info: r.details()}
			requests = append(requests, current)
		case "api_req_finished": // held the tokens until late 2024
			current.info = slices.Concat(r.details(), current.info)
		case "command_output", "mcp_server_response":
			if text := strings.Trim(r.Text("text"), "\n"); last != nil && text != "" {
				last.shownOutput = append(last.shownOutput, text)
			}
		case "user_feedback", "resume_task":
			if last != nil && current.rows[len(current.rows)-1].isAsk {
				last.interrupted = true
			}
		default:
			if r.call = r.displayedCall(); r.call != nil {
				if current.start == nil { // the row of its request is lost
					current.start, requests = r, append(requests, current)
				}
				current.rows = append(current.rows, r)
			}
		}
		r.request = current
		rows = append(rows, r)
	}
	return rows, requests
}

// details returns the object that some rows have as their text.
func (r *row) details() lazyjson.Object { return lazyjson.Embedded(r.Text("text")).Object() }

// displayedTools has the tool for each of the names by which rows know them.
var displayedTools = map[string]string{
	"readFile": "read_file", "newFileCreated": "write_to_file", "editedExistingFile": "write_to_file", "appliedDiff": "apply_diff",
	"insertContent": "insert_content", "searchAndReplace": "search_and_replace", "fileDeleted": "delete_file", "deleteFile": "delete_file",
	"listFilesTopLevel": "list_files", "listFilesRecursive": "list_files", "listCodeDefinitionNames": "list_code_definition_names",
	"searchFiles": "search_files", "codebaseSearch": "codebase_search", "webFetch": "web_fetch", "webSearch": "web_search",
	"newTask": newTask, "switchMode": "switch_mode", "updateTodoList": "update_todo_list",
}

// displayedCall returns the call that a row shows, as far as the row tells. A partial row is one that the model was still writing.
func (r *row) displayedCall() *call {
	if r.IsTrue("partial") {
		return nil
	}
	made := func(tool string, pairs ...string) *call {
		var members []string
		for i := 0; i < len(pairs); i += 2 {
			members = append(members, lazyjson.Quote(pairs[i])+":"+lazyjson.Quote(pairs[i+1]))
		}
		return &call{Record: r.Record, tool: tool, arguments: lazyjson.Value("{" + strings.Join(members, ",") + "}")}
	}
	switch r.kind {
	case "command":
		return made(executeCommand, "command", strings.TrimSuffix(r.Text("text"), "REQ_APP"))
	case "browser_action_launch":
		return made("browser_action", "action", "launch", "url", r.Text("text"))
	case "use_mcp_server":
		shown := r.details()
		return made(cmp.Or(shown.Text("type"), "use_mcp_tool"),
			"server_name", shown.Text("serverName"), "tool_name", cmp.Or(shown.Text("toolName"), shown.Text("uri")), "arguments", shown.Text("arguments"))
	case "tool":
	default:
		return nil
	}
	shown := r.details()
	name, path, content := shown.Text("tool"), shown.Text("path"), shown.Text("content")
	c := &call{Record: r.Record, tool: cmp.Or(displayedTools[name], name), arguments: lazyjson.Embedded(r.Text("text"))}
	switch {
	case name == "" || name == "finishTask": // which ends a subtask, and stays its last row
		return nil
	case !isEdit(c.tool):
	case patch.Is(content):
		return made(applyPatch, "input", content, "path", path)
	case name == "newFileCreated":
	case isUnified(content):
		c.diff = content
	case isUnified(shown.Text("diff")):
		c.diff = shown.Text("diff")
	case name == "editedExistingFile" && searchMarker.MatchString(content[:strings.IndexByte(content+"\n", '\n')]):
		return made("replace_in_file", "path", path, "diff", content)
	}
	return c
}

// assignReplies gives each request the calls of the model's reply to it.
func assignReplies(requests []*request, messages []*message) {
	byIndex, byInput := map[int64]int{}, map[string][]int{}
	for i, r := range requests {
		if index := r.start.Get("conversationHistoryIndex"); index.IsNumber() {
			byIndex[index.Int()+2] = i // a request that was lost leaves its place to the next
		}
		if input := r.info.Get("request"); input != "" && r.wasAnswered() {
			key := inputKey(input.Start(inputKeyBytes))
			byInput[key] = append(byInput[key], i)
		}
	}
	next := 0
	for i, m := range messages {
		if !m.isReply {
			continue
		}
		at, found := byIndex[int64(i)]
		switch {
		case found:
		case !m.Time.IsZero():
			after, _ := slices.BinarySearchFunc(requests, m.Time.Add(time.Millisecond), func(r *request, t time.Time) int { return r.start.Time.Compare(t) })
			at = after - 1
		default: // early clients deleted messages to save context, so counting alone would go astray
			for at = next; at < len(requests) && !requests[at].wasAnswered(); at++ {
			}
			if i > 0 {
				candidates := byInput[inputKey(messages[i-1].body.Text())]
				if first, _ := slices.BinarySearch(candidates, next); first < len(candidates) {
					at = candidates[first]
				}
			}
		}
		if at >= 0 && at < len(requests) {
			requests[at].calls = append(requests[at].calls, slices.DeleteFunc(slices.Clone(m.calls), (*call).isReply)...)
			if i > 0 {
				requests[at].model = parse.Tagged(environment(messages[i-1]), "model")
			}
		}
		next = max(next, at+1)
	}
}

const inputKeyBytes = 200

// inputKey shortens the text that a request sent to what tells it from others.
func inputKey(input string) string {
	input, _, _ = strings.Cut(input[:min(len(input), inputKeyBytes)], "<environment_details>")
	return strings.TrimSpace(input)
}

func (r *request) wasAnswered() bool {
	return r.info.Has("tokensOut") || r.info.Has("cancelReason") || len(r.rows) > 0
}

// target is what a call from the messages and one from a row have in common, if they are the same.
func (c *call) target() string {
	args := c.arguments.Object()
	if c.tool == executeCommand {
		return "$" + strings.TrimSpace(args.Text("command"))
	}
	return cmp.Or(pathOf(args), c.tool)
}

// joinCalls adds to the calls of the reply what only the rows tell. If the messages
// lack the reply, the rows' own calls stand in. Next is nil for the task's last request.
func (r *request) joinCalls(next *request) {
	if len(r.calls) == 0 {
		for _, shown := range r.rows {
			r.calls = append(r.calls, shown.call)
		}
		if next != nil {
			input, _, _ := strings.Cut(next.info.Text("request"), "\n\n<environment_details>")
			input, _, _ = strings.Cut(input, "\n\n\n# task_progress")
			answerByLabel(r.calls, &message{Record: next.start.Record, body: parse.Body{Texts: []string{input}}})
		}
		for _, c := range r.calls {
			if c.result == nil && (next != nil || c.interrupted) && c.shownOutput == nil {
				c.result = &result{Record: c.Record, failed: c.interrupted}
			}
		}
	}
	byTarget := map[string][]*call{}
	for _, c := range r.calls {
		byTarget[c.target()] = append(byTarget[c.target()], c)
	}
	for _, shown := range r.rows {
		target := shown.call.target()
		same := byTarget[target]
		if len(same) == 0 {
			shown.call = unanswered(r.calls, func(*call) bool { return true })
			continue
		}
		c := same[0]
		if c.diff = shown.call.diff; c.result == nil && shown.call.shownOutput != nil {
			c.result = &result{Record: shown.Record, text: strings.Join(shown.call.shownOutput, "\n")}
		}
		c.Record = new(*c.Record) // which the calls of one reply may share
		c.Time, shown.call, byTarget[target] = shown.Time, c, same[1:]
	}
}
