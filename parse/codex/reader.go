package codex

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// reader holds what one record of a rollout has to know about earlier ones.
type reader struct {
	src *parse.Source
	b   *parse.Builder

	header     header
	cwd, model string
	unattended bool // the approval policy is never to ask
	enveloped  bool // some line was not bare
	copied     *copiedHistory

	task       *task // the current one; never nil
	tasks      *parse.Table[*task]
	inTask     bool // between task_started and its end
	reviewing  bool
	compaction pairedNotice
	review     parse.Ref // the notice that a reply may yet repeat

	plan parse.Ref // that the latest turn proposed

	prompts   promptState
	eventless eventless
	imports   imports
	tools     toolState
	tokens    tokenState
}

// task is what Codex calls a turn. It can hold several prompts, or none.
type task struct {
	script          *call       // the latest code-mode call
	hasUsageRecords bool        // which replace its token_count events
	counted         []parse.Ref // from such events, so far, and the marks of what they lack
	id              string
}

func read(src *parse.Source, b *parse.Builder) error {
	r := &reader{
		src: src, b: b, task: &task{}, tasks: parse.NewTable[*task](b),
		prompts: promptState{shellCopies: map[string]int{}},
		tools:   toolState{byID: parse.NewTable[*call](b), running: parse.NewTable[*call](b)},
		tokens:  tokenState{responses: parse.NewTable[bool](b)},
	}
	r.header.thread, b.ID = idsInName(src.Path)
	if !strings.HasSuffix(strings.TrimSuffix(src.Path, ".zst"), ".jsonl") {
		if head, _ := src.Head(); isDocument(head) { // ReadLog meets any error again
			document, err := b.ReadDocument()
			r.addDocument(document)
			r.Finish()
			return err
		}
	}
	return b.ReadLog(r)
}

func (r *reader) Record(line *parse.Record) {
	switch rec := unwrap(line); {
	case r.isCopy(rec):
		r.skipCopy(rec)
	case rec.bare && rec.Has("items") && isDocument(string(rec.Raw)):
		r.addDocument(line)
	default:
		r.add(rec)
	}
}

func (r reader) Finish() {
	r.prompts.live = slices.Clip(r.prompts.live)
	r.showEventless()
	r.addWaits()
	r.finishTokens()
	r.describeSession()
}

func (r *reader) addDocument(document *parse.Record) {
	session := document.Object("session")
	r.header.thread = cmp.Or(session.Clone("id"), r.header.thread)
	r.b.StartedAt = session.Get("timestamp").Time()
	r.model = session.Clone("model")
	for item := range document.Get("items").Elements() {
		if item.IsObject() && lazyjson.Valid(string(item)) { // ReadDocument has reported the damage
			r.add(unwrap(parse.NewRecord(item)))
		}
	}
}

func (r *reader) add(rec *record) {
	r.enveloped = r.enveloped || !rec.bare
	if rec.family == responseItem {
		r.addResponseItem(rec)
	} else {
		r.addEvent(rec)
	}
}

func (r *reader) addResponseItem(rec *record) {
	switch rec.kind {
	case "message":
		r.addMessage(rec)
	case "reasoning":
		r.addReasoning(rec)
	case "agent_message":
		r.addMessageBetweenAgents(rec)
	case "function_call", "custom_tool_call", "local_shell_call", "tool_search_call":
		r.addCall(rec)
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output", "tool_search_output":
		r.addOutput(rec)
	case "web_search_call", "image_generation_call":
		r.addHostedCall(rec)
	default:
		r.addOther(rec)
	}
}

// addEvent pairs each legacy event with the item that replaced it.
func (r *reader) addEvent(rec *record) {
	body := rec.body
	switch rec.kind {
	case "session_meta":
		r.addHeader(rec)
	case "turn_context":
		r.applyContext(rec)
		r.b.AddMeta(rec, "Turn context", r.model)
	case "state": // an empty separator in bare files

	case "user_message", "UserMessage":
		r.addPromptEvent(rec)
	case "agent_message":
		r.addReply(rec, body.Text("message"))
	case "AgentMessage":
		texts, _ := rec.parts(body.Get("content"))
		r.addReply(rec, joinTexts(texts, ""))
	case "Plan":
		r.addPlan(rec)
	case "agent_reasoning", "agent_reasoning_raw_content":
		r.addThoughtEvent(rec, body.Text("text"))
	case "Reasoning":
		r.addThoughtEvent(rec, joinTexts(append(body.Get("summary_text").Array(), body.Get("raw_content").Array()...), "\n\n"))

	case "thread_settings_applied":
		r.tokens.applyTier(rec.body.Object("thread_settings"))
		r.addOther(rec)
	case "token_count":
		r.addTokenEvent(rec)
	case "token_usage_record":
		r.addUsageRecord(rec)

	case "task_started", "turn_started":
		r.startTask(rec)
	case "task_complete", "turn_complete":
		r.completeTask(rec)
	case "turn_aborted":
		r.abortTask(rec)
	case "error":
		r.addFailure(rec, body.Text("message"))
	case "thread_rolled_back":
		r.rollBack(rec)
	case "compacted", "context_compacted", "ContextCompaction":
		r.addCompaction(rec)
	case "entered_review_mode", "EnteredReviewMode":
		r.startReview(rec)
	case "exited_review_mode", "ExitedReviewMode":
		r.endReview(rec)
	case "sub_agent_activity", "SubAgentActivity":
		r.addSubAgentActivity(rec)
	case "thread_name_updated":
		r.b.Title = body.Clone("thread_name")
		r.b.AddMeta(rec, "Renamed", r.b.Title)
	default:
		if report, ok := reportIn(rec); ok {
			r.addReport(rec, report)
		} else {
			r.addOther(rec)
		}
	}
}

// bookkeeping labels the records whose content is of no use to a reader.
var bookkeeping = map[string]string{
	"additional_tools":                   "Tool definitions",
	"compaction":                         "Encrypted summary",
	"compaction_summary":                 "Encrypted summary",
	"context_compaction":                 "Encrypted summary",
	"ghost_snapshot":                     "Undo snapshot",
	"HookPrompt":                         "Hook",
	"inter_agent_communication_metadata": "Agent message details",
	"realtime_item":                      "Voice",
	"security_risk_score":                "Risk score",
	"thread_goal_updated":                "Goal",
	"thread_settings_applied":            "Settings",
	"world_state":                        "Environment state",
}

func (r *reader) addOther(rec *record) {
	if label, known := bookkeeping[rec.kind]; known {
		r.b.AddMeta(rec, label, rec.body.Object("goal").Text("objective"))
		return
	}
	const shownRunes = 500 // the raw record has the rest
	r.b.AddUnknown(rec, cmp.Or(rec.kind, rec.family), parse.Excerpt(string(rec.Raw), shownRunes))
}

// joinTexts joins the strings that are not empty.
func joinTexts(values []lazyjson.Value, separator string) string {
	var texts []string
	for _, v := range values {
		if text := v.Text(); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}
