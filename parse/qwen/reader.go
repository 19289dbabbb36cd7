package qwen

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// reader holds what earlier lines of a session mean for later ones.
type reader struct {
	src *parse.Source
	b   *parse.Builder

	subagent bool
	prompts  []prompt // those that have not been rewound
	command  string   // a custom command, whose text is the next prompt

	asked   bool       // the model has been sent something, and has not replied
	counted bool       // an event has given the tokens of the reply that comes next
	open    []openCall // the calls of the latest response that have no result
}

// prompt is a place to which the person can rewind.
type prompt struct {
	parentUUID string
	ref        parse.Ref // none for one that a fork has copied
}

func (r *reader) Record(line *parse.Record) {
	line.Time = line.Get("timestamp").Time()
	r.notePlace(line)
	kind := line.Text("type")
	if origin := line.Object("forkedFrom"); origin != nil {
		if r.b.ForkedFrom = origin.Clone("sessionId"); kind == "user" {
			r.prompts = append(r.prompts, prompt{parentUUID: line.Clone("parentUuid")})
		}
		return
	}
	r.b.SetBranch(line.Text("gitBranch"))
	switch parts := line.Get("message").Get("parts").Objects(); kind {
	case "user":
		r.user(line, parts)
	case "assistant":
		r.reply(line, parts)
	case "tool_result":
		r.results(line, parts)
	case "system":
		r.system(line, line.Object("systemPayload"))
	default:
		r.b.AddUnknown(line, kind, "")
	}
}

// notePlace reads what every line repeats. Those of a sub-agent have the id of the main session.
func (r *reader) notePlace(line *parse.Record) {
	b := r.b
	if b.ID == "" && line.IsTrue("isSidechain") && line.Text("agentId") != "" {
		b.ID, b.Parent, r.subagent = subagentID(line.Text("agentId")), line.Clone("sessionId"), true
	} else if b.ID == "" {
		b.ID = line.Clone("sessionId")
	}
	if b.Cwd == "" {
		b.Cwd = line.Clone("cwd")
	}
	b.AddFolder(line.Text("cwd"))
}

var notInFileName = regexp.MustCompile(`[^\w-]`)

// subagentID returns the name of a sub-agent's file, without its ending.
func subagentID(agentID string) string {
	return "agent-" + notInFileName.ReplaceAllString(agentID, "_")
}

// bookkeeping has the records that repeat others, or hold only the client's state.
var bookkeeping = []string{
	"agent_bootstrap", "agent_launch_prompt", "agent_session_ready", "at_command", "attribution_snapshot", "background_task_completed",
	"branch_checkpoint", "file_history_snapshot", "goal_turn_end", "managed_session_commit_v1", "managed_session_event_v1", "managed_session_header_v1",
	"session_artifact_event", "session_artifact_snapshot", "session_model", "session_source", "session_sources_snapshot", "user_text_elements",
}

func (r *reader) system(line *parse.Record, payload lazyjson.Object) {
	switch subtype := line.Text("subtype"); subtype {
	case "ui_telemetry":
		r.event(line, payload.Object("uiEvent"))
	case "custom_title":
		r.b.Title = payload.Clone("customTitle")
	case "parent_session":
		r.b.Parent = payload.Clone("parentSessionId")
	case "slash_command":
		r.slashCommand(line, payload)
	case "chat_compression":
		r.b.AddNotice(line, "compaction", summaryIn(payload.Get("compressedHistory")))
		r.counted = false
	case "rewind":
		r.rewind(line.Text("parentUuid"))
	case "turn_result":
		if r.stop(); payload.Text("state") == "cancelled" {
			r.b.AddNotice(line, "interrupted", "")
		}
	case "agent_retry", "goal_state", "omni_recall":
		r.b.AddMeta(line, parse.Label(subtype), line.Get("systemPayload").Display())
	default:
		if !slices.Contains(bookkeeping, subtype) {
			r.b.AddUnknown(line, "system/"+subtype, "")
		}
	}
}

// stop notes that whatever the agent was doing is over.
func (r *reader) stop() { r.b.Working, r.asked, r.open = false, false, nil }

// rewind withdraws the prompt that followed a record, and all after it.
func (r *reader) rewind(to string) {
	for i, p := range slices.Backward(r.prompts) {
		if p.parentUUID != to {
			continue
		}
		for _, dropped := range r.prompts[i:] {
			if dropped.ref.Exists() {
				dropped.ref.SetWithdrawn(true)
			}
		}
		r.prompts = r.prompts[:i]
		break
	}
	r.stop()
}

var withHeadings = parse.Headings(
	"Primary request and intent", "Key technical concepts", "Files and code sections", "Errors and fixes", "Problem solving", "All user messages",
	"Pending tasks", "Current work", "Next step", "Overall goal", "Key knowledge", "File system state", "Recent actions", "Current plan")

// summaryIn returns the summary that a compressed history has. One that only lost its old outputs has none.
func summaryIn(history lazyjson.Value) string {
	for message := range history.Elements() {
		for part := range message.Get("parts").Elements() {
			if summary := parse.TaggedToLast(part.Get("text").Text(), "state_snapshot"); summary != "" {
				return withHeadings(summary)
			}
		}
	}
	return ""
}

func (r reader) Finish() {
	b := r.b
	for _, call := range r.open {
		call.ref.Wait(waitFor(call.ref.Item()))
	}
	b.Unlisted = b.OnlyMetadata()
	if !r.subagent {
		b.AddResume("qwen --resume %s", b.ID)
		return
	}
	meta := b.SidecarJSON(filepath.Join(filepath.Dir(r.src.Path), parse.Stem(r.src.Path)+".meta.json")).Object()
	b.Title, b.AutoApproves = meta.Clone("description"), meta.Text("resolvedApprovalMode") == "yolo"
	if parent := meta.Text("parentAgentId"); parent != "" {
		b.Parent = subagentID(parent)
	}
	b.Working = b.Working && cmp.Or(meta.Text("status"), "running") == "running"
}
