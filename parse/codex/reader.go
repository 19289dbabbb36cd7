package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// reader holds what one record of a rollout has to know about earlier ones.
type reader struct {
	src *parse.Source
	b   *parse.Builder

	header     header
	cwd, model string
	unattended bool        // the approval policy is never to ask
	enveloped  bool        // some line was not bare
	ownFrom    int         // the first line that is not a copy of the parent's
	copyMarker *parse.Item // stands for the lines before it

	task       *task            // the current one; never nil
	tasks      map[string]*task // by turn id
	inTask     bool             // between task_started and its end
	reviewing  bool
	compaction marker
	review     *parse.Item // the notice that a reply may yet repeat

	prompts promptState
	tools   toolState
	tokens  tokenState
}

// task is what Codex calls a turn. It can hold several prompts, or none.
type task struct {
	script          *call         // the latest code-mode call
	hasUsageRecords bool          // which replace its token_count events
	counted         []*parse.Item // from such events, so far, and the marks of what they lack
	id              string
}

func read(src *parse.Source, b *parse.Builder) error {
	r := &reader{src: src, b: b, task: &task{}, tasks: map[string]*task{}}
	r.prompts.shellCopies = map[string]int{}
	r.tools.byID, r.tools.running = map[string]*call{}, map[string]*call{}
	r.tokens.responses = map[string]bool{}
	r.header.thread, b.ID = idsInName(src.Path)

	readAll := r.readLines
	if !strings.HasSuffix(strings.TrimSuffix(src.Path, ".zst"), ".jsonl") {
		if head, _ := src.Head(); isDocument(head) { // readLines meets any error again
			readAll = r.readDocument
		}
	}
	if err := readAll(); err != nil {
		return err
	}
	r.finishCalls()
	r.finishTokens()
	r.describeSession()
	return nil
}

func (r *reader) readLines() error {
	return r.src.Records(r.b, func(source parse.Record) bool {
		switch rec := unwrap(source); {
		case source.Line < r.ownFrom:
			r.passOverCopy(rec)
		case rec.bare && rec.body.Has("items") && isDocument(source.Raw):
			r.addDocument(rec.body)
		default:
			r.add(rec)
		}
		return true
	})
}

func (r *reader) readDocument() error {
	document, err := r.src.Document(r.b)
	r.addDocument(lazyjson.Value(document.Raw).Object())
	return err
}

func (r *reader) addDocument(document lazyjson.Object) {
	session := document.Object("session")
	r.header.thread = cmp.Or(session.Kept("id"), r.header.thread)
	r.b.StartedAt = session.Get("timestamp").Time()
	r.model = session.Kept("model")
	for _, item := range document.Get("items").Array() {
		if item.IsObject() && parse.ValidJSON(string(item)) { // Document has reported the damage
			r.add(unwrap(parse.Record{Result: gjson.Parse(string(item))}))
		}
	}
}

func (r *reader) add(rec record) {
	r.enveloped = r.enveloped || !rec.bare
	if rec.family == responseItem {
		r.addResponseItem(rec)
	} else {
		r.addEvent(rec)
	}
}

func (r *reader) addResponseItem(rec record) {
	switch rec.kind {
	case "message":
		r.addMessage(rec)
	case "reasoning":
		if rec.bare { // otherwise an event has the same text
			summary, _ := rec.parts(rec.body.Get("summary"))
			raw, _ := rec.parts(rec.body.Get("content"))
			r.addThought(rec, joinTexts(append(summary, raw...), "\n\n"))
		}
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
func (r *reader) addEvent(rec record) {
	body := rec.body
	switch rec.kind {
	case "session_meta":
		r.addHeader(rec)
	case "turn_context":
		r.applyContext(rec)
		r.addMeta(rec, "Turn context", r.model)
	case "state": // an empty separator in bare files

	case "user_message", "UserMessage":
		r.addPromptEvent(rec)
	case "agent_message":
		r.addReply(rec, body.Text("message"))
	case "AgentMessage":
		texts, _ := rec.parts(body.Get("content"))
		r.addReply(rec, joinTexts(texts, ""))
	case "Plan":
		r.addReply(rec, body.Text("text"))
	case "agent_reasoning", "agent_reasoning_raw_content":
		r.addThought(rec, body.Text("text"))
	case "Reasoning":
		r.addThought(rec, joinTexts(append(body.Get("summary_text").Array(), body.Get("raw_content").Array()...), "\n\n"))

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
		r.b.Title = body.Kept("thread_name")
		r.addMeta(rec, "Renamed", r.b.Title)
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

func (r *reader) addOther(rec record) {
	if label, known := bookkeeping[rec.kind]; known {
		r.addMeta(rec, label, rec.body.Object("goal").Text("objective"))
		return
	}
	r.b.AddUnknown(rec.item(parse.Meta, parse.Excerpt(rec.source.Raw, unknownRunes)), cmp.Or(rec.kind, rec.family))
}

// How much of a text is shown where the raw record has the rest.
const (
	subjectRunes = 160
	unknownRunes = 500
)

func (r *reader) addMeta(rec record, label, content string) *parse.Item {
	return r.b.AddMeta(rec.item(parse.Meta, content), label)
}

func (r *reader) addNotice(rec record, label, content string) *parse.Item {
	return r.b.AddNotice(rec.item(parse.Meta, content), label)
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
