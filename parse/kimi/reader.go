package kimi

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// reader holds what earlier records of an agent mean for later ones.
type reader struct {
	src   *parse.Source
	b     *parse.Builder
	place place

	prompts  prompts
	requests []request               // that wait for the person
	calls    *parse.Table[parse.Ref] // by the id in the file, which Kimi's models use again and again
	lastCall parse.Ref

	step   []parse.Ref       // the items of the current response, whose model only its end names
	alias  string            // the person's name for the current model
	models map[string]string // by alias

	legacy     bool // it is kimi-cli's
	askedState bool
	inherited  int // how many items were copies of another session's
	forked     bool
	imported   importState
}

func read(src *parse.Source, b *parse.Builder) error {
	return b.ReadLog(&reader{
		src: src, b: b, place: locate(src.Path), calls: parse.NewTable[parse.Ref](b),
		models: map[string]string{}, prompts: prompts{uncopied: map[string]int{}},
	})
}

func (r *reader) Record(line *parse.Record) {
	if !line.Has("type") && line.Has("message") {
		r.legacyRecord(line)
		return
	}
	line.Time = line.Get("time").Time()
	switch kind := line.Text("type"); kind {
	case "metadata":
		r.b.StartedAt, r.legacy = line.Get("created_at").Time(), !line.Has("created_at")
	case "turn.prompt", "turn.steer":
		r.input(line, kind == "turn.steer")
	case "context.append_message":
		line.Fields = line.Object("message")
		r.message(line)
	case "context.append_loop_event":
		line.Fields = line.Object("event")
		r.loopEvent(line)
	case "usage.record":
		r.count(line)
	case "interaction.request":
		r.ask(line)
	case "interaction.resolved":
		r.settle(line, line.Text("id"), line.Get("response").Get("decision").Text(), line.Get("response").Get("feedback").Text())
	case "turn.ended":
		r.endTurn(line)
	case "context.undo":
		r.undo(line)
	case "forked":
		r.dropInherited()
		r.forked, r.b.StartedAt = true, line.Time
	default:
		r.otherRecord(line, kind)
	}
}

func (r reader) Finish() {
	r.addWaits()
	r.describeSession()
}

// otherRecord reads a record that is not part of the conversation.
func (r *reader) otherRecord(line *parse.Record, kind string) {
	switch family, _, _ := strings.Cut(kind, "."); {
	case kind == "context.apply_compaction":
		summary := line.Get("summary")
		r.b.AddNotice(line, "compaction", cmp.Or(summary.Text(), r.body(line, summary.Get("content")).Text()))
	case kind == "context.clear":
		r.b.AddNotice(line, "cleared", "The context was cleared.")
	case kind == "turn.cancel" && line.Text("target") != "queued":
		r.b.AddNotice(line, "interrupted", parse.Label(line.Text("reason")))
		r.stop()
	case kind == "profile.bind" || kind == "config.update":
		r.b.Cwd = cmp.Or(r.b.Cwd, strings.Clone(line.Get("environmentDisclosure").Get("cwd").Text()), line.Clone("cwd"))
		r.alias = cmp.Or(line.Clone("modelAlias"), r.alias)
		r.b.AddMeta(line, "profile", parse.JoinPresent(", ", line.Text("profileName"), line.Text("modelAlias")))
	case kind == "llm.request":
		r.models[cmp.Or(line.Clone("modelAlias"), r.alias)] = line.Clone("model")
	case kind == "permission.set_mode":
		r.b.AutoApproves = line.Text("mode") == "auto" || line.Text("mode") == "yolo"
		r.b.AddMeta(line, "permission mode", line.Text("mode"))
	case kind == "subagent.spawned":
		r.linkSubAgent(line.Text("parentToolCallId"), line.Text("subagentId"))
	case redundantFamilies[family]:
	case bookkeeping[family]:
		r.b.AddMeta(line, parse.Label(kind), parse.CallSubject(line.Fields))
	default:
		r.b.AddUnknown(line, kind, "")
	}
}

// These go by the part of a record's type before the dot.
var (
	// repeats get no item: they say again what others do, or hold the tools' manuals.
	redundantFamilies = setOf("agent changeNotifier context file_history full_compaction interruptionReminder llm micro_compaction permission prompt " +
		"subagent token_counting tool_select tools turn")
	bookkeeping = setOf("auto_review cron environment goal mcp plan plan_mode plugin runtime skill swarm_mode task tower_mode")
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// loopEvent reads a part of a response. The record's Fields are those of its "event".
func (r *reader) loopEvent(e *parse.Record) {
	switch kind := e.Text("type"); kind {
	case "step.begin":
		r.step, r.b.Working = nil, true
	case "content.part":
		start := r.b.Len()
		r.addProse(e, e.Object("part"))
		for item := range r.b.Since(start) {
			r.step = append(r.step, item)
		}
	case "tool.call":
		r.addCall(e, e.Text("toolCallId"), e.Text("name"), e.Get("args").Display(), e.Object("display"))
	case "tool.result":
		result := e.Object("result")
		r.addResult(e, e.Text("toolCallId"), r.body(e, result.Get("output")), result.IsTrue("isError"))
	case "step.end":
		r.endStep(e)
	default:
		r.b.AddUnknown(e, parse.JoinPresent(" ", "loop event", kind), "")
	}
}

// addProse adds a part of a response that is a reply or a thought.
func (r *reader) addProse(e *parse.Record, part lazyjson.Object) {
	r.b.AddProse(e.Item(parse.Thought, strings.TrimSpace(part.Text("think"))), r.model())
	r.b.AddProse(e.Item(parse.Assistant, strings.Trim(part.Text("text"), "\r\n")), r.model())
}

// model falls back on the alias, which is as a rule the provider and the model: "kimi-code/kimi-for-coding".
func (r *reader) model() string { return cmp.Or(r.models[r.alias], parse.BaseName(r.alias)) }

func (r *reader) count(line *parse.Record) {
	usage, item := line.Object("usage"), line.Item(parse.TokenCount, "")
	r.alias = cmp.Or(line.Clone("model"), r.alias)
	item.Model, item.Usage = r.model(), &parse.Usage{
		Input: usage.Get("inputOther").Count(), Cached: usage.Get("inputCacheRead").Count(),
		CacheWrite: usage.Get("inputCacheCreation").Count(), Output: usage.Get("output").Count(),
	}
	if count := r.b.Add(item); line.Text("usageScope") != "session" { // which marks a request outside any step
		r.step = append(r.step, count)
	}
}

func (r *reader) endStep(e *parse.Record) {
	r.models[r.alias] = cmp.Or(e.Clone("model"), r.models[r.alias])
	for _, ref := range r.step {
		item := ref.Item()
		if item.Model = r.model(); item.Type == parse.TokenCount {
			item.ResponseID = e.Clone("messageId")
		}
	}
	// Early releases write no record at the end of a turn.
	r.step, r.b.Working = nil, r.b.Working && e.Text("finishReason") == "tool_use"
}

func (r *reader) endTurn(line *parse.Record) {
	if problem := line.Get("error").Get("message").Text(); problem != "" || line.Text("reason") == "failed" {
		r.b.AddError(line, "error", problem)
	} else if line.Text("reason") == "cancelled" && r.b.Working {
		r.b.AddNotice(line, "interrupted", "")
	}
	r.stop()
}

// stop notes that nothing that was under way will go on.
func (r *reader) stop() { r.b.Working, r.requests = false, nil }
