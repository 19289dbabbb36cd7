package cline

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Kinds of rows that need no rule of their own.
var (
	// repeatedRows are read with their request, or show what its calls and results do.
	repeatedRows = []string{
		"api_req_started", "api_req_finished", "command", "command_output", "tool", "use_mcp_server", "mcp_server_request_started", "mcp_server_response",
		"browser_action_launch", "browser_action", "browser_action_result", "browser_session_status", "codebase_search_result",
		"new_task", "condense", "summarize_task", "report_bug", "use_subagents", "subagent", "generate_explanation",
	}
	metaRows = []string{
		"api_req_retried", "api_req_retry_delayed", "api_req_rate_limited", "api_req_rate_limit_wait", "error_retry", "checkpoint_created", "checkpoint_saved",
		"clineignore_error", "rooignore_error", "command_permission_denied", "diff_error", "conditional_rules_applied", "hook", "hook_output",
		"hook_status", "hook_output_stream", "info", "load_mcp_documentation", "mcp_notification", "resume_task", "resume_completed_task",
		"shell_integration_warning", "shell_integration_warning_with_suggestion", "subtask_result", "too_many_tools_warning", "user_edit_todos",
		"sliding_window_truncation", "auto_approval_max_req_reached", "image",
	}
	errorRows = []string{"error", "api_req_failed", "mistake_limit_reached", "condense_context_error", "payment_required_prompt"}

	// closingRows come after the calls of their request.
	closingRows = []string{
		"api_req_started", "user_feedback", "user_feedback_diff", "completion_result", "followup", "plan_mode_respond", "plan_mode_response",
		"error", "resume_task", "resume_completed_task", "subtask_result", "task_progress", "condense_context", "deleted_api_reqs", "api_req_deleted",
	}
	// idleRows leave the next move to the person.
	idleRows = []string{
		"completion_result", "plan_mode_respond", "plan_mode_response", "resume_task", "resume_completed_task", "api_req_failed",
		"mistake_limit_reached", "auto_approval_max_req_reached", "payment_required_prompt", "deleted_api_reqs", "api_req_deleted",
	}
)

func (t *task) addRow(r *row, isFirst bool) {
	b, text := t.b, r.Text("text")
	if slices.Contains(closingRows, r.kind) {
		t.closeRequest()
	}
	if t.followModel(r); r == r.request.start {
		t.open, t.lastReply = r.request, ""
	}
	b.ActiveAt(r.Time)
	switch kind := r.kind; {
	case kind == "task" || kind == "user_feedback" || kind == "text" && isFirst:
		t.addPrompt(r, isFirst)
	case kind == "reasoning":
		b.AddProse(r.Item(parse.Thought, cmp.Or(text, r.Text("reasoning"))), t.model)
	case kind == "text" || kind == "completion_result" || kind == "act_mode_respond":
		t.addReply(r, strings.TrimSuffix(text, "HAS_CHANGES"))
	case kind == "followup" || kind == "plan_mode_respond" || kind == "plan_mode_response":
		t.addQuestion(r)
	case kind == "task_progress":
		t.addProgress(r)
	case kind == "user_feedback_diff":
		b.AddNotice(r, "edited by the user", parse.JoinPresent("\n", r.details().Text("path"), r.details().Text("diff")))
	case kind == "condense_context":
		if summary := r.Get("contextCondense").Get("summary"); summary.IsString() {
			b.AddNotice(r, "compaction", summary.Text())
			b.AddUncounted(r.Item(parse.TokenCount, ""), "the compaction")
		}
	case kind == "deleted_api_reqs" || kind == "api_req_deleted":
		b.AddNotice(r, "rewind", "A checkpoint was restored, which deleted the messages after it.")
		t.addCount(r, r.details(), true)
	case kind == "subagent_usage":
		t.addCount(r, r.details(), true)
	case slices.Contains(errorRows, kind):
		b.AddError(r, parse.Label(strings.Replace(kind, "api_req", "request", 1)), cmp.Or(r.details().Text("message"), text))
	case slices.Contains(metaRows, kind):
		b.AddMeta(r, parse.Label(kind), text)
	case !slices.Contains(repeatedRows, kind):
		b.AddUnknown(r, kind, text)
	}
	switch {
	case isFirst || r.kind == "user_feedback":
		b.Working = true
	case slices.Contains(idleRows, r.kind):
		b.Working = false
	case r.kind == "api_req_started":
		b.Working = !r.request.info.Has("cancelReason")
	}
}

func (t *task) addPrompt(r *row, isFirst bool) {
	prompt := r.Item(parse.User, r.Text("text"))
	for _, url := range r.Get("images").Texts() {
		if image, found := r.ImageFromURL(strings.Clone(url)); found {
			prompt.Images = append(prompt.Images, image)
		}
	}
	for _, name := range r.Get("files").Texts() {
		prompt.Paths = append(prompt.Paths, resolve(t.b.Cwd, name))
	}
	if isFirst && t.b.Parent != "" {
		prompt.Origin = parse.FromAgent
	}
	t.b.Add(prompt)
	t.lastReply = ""
}

// addReply leaves out a repetition: early clients show a completion and then ask with the same text.
func (t *task) addReply(r *row, text string) {
	if text = strings.TrimSpace(text); text != "" && text != t.lastReply {
		t.b.AddProse(r.Item(parse.Assistant, text), t.model)
		t.lastReply = text
	}
}

// addQuestion adds a question or a plan, with the answers that it offers. One that the person clicked has no row of its own.
func (t *task) addQuestion(r *row) {
	details := r.details()
	var options []string
	for option := range cmp.Or(details.Get("options"), details.Get("suggest")).Elements() {
		options = append(options, "- "+cmp.Or(option.Text(), option.Get("answer").Text()))
	}
	t.addReply(r, parse.JoinPresent("\n\n", r.question(), strings.Join(options, "\n")))
	if selected := details.Text("selected"); selected != "" {
		answer := r.Item(parse.User, selected)
		answer.Origin, answer.Name = parse.FromClient, "chosen answer"
		t.b.Add(answer)
	}
}

func (r *row) question() string {
	if details := r.details(); details != nil {
		return cmp.Or(details.Text("question"), details.Text("response"))
	}
	return r.Text("text")
}

// addProgress adds Cline's to-do list when it changes. The model gives it as a further argument of any call.
func (t *task) addProgress(r *row) {
	text := r.Text("text")
	if plan := parse.ReadChecklist(text); plan != nil && text != t.lastProgress {
		update := r.Item(parse.ToolCall, text)
		update.Name, update.Origin, update.Plan, t.lastProgress = r.kind, parse.FromClient, plan, text
		t.b.Add(update)
	}
}

// closeRequest adds the calls and the tokens of the current request.
func (t *task) closeRequest() {
	r := t.open
	if t.open = nil; r == nil {
		return
	}
	for _, c := range r.calls {
		if c.add(t.b); c.tool == newTask && len(t.children) > 0 && (c.result == nil || !c.result.failed) {
			c.added.Item().Child, t.children = cmp.Or(c.added.Item().Child, t.children[0]), t.children[1:]
		}
	}
	counted := t.addCount(r.start, r.info, false)
	if r.info.Text("cancelReason") == "user_cancelled" {
		if t.b.AddNotice(r.start, "interrupted", ""); !counted {
			t.b.AddUncounted(r.start.Item(parse.TokenCount, ""), "the interrupted request")
		}
	} else if problem := r.info.Text("streamingFailedMessage"); problem != "" {
		t.b.AddError(r.start, "request failed", cmp.Or(lazyjson.Embedded(problem).Get("message").Text(), problem))
	}
}

// addCount adds the tokens of a request, or those of several, and reports whether there were any.
func (t *task) addCount(r *row, counts lazyjson.Object, summed bool) bool {
	value := func(key string) int64 { return counts.Get(key).Int() }
	cache := value("cacheReads") + value("cacheWrites")
	if value("tokensIn")+value("tokensOut")+cache <= 0 {
		return false
	}
	usage := &parse.Usage{
		Input: counts.Get("tokensIn").Count(), Output: counts.Get("tokensOut").Count(),
		Cached: counts.Get("cacheReads").Count(), CacheWrite: counts.Get("cacheWrites").Count(),
	}
	// In Cline the input includes the cache for one provider. In the forks that has changed
	// over time, and only the numbers tell.
	if t.provider == "openai" || t.b.Agent != cline && value("tokensIn") >= cache {
		usage = usage.WithoutCache()
	}
	count := r.Item(parse.TokenCount, "")
	count.Usage, count.Model, count.Summed, count.ResponseID = usage, t.model, summed, t.b.ID+":"+r.Get("ts").Display()
	t.b.Add(count)
	return true
}

// addWait notes that the task's last row asks for approval, or for an answer.
func (t *task) addWait(last *row) {
	switch {
	case !last.isAsk || last.IsTrue("partial") || last.IsTrue("isAnswered"):
	case last.kind == "followup" && last.details().Text("selected") == "" && t.b.Last().Exists():
		t.b.Last().Wait(parse.Pending{Question: true, Certain: true, Reason: strings.Clone(last.question())})
	case last.call != nil && last.call.added.Exists() && last.call.result == nil:
		last.call.added.Wait(parse.Pending{Certain: true, Since: last.Time})
	}
}
